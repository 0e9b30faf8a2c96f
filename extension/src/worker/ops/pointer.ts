import type { Action } from '../../../../schemas/types.gen.ts';
import type { Target } from '../../page/pointer.ts';
import { Fault } from '../../shared/fault.ts';
import { Gone } from '../frame.ts';
import type { Run } from '../run.ts';
import { Detached, type MouseEvent, mouse, spotOf } from './input.ts';
import { modifiersOf } from './keys.ts';

const TRIES = 4;
/** A list can fill itself, and a switch flip, by means that no evidence shows, such as a socket. */
export const LATE_MS = 1500;

type Press = Pick<Action, 'at' | 'key'> & {
  button?: 'left' | 'right';
  count?: number;
  /** Nothing more follows in this action. */
  last?: boolean;
};

function pressEvents({ key, button = 'left', count = 1 }: Press): Omit<MouseEvent, 'x' | 'y'>[] {
  const modifiers = modifiersOf(key);
  const clicks = Array.from({ length: count }, (_, i) => [
    {
      type: 'mousePressed' as const,
      button,
      buttons: button === 'left' ? 1 : 2,
      clickCount: i + 1,
      modifiers,
      force: 0.5,
    },
    { type: 'mouseReleased' as const, button, buttons: 0, clickCount: i + 1, modifiers },
  ]);
  // A move alone would wait for the next frame. The press behind it takes it along at once.
  return [{ type: 'mouseMoved', modifiers }, ...clicks.flat()];
}

/**
 * A click's life:
 * 1. The document finds the target, scrolls to it, picks a point that reaches it, and arms its guard.
 * 2. Each frame around it checks that the point is not covered there.
 * 3. The debugger sends the events.
 * 4. The guard checks the target as the button goes down, and swallows a click that would land elsewhere.
 * 5. Only a click that the guard swallowed, or that never came, is tried again.
 */
export async function click(run: Run, target: Target, press: Press = {}): Promise<void> {
  const frame = run.frameOf(target.ref);
  const events = pressEvents(press);
  const before = run.outcome;
  for (let tries = 1; tries <= TRIES; tries++) {
    const aimed = await run.call(frame, 'approach', target, { at: press.at, again: tries > 1 });
    run.bind(target.ref, aimed.ref);
    if (aimed.opensMenu) {
      run.outcome = 'executed';
      return;
    }
    const spot = await spotOf(run, frame, aimed);
    const detached = await mouse(run, spot, events).then(
      () => false,
      (error) => error instanceof Detached || Promise.reject(error),
    );
    const { verdict } = await run
      .conclude(frame, !!press.last, (next) => run.call(frame, 'endClick', next))
      .catch((error) => (error instanceof Gone ? { verdict: 'landed' } : Promise.reject(error)));
    if (verdict === 'pressed' && detached) await mouse(run, spot, events.slice(-1));
    if (verdict === 'landed' || verdict === 'pressed') {
      run.outcome = 'executed';
      return;
    }
    if (verdict === 'unseen' && !detached && (aimed.shielded || !aimed.alone)) {
      // A page's own listener can stop an event before the guard sees it, and another frame can take it.
      run.outcome = aimed.shielded ? 'executed' : 'uncertain';
      if (aimed.shielded) return;
      throw new Fault(
        'covered',
        'the click was sent, but did not arrive at the page that holds the target',
        target.ref,
      );
    }
    if (verdict !== 'slipped') run.outcome = before;
  }
  throw new Fault('covered', 'something else came under the pointer each time that the target was clicked', target.ref);
}

export async function hover(run: Run, { ref = '', at }: Action): Promise<void> {
  const frame = run.frameOf(ref);
  const aimed = await run.call(frame, 'approach', { ref }, { at, hover: true });
  run.bind(ref, aimed.ref);
  await mouse(run, await spotOf(run, frame, aimed), [{ type: 'mouseMoved' }]);
}

export async function setChecked(run: Run, { ref = '', checked = false }: Action): Promise<void> {
  const frame = run.frameOf(ref);
  let before = await run.call(frame, 'checkedState', ref);
  // Pages differ in which way a click takes a box that is partly ticked.
  if (before.mixed && !before.radio) {
    await click(run, { ref });
    const after = await run.call(frame, 'checkedAfterMixed', run.rebound ?? ref);
    run.bind(ref, after.ref);
    before = after;
    if (before.mixed) throw new Fault('value_rejected', 'the control was clicked, but is still partly checked', ref);
  }
  if (before.checked === checked) {
    run.outcome = 'executed';
    return;
  }
  if (before.checked === undefined && !checked)
    throw new Fault('unsupported', 'the control does not say whether it is checked: click it instead', ref);
  if (before.radio && !checked)
    throw new Fault('unsupported', 'a radio button is cleared by choosing another one', ref);
  await click(run, { ref: run.rebound ?? ref });
  const after = await run
    .conclude(frame, true, (next) => run.call(frame, 'endTick', run.rebound ?? ref, checked, LATE_MS, next))
    .catch((error) => {
      // A row that goes away when it is ticked has taken the click.
      if (error instanceof Fault && error.code === 'stale') return { checked };
      throw error;
    });
  if (after.checked !== checked) {
    throw new Fault('value_rejected', `the control was clicked, but is still ${checked ? 'not ' : ''}checked`, ref);
  }
}
