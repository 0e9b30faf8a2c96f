// Follows what a task's tabs show, and which of their frames are navigating. It needs no debugger.
import { tabs } from './registry.ts';
import { changes, type Tab, TOP } from './tab.ts';

/** A download, a reply with no content or a newer navigation ends one this way, and the page stays. */
const ABORTED = 'net::ERR_ABORTED';

interface Details {
  tabId: number;
  frameId: number;
  url: string;
  documentId?: string;
  error?: string;
}

const forTab = (update: (tab: Tab, details: Details) => void) => (details: Details) => {
  const tab = tabs.get(details.tabId);
  if (!tab) return;
  tab.frameEvents++;
  update(tab, details);
  changes.raise();
};

function arrive(tab: Tab, url: string, documentId: string | undefined, error?: string): void {
  tab.navigations++;
  tab.closeFrames();
  tab.navigating.clear();
  tab.codeDue.clear();
  Object.assign(tab, { url, documentId, error, gone: undefined, stuck: false, contested: false });
  if (!tab.task?.run) tab.task?.notify({ navigated: url });
}

function begun(tab: Tab, { frameId, url }: Details): void {
  if (frameId === TOP) tab.navigations++;
  tab.navigating.set(frameId, { url, since: performance.now() });
  if (tab.task?.driving) tab.task.downloads.expect(url);
}

function committed(tab: Tab, { frameId, url, documentId }: Details): void {
  if (frameId === TOP) arrive(tab, url, documentId);
  else tab.navigating.delete(frameId);
}

function failed(tab: Tab, { frameId, url, error }: Details): void {
  const pending = tab.navigating.get(frameId);
  if (!pending) return;
  if (frameId === TOP && error !== ABORTED) arrive(tab, url, undefined, error);
  else if (frameId !== TOP || url === pending.url || tab.task?.downloads.due) tab.navigating.delete(frameId);
  // Another address is either where this one was redirected to, or an older one that this one has cut off.
  else pending.mayHaveEnded = true;
}

function movedWithin(tab: Tab, { frameId, url }: Details): void {
  if (frameId !== TOP) return;
  tab.navigations++;
  tab.url = url;
  if (tab.navigating.get(TOP)?.url === url) tab.navigating.delete(TOP);
}

export function watchNavigation(): void {
  const { webNavigation } = chrome;
  webNavigation.onBeforeNavigate.addListener(forTab(begun));
  webNavigation.onCommitted.addListener(forTab(committed));
  webNavigation.onErrorOccurred.addListener(forTab(failed));
  webNavigation.onHistoryStateUpdated.addListener(forTab(movedWithin));
  webNavigation.onReferenceFragmentUpdated.addListener(forTab(movedWithin));
  chrome.tabs.onUpdated.addListener((tabId, { status }) => {
    const navigating = tabs.get(tabId)?.navigating;
    if (status !== 'complete' || !navigating?.get(TOP)?.mayHaveEnded) return;
    navigating.delete(TOP);
    changes.raise();
  });
}
