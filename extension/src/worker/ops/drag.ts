import type { Action, Point } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import { ignore } from '../../shared/signal.ts';
import { type Params, ROOT } from '../debugger.ts';
import type { Run } from '../run.ts';
import { dispatch, mouse, spotOf } from './input.ts';

/** Past the distance at which browsers and libraries take a press for a drag. */
const NUDGE = 12;
const STEPS = 6;
/** A sortable list makes room once the pointer is past an item's middle, whichever way it comes. */
const PAST = 3;
const HELD = { button: 'left', buttons: 1, force: 0.5 } as const;

const between = (from: Point, to: Point, share: number): Point => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

/** Drags with the pointer. Where the page starts a native drag from that, the rest is sent as drag events. */
export async function drag(run: Run, { ref = '', toRef = ref, at }: Action): Promise<void> {
  if (toRef === ref && !at) throw new Fault('unsupported', 'drag needs a place to end at');
  const [source, destination] = [run.frameOf(ref), run.frameOf(toRef)];
  const { cdp } = run.task.tab;
  // A native drag belongs to the tab as a whole, so all its points are the tab's.
  const end = async (scroll: boolean) => {
    const point = await run.call(destination, 'locate', toRef, at, scroll);
    return scroll || point.inSight ? spotOf(run, destination, point, true) : undefined;
  };

  await end(true);
  const aimed = await run.call(source, 'approach', { ref }, {});
  run.bind(ref, aimed.ref);
  const from = await spotOf(run, source, aimed, true);

  let data: Params<'Input.dispatchDragEvent'>['data'] | undefined;
  const unsubscribe = cdp.on('Input.dragIntercepted', (event) => {
    data = event.data;
  });
  const native = (type: 'dragEnter' | 'dragOver' | 'drop', { x, y }: Point) =>
    dispatch(run, () => (data ? [cdp.send('Input.dispatchDragEvent', { type, x, y, data })] : []));
  let last: Point = from;
  let entered = false;
  const move = async (point: Point) => {
    last = point;
    if (!data) return mouse(run, { ...point, session: ROOT }, [{ type: 'mouseMoved', ...HELD }]);
    await native(entered ? 'dragOver' : 'dragEnter', point);
    entered = true;
    await run.call(source, 'nextFrame');
  };

  await run.wait(() => cdp.send('Input.setInterceptDrags', { enabled: true }));
  try {
    await mouse(run, from, [{ type: 'mouseMoved' }, { type: 'mousePressed', clickCount: 1, ...HELD }]);
    if ((await run.call(source, 'disarm')) === 'blocked') {
      run.outcome = 'not_executed';
      throw new Fault('covered', 'something else came under the pointer as the drag began', ref);
    }
    // Lists make room as the item passes, so a destination in sight is taken where it lies before that.
    const near = source === destination ? await end(false) : undefined;
    // Some pages start a drag only once the button has been held for a moment.
    await run.call(source, 'quiet');
    const heading = near ?? { x: from.x + 2 * NUDGE, y: from.y };
    const nudged = between(from, heading, Math.min(0.5, NUDGE / Math.hypot(heading.x - from.x, heading.y - from.y)));
    await move(nudged);
    const to = near ?? (await end(true)) ?? from;
    for (let step = 1; step <= STEPS; step++) await move(between(nudged, to, step / STEPS));
    if (!at) await move({ x: to.x + PAST * Math.sign(to.x - from.x), y: to.y + PAST * Math.sign(to.y - from.y) });
    await run.call(source, 'quiet');
    await move(to);
    if (data) await native('drop', to);
    data = undefined;
  } finally {
    unsubscribe();
    const { x, y } = last;
    if (data) cdp.send('Input.dispatchDragEvent', { type: 'dragCancel', x, y, data }).catch(ignore);
    // The button comes up even after a halt, or the page would go on dragging.
    const released = cdp
      .send('Input.dispatchMouseEvent', { type: 'mouseReleased', x, y, button: 'left', clickCount: 1 })
      .catch(ignore);
    cdp.send('Input.setInterceptDrags', { enabled: false }).catch(ignore);
    await run.wait(() => released);
  }
}
