// Answers the service's commands. A task runs one at a time, and tasks run side by side.
import type { Command, Reply } from '../../../schemas/types.gen.ts';
import { Fault, failureOf } from '../shared/fault.ts';
import { ignore, within } from '../shared/signal.ts';
import { act } from './act.ts';
import { logOf } from './devtools/log.ts';
import { probe } from './devtools/probe.ts';
import { observe, observeChange, outline, topFrame } from './observe.ts';
import { open, wake } from './open.ts';
import { readRecords } from './records.ts';
import { release, taskFor, tasks } from './registry.ts';
import { DialogOpened, Run } from './run.ts';
import type { Tab } from './tab.ts';
import type { Task } from './task.ts';

type Body = Omit<Reply, 'id'>;

const STUCK_MS = 500;

const queues = new WeakMap<Task, Promise<unknown>>();

function inTurn<T>(task: Task, work: () => T | Promise<T>): Promise<T> {
  const turn = (queues.get(task) ?? Promise.resolve()).then(work);
  queues.set(task, turn.then(ignore, ignore));
  return turn;
}

/** Readies the tab of a task that may have rested since its last command. */
async function resume(run: Run): Promise<void> {
  const { task, command } = run;
  if (command.open) Object.assign(task, { stopped: undefined, ended: false });
  if (task.stopped) throw new Fault('stopped', task.stopped);
  // An alert that came while the task rested was left to the user.
  const blocked = task.blockedTab;
  if (blocked?.record.dialog?.type === 'alert') {
    task.alerts.push(blocked.record.dialog.message ?? '');
    blocked.record.dialog = undefined;
    await blocked.cdp.send('Page.handleJavaScriptDialog', { accept: true }).catch(ignore);
  }
  if (command.open)
    await open(run, command.open).catch((error) => error instanceof DialogOpened || Promise.reject(error));
  else if (!task.tab.attachment.active && !task.blockedTab) await wake(run, task.tab);
  run.outcome = 'not_executed';
}

async function isStillStuck(tab: Tab): Promise<boolean> {
  if (!tab.stuck) return false;
  tab.stuck = !(await within(STUCK_MS, tab.ping()));
  return tab.stuck;
}

async function moveFocus(run: Run, ref: string): Promise<void> {
  if (!run.task.blockedTab && (await topFrame(run, run.task.tab))) await run.call(run.frameOf(ref), 'focus', ref);
}

async function carryOut(run: Run): Promise<Body> {
  const { command } = run;
  await resume(run);
  if (command.act) return act(run, command.act);
  // The task must get far enough to reload or leave a page that is still stuck.
  if (command.open && (await isStillStuck(run.task.tab))) return { observation: outline(run, run.task.tab) };
  if (command.probe) return { probed: await probe(run, command.probe) };
  if (command.records) return readRecords(run, command.records);
  const { fresh, waitMs, focus } = command.observe ?? {};
  if (focus) await moveFocus(run, focus).catch(ignore);
  return { observation: await (waitMs ? observeChange(run, waitMs, fresh) : observe(run, fresh)) };
}

async function drive(task: Task, command: Command): Promise<Body> {
  const run = new Run(task, command);
  task.run = run;
  // A look at a resting task's tab leaves it resting.
  const rests = !task.driving && !command.open && !command.act;
  task.driving = true;
  const log = logOf(task);
  log.step = (command.act ?? command.probe?.script)?.step ?? log.step;
  let body: Body;
  try {
    task.setScope(command.scope);
    body = await carryOut(run);
  } catch (error) {
    const failure = failureOf(error);
    body = { failure, effect: command.act && { outcome: 'not_executed', failure } };
  }
  task.run = undefined;
  if (rests) release(task, task.ended);
  const tab = task.tabs.at(-1);
  if (tab && body.failure?.code === 'unresponsive') tab.stuck = true;
  if (body.failure) for (const frame of tab?.frames ?? []) frame.tell('finish');
  if (command.open || !Object.keys(command.known ?? {}).length)
    body.typed = task.tabs.flatMap(({ record }) => record.typed);
  return { ...body, troubles: log.takeTroubles() };
}

export async function answer(command: Command): Promise<Body> {
  if (command.ping) return { tabs: (await chrome.tabs.query({})).length };
  if (command.reload) {
    await Promise.all([...tasks.values()].flatMap(({ tabs }) => tabs.map((tab) => tab.attachment.leave())));
    chrome.runtime.reload();
    return {};
  }
  const task = command.open ? taskFor(command.task ?? '') : tasks.get(command.task ?? '');
  if (command.halt) task?.run?.interrupt(new Fault('stopped', 'the service halted the action'));
  if (command.halt || (command.release && !task)) return {};
  if (!task) {
    const failure = failureOf(new Fault('tab_gone', 'the task has no tab in this browser'));
    return { failure, effect: command.act && { outcome: 'not_executed', failure } };
  }
  return inTurn(task, () => {
    if (!command.release) return drive(task, command);
    release(task, !!command.release.ended);
    return {};
  });
}

/** Ends all input at once. The tasks keep their tabs, for when the service is back. */
export async function standDown(reason: Fault, restMs?: number): Promise<void> {
  const stopping = [...tasks.values()].map(async (task) => {
    task.run?.interrupt(reason);
    await inTurn(task, () => {
      task.driving = false;
      for (const tab of task.tabs) tab.rest(restMs);
    });
  });
  await Promise.all(stopping);
}
