// Which task has which tab. It is kept in session storage, which outlives the worker and never reaches the disk.
import type { Event } from '../../../schemas/types.gen.ts';
import { ignore } from '../shared/signal.ts';
import { changes, Tab, type TabRecord } from './tab.ts';
import { Task, type TaskRecord } from './task.ts';

/** How many tabs of ended tasks stay open for inspection. */
const KEPT_ENDED = 3;
/** How many stay open for tasks whose caller may never return. Opening such a task again brings its page back. */
const KEPT_WAITING = 16;
/** A task that has lost its tabs is remembered for a while, so that its new refs differ from its old ones. */
const KEPT_TABLESS = 64;

export const tabs = new Map<number, Tab>();
export const tasks = new Map<string, Task>();

/** Set by the worker as it starts. */
export const hooks = {
  emit(_: Event): void {},
  /** Each is called once for every tab that a task comes to have: the place to subscribe to its debugger's events. */
  onTab: [] as ((tab: Tab) => void)[],
};

let saved = { text: '', done: Promise.resolve() };

/** Stores the state if it has changed. When a tab came to rest is not worth a write of its own. */
export function save(): Promise<void> {
  const state = {
    tabs: [...tabs.values()].map(({ record }) => record),
    tasks: [...tasks.values()].map(({ record }) => record),
  };
  const text = JSON.stringify(state, (key, value) => (key === 'restingSince' ? undefined : value));
  if (text !== saved.text) saved = { text, done: chrome.storage.session.set({ state }) };
  return saved.done;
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
  if (tab.task) {
    // Popups are of no use to a task that has lost their opener.
    for (const other of tab.task.tabs.splice(0)) other.task = undefined;
  }
  tab.closeFrames();
  tab.viewport = undefined;
  tab.task = task;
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

/** Lets a task rest. An ended one keeps its tabs only until another task wants them. */
export function release(task: Task, ended: boolean): void {
  task.driving = false;
  task.stopped = undefined;
  task.ended = ended;
  for (const tab of task.tabs) {
    tab.record.restingSince = Date.now();
    tab.rest();
  }
  void closeSurplus().then(save);
}

async function closeSurplus(): Promise<void> {
  const resting = [...tabs.values()]
    .filter(({ record, task }) => record.own && !task?.driving)
    .sort((a, b) => (b.record.restingSince ?? 0) - (a.record.restingSince ?? 0));
  const surplus = [
    ...resting.filter((tab) => tab.free).slice(KEPT_ENDED),
    ...resting.filter((tab) => !tab.free).slice(KEPT_WAITING),
  ];
  for (const tab of surplus) if ((await isLeftAlone(tab)) && tabs.has(tab.id) && !tab.task?.driving) await close(tab);

  const tabless = [...tasks.values()].filter((task) => !task.tabs.length && !task.driving);
  for (const task of tabless.slice(0, -KEPT_TABLESS)) tasks.delete(task.id);
}

/** A tab that the user is looking at, has pinned or has moved out of the group is theirs for now. */
async function isLeftAlone(tab: Tab): Promise<boolean> {
  const shown = await chrome.tabs.get(tab.id).catch(ignore);
  const window = shown && (await chrome.windows.get(shown.windowId).catch(ignore));
  if (!window) return false;
  return window.type === 'popup'
    ? !window.focused
    : !shown.active && shown.groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE;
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
    task.ended = record.ended;
    for (const id of record.tabs) if (tabs.has(id)) assign(task, id, false);
  }
  for (const tab of restored) tab.rest();
  await Promise.all(restored.map((tab) => tab.refresh()));
}
