// Turns the browser's events into the state of tabs and tasks.
import { Fault } from '../shared/fault.ts';
import { ignore } from '../shared/signal.ts';
import { ROOT } from './debugger.ts';
import { conclude, offer } from './downloads.ts';
import { front, giveBack } from './front.ts';
import { joinGroup } from './group.ts';
import { watchNavigation } from './navigations.ts';
import { assign, forget, save, tabs, tasks } from './registry.ts';
import { DialogOpened } from './run.ts';
import { changes, type Tab, TOP } from './tab.ts';

const MAX_ALERTS = 20;

function keepFront(tab: Tab): void {
  const { task } = tab;
  if (task)
    void giveBack(
      tab.id,
      task.run?.front ?? front(),
      task.tabs.map(({ id }) => id),
    );
}

function watchDialogs(tab: Tab): void {
  tab.cdp.on('Page.javascriptDialogOpening', ({ type, message }, session) => {
    const { task } = tab;
    // A task that takes over a tab of JEV's own is not asked about the page that an ended one left there.
    const accepted = type === 'alert' ? task?.driving : type === 'beforeunload' && task?.run?.replacingPage;
    if (type === 'beforeunload' && task?.driving) keepFront(tab);
    if (accepted && task) {
      if (type === 'alert' && task.allows(tab.url) && task.alerts.length < MAX_ALERTS) task.alerts.push(message);
      tab.cdp.send('Page.handleJavaScriptDialog', { accept: true }, session).catch(ignore);
      return;
    }
    tab.record.dialog = { id: crypto.randomUUID(), type, message };
    void save();
    task?.run?.interrupt(new DialogOpened());
    changes.raise();
  });
  tab.cdp.on('Page.javascriptDialogClosed', () => {
    tab.record.dialog = undefined;
    void save();
    changes.raise();
  });
}

/** The probe sees the requests that scripts make, but not the loading of further scripts. */
function watchCode(tab: Tab): void {
  const { cdp, codeDue } = tab;
  cdp.on('Network.requestWillBeSent', ({ requestId, type }) => {
    const acted = tab.task?.run?.acted;
    if (acted && !acted.closed && (type === 'Script' || type === 'Stylesheet')) codeDue.add(requestId);
  });
  for (const event of ['Network.loadingFinished', 'Network.loadingFailed'] as const) {
    cdp.on(event, ({ requestId }) => codeDue.delete(requestId) && changes.raise());
  }
}

export function watchTab(tab: Tab): void {
  const { cdp } = tab;
  watchDialogs(tab);
  watchCode(tab);
  cdp.on('Page.windowOpen', ({ url }) => {
    if (!tab.task?.driving) return;
    tab.task.popupsDue++;
    tab.task.downloads.expect(url);
  });
  cdp.on('Page.downloadWillBegin', ({ url }) => {
    if (!tab.task?.driving) return;
    if (tab.navigating.get(TOP)?.mayHaveEnded) tab.navigating.delete(TOP);
    tab.task.downloads.due++;
    tab.task.downloads.expect(url);
    changes.raise();
  });
  cdp.on('Inspector.targetCrashed', (_, session) => {
    if (session !== ROOT) return;
    tab.gone = 'crashed';
    tab.task?.run?.interrupt(new Fault('tab_gone', "the task's tab has crashed"));
    changes.raise();
  });
  cdp.onDetach = (byUser) => {
    tab.attachment.lost();
    tab.record.dialog = undefined;
    if (byUser) tab.task?.stop('the user cancelled debugging');
    else tab.contested = true;
    changes.raise();
  };
}

function adoptPopup({ sourceTabId, tabId, url }: chrome.webNavigation.WebNavigationSourceCallbackDetails): void {
  const opener = tabs.get(sourceTabId);
  const task = opener?.task;
  if (!task?.driving || tabs.has(tabId)) return;
  const popup = assign(task, tabId, true);
  popup.record.typed.push(...(opener?.record.typed ?? []));
  if (url !== 'about:blank') popup.navigating.set(TOP, { url, since: performance.now() });
  task.popupsDue = Math.max(0, task.popupsDue - 1);
  task.downloads.expect(url);
  keepFront(popup);
  void joinGroup(tabId);
  changes.raise();
}

export function watchBrowser(): void {
  watchNavigation();
  chrome.webNavigation.onCreatedNavigationTarget.addListener(adoptPopup);
  chrome.tabs.onRemoved.addListener((tabId) => {
    const tab = tabs.get(tabId);
    if (tab) forget(tab);
  });
  // Discarding a tab can give it a new id.
  chrome.tabs.onReplaced.addListener((tabId, oldId) => {
    const old = tabs.get(oldId);
    if (!old) return;
    if (old.task) assign(old.task, tabId, old.record.own).url = old.url;
    forget(old);
  });

  const lists = () => [...tasks.values()].filter(({ driving }) => driving).map(({ downloads }) => downloads);
  chrome.downloads.onCreated.addListener((item) => {
    if (lists().length) offer(item, lists());
    changes.raise();
  });
  chrome.downloads.onChanged.addListener(({ id, state }) => {
    if (!state || state.current === 'in_progress') return;
    conclude(
      id,
      [...tasks.values()].map(({ downloads }) => downloads),
    );
    changes.raise();
  });
}
