// Gives the user back their place when a task's page takes it.
import { ignore } from '../shared/signal.ts';

export interface Front {
  tabIds: number[];
  windowId?: number;
}

/** Each window's active tab and the focused window, as they are and as they were before the last change. */
const activeTabs = new Map<number, number[]>();
let focusedWindows: number[] = [];

function noteTab(windowId: number, tabId: number): void {
  activeTabs.set(windowId, [tabId, ...(activeTabs.get(windowId) ?? []).filter((id) => id !== tabId).slice(0, 3)]);
}

export async function watchFront(): Promise<void> {
  chrome.tabs.onActivated.addListener(({ windowId, tabId }) => noteTab(windowId, tabId));
  chrome.windows.onRemoved.addListener((windowId) => activeTabs.delete(windowId));
  chrome.windows.onFocusChanged.addListener((windowId) => {
    if (windowId !== chrome.windows.WINDOW_ID_NONE) focusedWindows = [windowId, ...focusedWindows.slice(0, 3)];
  });
  for (const { id, focused, tabs = [] } of await chrome.windows.getAll({ populate: true })) {
    const active = tabs.find((tab) => tab.active)?.id;
    if (id === undefined) continue;
    if (active !== undefined && !activeTabs.has(id)) noteTab(id, active);
    if (focused && !focusedWindows.length) focusedWindows = [id];
  }
}

/** Notes where the user is. */
export function front(): Front {
  return { tabIds: [...activeTabs.values()].flatMap((ids) => ids[0] ?? []), windowId: focusedWindows[0] };
}

/** Undoes a tab's coming to the front. A user who was watching the task stays with it. */
export async function giveBack(tabId: number, before: Front, watched: number[]): Promise<void> {
  const taker = await chrome.tabs.get(tabId).catch(ignore);
  if (!taker) return;
  const others = await chrome.tabs.query({ windowId: taker.windowId });
  const earlier = others.find(({ id }) => id !== undefined && before.tabIds.includes(id))?.id;
  if (earlier !== undefined && watched.includes(earlier)) return;
  if (taker.active && earlier !== undefined) await chrome.tabs.update(earlier, { active: true }).catch(ignore);
  if (before.windowId !== undefined && before.windowId !== taker.windowId) {
    await chrome.windows.update(before.windowId, { focused: true }).catch(ignore);
  }
}

/** A tab that Chrome has restored has no size, draws nothing and takes no clicks until it has been shown once. */
export async function showForAnInstant(tabId: number): Promise<void> {
  const { windowId, width } = await chrome.tabs.get(tabId);
  if (width) return;
  const [shown] = await chrome.tabs.query({ windowId, active: true });
  await Promise.all([tabId, shown?.id ?? tabId].map((id) => chrome.tabs.update(id, { active: true })));
}
