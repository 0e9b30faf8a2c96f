// Chooses a task's tab.
import type { Open } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { ignore } from '../shared/signal.ts';
import { createTab } from './group.ts';
import { load, revive } from './ops/navigate.ts';
import { assign, save, tabs } from './registry.ts';
import type { Run } from './run.ts';
import { type Tab, TOP } from './tab.ts';

type Listed = chrome.tabs.Tab & { id: number; url: string };

const isFree = ({ id }: Listed) => tabs.get(id)?.free ?? true;
const isOwn = ({ id }: Listed) => tabs.get(id)?.record.own ?? false;

/** Lists the web pages that are open, the one last used first. */
async function openTabs(): Promise<Listed[]> {
  const all = await chrome.tabs.query({ url: ['http://*/*', 'https://*/*'] });
  return (all as Listed[])
    .filter(({ url, incognito }) => url && !incognito)
    .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
}

function firstFree(matching: Listed[], what: string): Listed {
  const free = matching.find(isFree);
  if (free) return free;
  throw matching.length
    ? new Fault('tab_busy', `another task has ${what}`)
    : new Fault('tab_gone', `${what} is not open`);
}

/** Brings back a tab that has crashed, or that Chrome has put to sleep. */
export async function wake(run: Run, tab: Tab): Promise<void> {
  const { discarded, frozen, status, url = tab.url } = await chrome.tabs.get(tab.id);
  if (discarded || tab.gone || status === 'unloaded') {
    tab.gone = undefined;
    await tab.attachment.leave();
    return revive(run, tab, url);
  }
  await tab.refresh();
  if (!frozen) return;
  await tab.cdp.attach().catch(ignore);
  await tab.cdp.send('Page.setWebLifecycleState', { state: 'active' }).catch(ignore);
}

async function start(run: Run, tab: Tab, url: string): Promise<void> {
  run.replacingPage = true;
  if (tab.record.dialog) await tab.cdp.send('Page.handleJavaScriptDialog', { accept: false }).catch(ignore);
  tab.record.dialog = undefined;
  tab.cdp.send('Emulation.clearDeviceMetricsOverride').catch(ignore);
  await load(run, tab, url, true);
  tab.record.unstarted = false;
  void save();
  await run.until(() => !tab.navigating.has(TOP), 1000);
  run.replacingPage = false;
  // Going back must not lead to the empty page, or to an earlier task's.
  tab.cdp.send('Page.resetNavigationHistory').catch(ignore);
}

export async function open(run: Run, { url, tabUrlPrefix, notPicked }: Open): Promise<void> {
  const { task } = run;
  const held = task.tabs.at(-1);
  if (held) {
    if (!held.attachment.active || held.gone) await wake(run, held);
    const empty = held.record.own && held.url === 'about:blank' && task.tabs.length === 1;
    if (url && (held.record.unstarted || empty)) await start(run, held, url);
    // Not a reload, which would send a form again.
    else if (held.error && task.allows(held.url)) await load(run, held, held.url);
    return;
  }

  const [listed, { pickedTab }] = await Promise.all([
    openTabs(),
    chrome.storage.session.get<{ pickedTab?: number }>('pickedTab'),
  ]);
  const picked = listed.filter(({ id }) => id === pickedTab && !notPicked);
  if (tabUrlPrefix || picked.length) {
    const matching = tabUrlPrefix ? listed.filter((tab) => tab.url.startsWith(tabUrlPrefix)) : picked;
    const chosen = firstFree(
      matching,
      tabUrlPrefix ? `a tab whose address starts with ${tabUrlPrefix}` : 'the tab that the side panel picked',
    );
    const tab = assign(task, chosen.id, false);
    if (!tabUrlPrefix) await chrome.storage.session.remove('pickedTab');
    return wake(run, tab);
  }
  if (!url)
    throw new Fault('tab_gone', 'the task has no tab: give a url or a tabUrlPrefix, or pick a tab in the side panel');

  const { href, origin } = new URL(url);
  const free = listed.filter((tab) => isFree(tab) && !tabs.get(tab.id)?.stuck);
  const exact = free.filter((tab) => tab.url === href);
  const chosen =
    exact.find((tab) => !isOwn(tab)) ??
    exact[0] ??
    free.find((tab) => isOwn(tab) && new URL(tab.url).origin === origin);
  const tab = assign(task, chosen?.id ?? (await createTab()), !chosen);
  tab.record.unstarted = tab.record.own;
  void save();
  if (chosen && (!tab.record.own || !tab.attachment.active)) await wake(run, tab);
  if (tab.record.own) await start(run, tab, href);
}
