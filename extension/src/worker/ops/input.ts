// Sends trusted input to the document that holds a target.
import type { Point } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import { type Params, ROOT } from '../debugger.ts';
import type { Frame } from '../frame.ts';
import type { Run } from '../run.ts';
import type { Tab } from '../tab.ts';
import type { KeyEvent } from './keys.ts';

export type MouseEvent = Params<'Input.dispatchMouseEvent'>;

/** The debugger left the tab while input was on its way. Only the page can tell whether that arrived. */
export class Detached extends Fault {
  constructor() {
    super('internal', 'the debugger was detached while the input was on its way');
  }
}

/** A point in the viewport of the outermost document that a debugger session reaches. */
export interface Spot extends Point {
  session: string;
}

/** Carries a point out through the frames around its document, each of which checks that nothing covers it. */
export async function spotOf(run: Run, frame: Frame, { x, y }: Point, ofTab = false): Promise<Spot> {
  const trail = [{ frame, x, y }];
  for (let point = { x, y }, host = frame.host; host; host = host.frame.host) {
    point = await run.call(host.frame, 'project', host.ref, point);
    trail.push({ frame: host.frame, x: point.x, y: point.y });
  }
  let spot = { x, y, ...trail.at(-1), session: ROOT };
  if (trail.length > 1 && !ofTab) {
    const sessions = await Promise.all(trail.map((step) => run.call(step.frame, 'session')));
    const [own] = sessions;
    const outermost = trail[sessions.findIndex((session) => session !== own) - 1];
    if (own && outermost && run.task.tab.attachment.sessions.has(own)) spot = { ...outermost, session: own };
  }
  return { x: spot.x, y: spot.y, session: spot.session };
}

/** Sends commands together, and waits until the page has handled them all. */
export async function dispatch(run: Run, commands: (tab: Tab) => Promise<unknown>[]): Promise<void> {
  const { tab } = run.task;
  await run.wait(() => tab.attach());
  const { navigations } = tab;
  if (run.acted && (run.acted.closed || run.acted.tabId !== tab.id)) {
    throw new Fault('stale', 'the tab moved to another page before the action was complete');
  }
  await run.send(() =>
    Promise.all(commands(tab)).catch(async () => {
      // Input that closes its own popup or frame is never acknowledged.
      const ended = () => !!tab.gone || tab.navigations !== navigations || !!run.acted?.closed;
      if (!(await run.until(ended, 100))) throw new Detached();
    }),
  );
}

export function mouse(run: Run, { session, ...point }: Spot, events: Omit<MouseEvent, 'x' | 'y'>[]): Promise<void> {
  return dispatch(run, (tab) => {
    const place = [run.acted?.id, session, point.x, point.y].join();
    const isThere = tab.pointer === place && events.length > 1;
    tab.pointer = place;
    const needed = events.filter(({ type }) => !isThere || type !== 'mouseMoved');
    return needed.map((event) => tab.cdp.send('Input.dispatchMouseEvent', { ...point, ...event }, session));
  });
}

/** Keys and text follow the focus, into whichever frame has it. */
export function keys(run: Run, events: KeyEvent[]): Promise<void> {
  return run.task.pressing(
    dispatch(run, ({ cdp }) => events.map((event) => cdp.send('Input.dispatchKeyEvent', event))),
  );
}

export function insert(run: Run, text: string): Promise<void> {
  return dispatch(run, ({ cdp }) => [cdp.send('Input.insertText', { text })]);
}
