import type { Action } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import { ignore, within } from '../../shared/signal.ts';
import { createTab } from '../group.ts';
import { assign, close } from '../registry.ts';
import type { Run } from '../run.ts';
import { type Tab, TOP } from '../tab.ts';

const START_MS = 3000;
const MAX_VIEWPORT = 8192;

/** Starts a navigation, and returns once the browser has told of it. */
async function begin(run: Run, tab: Tab, start: () => Promise<unknown>): Promise<void> {
  const seen = tab.navigations;
  let refusal: Error | undefined;
  await run.send(async () => {
    start().catch((error) => {
      refusal = error;
    });
    await run.until(() => tab.navigations !== seen, START_MS);
  });
  if (refusal && tab.navigations === seen) {
    run.outcome = 'not_executed';
    throw new Fault('unreachable', refusal.message);
  }
  run.changed = true;
}

/** Chrome denies the debugger on some pages, such as its own, which a tab must still be able to leave. */
async function tryAttach(run: Run, tab: Tab): Promise<boolean> {
  if (!tab.stuck && /^(http|about:blank)/.test(tab.url)) await run.wait(() => tab.attach().catch(ignore));
  return tab.attachment.active;
}

/** A page in an endless script holds up the next one in its tab, and an extension may not end the script. */
async function replace(run: Run, stuck: Tab): Promise<Tab> {
  const { task } = run;
  task.tabs = task.tabs.filter((tab) => tab !== stuck);
  stuck.task = undefined;
  stuck.closeFrames();
  await (stuck.record.own ? close(stuck) : stuck.attachment.leave());
  const tab = assign(task, await createTab(), true);
  tab.record.typed.push(...stuck.record.typed);
  return tab;
}

/** With `anew`, the page loads even where only the address's fragment differs. */
export async function load(run: Run, tab: Tab, url: string, anew = false): Promise<void> {
  if (!/^https?:\/\//i.test(url)) throw new Fault('unsupported', 'only http and https addresses can be opened');
  if (tab.stuck) return load(run, await replace(run, tab), url);
  const attached = await tryAttach(run, tab);
  const inPage = url.includes('#') && url.split('#')[0] === tab.url.split('#')[0];
  await begin(run, tab, () =>
    attached ? tab.cdp.send('Page.navigate', { url }) : chrome.tabs.update(tab.id, { url }),
  );
  if (!anew || !inPage) return;
  await run.until(() => !tab.navigating.has(TOP), START_MS);
  await reloadTab(run, tab);
}

/** Tells whether it began. For the result of a POST Chrome only asks the user, and the page takes no input meanwhile. */
async function tryReload(run: Run, tab: Tab): Promise<boolean> {
  const seen = tab.navigations;
  await begin(run, tab, () => chrome.tabs.reload(tab.id));
  return tab.navigations !== seen;
}

/** Gives a page back to a tab that has lost it, without the form that led there. */
export async function revive(run: Run, tab: Tab, url: string): Promise<void> {
  if (!(await tryReload(run, tab))) await begin(run, tab, () => chrome.tabs.update(tab.id, { url }));
}

async function reloadTab(run: Run, tab: Tab): Promise<boolean> {
  if (await tryReload(run, tab)) return true;
  // No API answers that question, but the start of any load withdraws it.
  const func = () => document.documentElement.appendChild(document.createElement('iframe')).remove();
  await within(START_MS, chrome.scripting.executeScript({ target: { tabId: tab.id }, func }).catch(ignore));
  return false;
}

export async function navigate(run: Run, { url = '' }: Action): Promise<void> {
  if (/^https?:/i.test(url) && !run.task.allows(url))
    throw new Fault('out_of_scope', `${url} is outside the task's scope`);
  await load(run, run.task.tab, url);
}

export async function reload(run: Run): Promise<void> {
  const { tab } = run.task;
  if (tab.stuck) return load(run, tab, tab.url);
  await tryAttach(run, tab);
  if (await reloadTab(run, tab)) return;
  run.outcome = 'not_executed';
  throw new Fault(
    'unsupported',
    'the page was not reloaded, since that would send its form again; navigate loads its address without the form',
  );
}

export async function back(run: Run): Promise<void> {
  const { tab, tabs } = run.task;
  if (!(await tryAttach(run, tab))) return begin(run, tab, () => chrome.tabs.goBack(tab.id));
  const { currentIndex, entries } = await run.wait(() => tab.cdp.send('Page.getNavigationHistory'));
  const earlier = entries[currentIndex - 1];
  if (earlier && earlier.url !== 'about:blank') {
    for (const frame of tab.frames) frame.tell('begin');
    return begin(run, tab, () => tab.cdp.send('Page.navigateToHistoryEntry', { entryId: earlier.id }));
  }
  if (tabs.length === 1) throw new Fault('unsupported', 'the tab has no earlier page');
  // Back from a popup's first page is its opener.
  await run.send(() => close(tab));
  run.changed = true;
}

export async function viewport(run: Run, { width = 0, height = 0 }: Action): Promise<void> {
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_VIEWPORT) {
    throw new Fault('unsupported', `a viewport's width and height must be from 1 to ${MAX_VIEWPORT}`);
  }
  const { tab } = run.task;
  await run.send(() => tab.resize({ width, height }));
  const top = tab.frames.find((frame) => !frame.host);
  if (top) await run.call(top, 'nextFrame');
  run.changed = true;
}
