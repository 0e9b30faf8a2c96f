// Opens JEV's own tabs, and keeps them in a group.
import { Fault } from '../shared/fault.ts';
import { ignore } from '../shared/signal.ts';

const TITLE = 'JEV';

let last: Promise<unknown> = Promise.resolve();

async function join(tabId: number): Promise<void> {
  const { windowId } = await chrome.tabs.get(tabId);
  const [group] = await chrome.tabGroups.query({ windowId, title: TITLE });
  const groupId = await chrome.tabs.group(
    group ? { tabIds: tabId, groupId: group.id } : { tabIds: tabId, createProperties: { windowId } },
  );
  if (!group) await chrome.tabGroups.update(groupId, { title: TITLE, color: 'blue' });
}

/** Puts a tab in its window's JEV group, one at a time so that a window gets one group. A popup window has none. */
export function joinGroup(tabId: number): Promise<unknown> {
  last = last.then(() => join(tabId)).catch(ignore);
  return last;
}

export async function createTab(): Promise<number> {
  const windows = await chrome.windows.getAll({ windowTypes: ['normal'] });
  const window =
    windows.find(({ focused, incognito }) => focused && !incognito) ?? windows.find(({ incognito }) => !incognito);
  const tab = window
    ? await chrome.tabs.create({ url: 'about:blank', active: false, windowId: window.id })
    : (await chrome.windows.create({ url: 'about:blank', focused: false }))?.tabs?.[0];
  if (tab?.id === undefined) throw new Fault('internal', 'the browser opened no tab');
  void joinGroup(tab.id);
  return tab.id;
}
