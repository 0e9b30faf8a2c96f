import { Fault } from '../../shared/fault.ts';
import type { Frame } from '../frame.ts';
import type { Run } from '../run.ts';
import { keys } from './input.ts';
import { chordEvents } from './keys.ts';
import { click } from './pointer.ts';

const MAX_KEYS = 2000;
/** A slider may know only one pair, and one that reads from the right has it the other way round. */
const ARROWS = [
  ['ArrowUp', 'ArrowDown'],
  ['ArrowRight', 'ArrowLeft'],
  ['ArrowLeft', 'ArrowRight'],
] as const;

const isAt = (now: number, wanted: number) => Math.abs(now - wanted) < 1e-9;

/** Presses the arrow keys in runs that the first step sizes, and gives where the slider ends. */
async function walk(run: Run, frame: Frame, ref: string, from: number, wanted: number): Promise<number> {
  let now = from;
  for (const [more, less] of ARROWS) {
    for (let step = 0, pressed = 0; !isAt(now, wanted) && pressed < MAX_KEYS; ) {
      const count = step ? Math.min(Math.round(Math.abs(wanted - now) / step), MAX_KEYS - pressed) : 1;
      for (let i = 0; i < count; i++) await keys(run, chordEvents(wanted > now ? more : less));
      pressed += count;
      const next = await run.call(frame, 'sliderValue', ref);
      const closer = Math.abs(next - wanted) < Math.abs(now - wanted);
      step ||= Math.abs(next - now);
      now = next;
      if (!closer) break;
    }
  }
  return now;
}

/** Sets an ARIA slider with the arrow keys, else with a click on its track. */
export async function slide(run: Run, frame: Frame, ref: string, text: string): Promise<void> {
  const wanted = Number.parseFloat(text);
  if (Number.isNaN(wanted)) throw new Fault('value_rejected', 'a slider takes only a number', ref);
  const start = await run.call(frame, 'sliderValue', ref);
  const focused = await run
    .call(frame, 'focus', ref)
    .catch((error) => (error.code === 'unsupported' ? undefined : Promise.reject(error)));
  let now = focused ? await walk(run, frame, ref, start, wanted) : start;
  const at = now === start && !isAt(now, wanted) && (await run.call(frame, 'sliderPlace', ref, wanted));
  if (at) {
    await click(run, { ref }, { at });
    now = await run.call(frame, 'sliderValue', ref);
  }
  if (!isAt(now, wanted))
    throw new Fault('value_rejected', `the slider stands at ${now} and does not reach ${wanted}`, ref);
  run.outcome = 'executed';
}
