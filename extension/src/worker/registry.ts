// Which task has which tab. It is kept in session storage, which outlives the worker and never reaches the disk.
import type { Event } from '../../../schemas/types.gen.ts';
import { ignore } from '../shared/signal.ts';
import { changes, Tab, type TabRecord } from './tab.ts';
import { Task, type TaskRecord } from './task.ts';

/** How many tabs of ended tasks stay open for inspection. */
const KEPT_TABS = 3;

export const tabs = new Map<number, Tab>();
export const tasks = new Map<string, Task>();

/** Set by the worker as it starts. */
export const hooks = {
  emit(_: Event): void {},
  /** Each is called once for every tab that a task comes to have: the place to subscribe to its debugger's events. */
  onTab: [] as ((tab: Tab) => void)[],
};

export function save(): Promise<void> {
  const state = {
    tabs: [...tabs.values()].map(({ record }) => record),
    tasks: [...tasks.values()].map(({ record }) => record),
  };
  return chrome.storage.session.set({ state });
}

export function taskFor(id: string, documents?: number): Task {
  const task = tasks.get(id) ?? new Task(id, { save, emit: (event) => hooks.emit(event) }, documents);
  tasks.set(id, task);
  return task;
}

function add(record: TabRecord): Tab {
  const tab = new Tab(record);
  tabs.set(tab.id, tab);
  for (const hook of hooks.onTab) hook(tab);
  return tab;
}

export function assign(task: Task, tabId: number, own: boolean): Tab {
  const tab = tabs.get(tabId) ?? add({ id: tabId, own, typed: [] });
  tab.task = task;
  tab.record.freedAt = undefined;
  task.tabs.push(tab);
  void save();
  return tab;
}

/** Forgets a tab that no longer exists. */
export function forget(tab: Tab): void {
  const { task } = tab;
  tab.gone = 'closed';
  tabs.delete(tab.id);
  tab.dispose();
  if (task) {
    task.tabs = task.tabs.filter((other) => other !== tab);
    // A popup can pass what was typed into it to its opener.
    task.tabs[0]?.record.typed.push(...tab.record.typed);
  }
  void save();
  changes.raise();
}

export function endTask(task: Task): void {
  tasks.delete(task.id);
  for (const tab of task.tabs) {
    tab.task = undefined;
    tab.viewport = undefined;
    tab.record.freedAt = Date.now();
    tab.closeFrames();
  }
  void save();
  void closeSurplus();
}

/** A tab that the user is looking at, has pinned or has moved out of the group is theirs now. */
async function closeSurplus(): Promise<void> {
  const free = [...tabs.values()].filter(({ record, task }) => record.own && !task);
  const surplus = free.sort((a, b) => (b.record.freedAt ?? 0) - (a.record.freedAt ?? 0)).slice(KEPT_TABS);
  for (const tab of surplus) {
    const shown = await chrome.tabs.get(tab.id).catch(ignore);
    const window = shown && (await chrome.windows.get(shown.windowId).catch(ignore));
    const inGroup = shown?.groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE && !shown?.active;
    if (window && !tab.task && (inGroup || (window.type === 'popup' && !window.focused))) await close(tab);
  }
}

/** Closes one of JEV's own tabs, with the debugger there to answer a page that asks before it goes. */
export async function close(tab: Tab): Promise<void> {
  tabs.delete(tab.id);
  await tab.cdp.attach().catch(ignore);
  await tab.cdp
    .send('Target.closeTarget', { targetId: await targetOf(tab) })
    .catch(() => chrome.tabs.remove(tab.id).catch(ignore));
  forget(tab);
}

async function targetOf(tab: Tab): Promise<string> {
  return (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === tab.id)?.id ?? '';
}

/** Takes up the tasks and tabs of a worker that was stopped. */
export async function restore(): Promise<void> {
  const { state } = await chrome.storage.session.get<{ state?: { tabs: TabRecord[]; tasks: TaskRecord[] } }>('state');
  if (!state) return;
  const open = new Set((await chrome.tabs.query({})).map(({ id }) => id));
  const restored = state.tabs.filter(({ id }) => open.has(id)).map(add);
  for (const record of state.tasks) {
    const task = taskFor(record.id, record.documents);
    for (const id of record.tabs) if (tabs.has(id)) assign(task, id, false);
  }
  for (const tab of restored) tab.rest();
  await Promise.all(restored.map((tab) => tab.refresh()));
}
