// Carries out one action: revalidate, act, wait for the effect, observe.
import type { Action, Effect, Failure, Op, Reply } from '../../../schemas/types.gen.ts';
import { Fault, failureOf } from '../shared/fault.ts';
import { ignore } from '../shared/signal.ts';
import { Gone } from './frame.ts';
import { differs, observe, topFrame } from './observe.ts';
import { drag } from './ops/drag.ts';
import { mouse, spotOf } from './ops/input.ts';
import { back, navigate, reload, viewport } from './ops/navigate.ts';
import { click, hover, setChecked } from './ops/pointer.ts';
import { runTool } from './ops/script.ts';
import { select } from './ops/select.ts';
import { fill, press } from './ops/typing.ts';
import { upload } from './ops/upload.ts';
import { DialogOpened, type Run } from './run.ts';

const DOWNLOAD_MS = 20_000;
const LISTED_MS = 2000;

type Operation = (run: Run, action: Action) => Promise<void>;

async function scroll(run: Run, { ref, direction }: Action): Promise<void> {
  const frame = ref ? run.frameOf(ref) : await topFrame(run, run.task.tab);
  const wheel = frame && (await run.apply(frame, 'scroll', ref, direction));
  if (!wheel) return;
  const { at, ...turn } = wheel;
  await mouse(run, await spotOf(run, frame, at), [{ type: 'mouseWheel', ...turn }]);
  await run.call(frame, 'nextFrame');
}

/** These act on the page, so it has to be in the scope. */
const ON_PAGE: Partial<Record<Op, Operation>> = {
  click: (run, { ref = '', at, key }) => click(run, { ref }, { at, key, last: true }),
  double_click: (run, { ref = '', at, key }) => click(run, { ref }, { at, key, count: 2 }),
  right_click: (run, { ref = '', at, key }) => click(run, { ref }, { at, key, button: 'right' }),
  set_checked: setChecked,
  fill_secret: fill,
  run_tool: runTool,
  ...{ hover, fill, select, press, drag, upload, scroll, viewport },
};

const ON_TAB: Partial<Record<Op, Operation>> = { navigate, back, reload };

async function answerDialog(run: Run, { accept = false, text }: Action): Promise<void> {
  const tab = run.task.blockedTab;
  const dialog = tab?.record.dialog;
  if (!tab || !dialog) throw new Fault('stale', 'the dialog is no longer open');
  const seen = tab.navigations;
  for (const frame of tab.frames) frame.tell('begin');
  const answer = () => tab.cdp.send('Page.handleJavaScriptDialog', { accept, promptText: text }).catch(ignore);
  const answered = await run.send(answer).finally(() => {
    if (tab.record.dialog === dialog) tab.record.dialog = undefined;
  });
  if (!answered) {
    run.outcome = 'not_executed';
    throw new Fault('stale', 'the dialog is no longer open');
  }
  run.changed = true;
  if (accept && dialog.type === 'beforeunload') await run.until(() => tab.navigations !== seen || !!tab.gone, 1000);
}

async function perform(run: Run, action: Action): Promise<void> {
  const { task } = run;
  if (action.op === 'answer_dialog') return answerDialog(run, action);
  if (task.blockedTab) throw new Fault('covered', 'a dialog is open');
  const onTab = ON_TAB[action.op];
  if (onTab) return onTab(run, action);
  const onPage = ON_PAGE[action.op];
  if (!onPage) throw new Fault('unsupported', `the browser does not carry out ${action.op}`);
  const top = await topFrame(run, task.tab);
  if (!top) throw new Fault('out_of_scope', `the tab shows ${task.tab.url}, which is outside the task's scope`);
  if (!action.ref && !run.command.known?.[top.id] && Object.keys(run.command.known ?? {}).length) {
    throw new Fault('stale', 'the tab has moved to another page');
  }
  const prefix = /^[a-z]+/.exec(action.ref ?? '')?.[0];
  // The other documents can answer the action too, as a popup's opener does.
  for (const frame of task.tabs.flatMap(({ frames }) => frames)) if (frame.prefix !== prefix) frame.tell('begin');
  await onPage(run, action);
}

/** Gives the failure of an action that ended early, or none where its own effect ended it. */
function failureAfter(run: Run, error: unknown): Failure | undefined {
  if (run.outcome === 'executed' && (error instanceof DialogOpened || error instanceof Gone)) return undefined;
  return error instanceof DialogOpened ? { code: 'covered', message: 'a dialog opened' } : failureOf(error);
}

export async function act(run: Run, action: Action): Promise<Omit<Reply, 'id'>> {
  const { task } = run;
  const reply: Omit<Reply, 'id'> = {};
  let failure: Failure | undefined;
  await perform(run, action).catch((error) => {
    failure = failureAfter(run, error);
  });
  try {
    if (failure?.code === 'unresponsive') throw new Fault(failure.code, failure.message);
    reply.observation = await observe(run);
    await run.until(() => task.downloads.listed, LISTED_MS).catch(ignore);
    await run.until(() => !task.downloads.running, DOWNLOAD_MS).catch(ignore);
  } catch (error) {
    reply.failure = failureOf(error);
  }

  const { files, errors } = await task.downloads.take();
  if (errors.length) failure ??= { code: 'unreachable', message: `the download failed (${errors.join(', ')})` };
  const alerts = task.alerts.splice(0);
  const seenChange = reply.observation && differs(reply.observation, run.command.known);
  const changed =
    run.outcome !== 'not_executed' &&
    (run.changed || seenChange || alerts.length + files.length > 0 || task.downloads.running);
  const effect: Effect = { outcome: run.outcome, failure, changed, rebound: run.rebound, alerts, downloads: files };
  return { ...reply, effect: { ...effect, result: run.result } };
}
