import type { Point } from '../../../schemas/types.gen.ts';
import { quiet } from './activity.ts';
import { resolve } from './reader.ts';

/** A slider this many times as long as it is thick is the track, and not only its thumb. */
const TRACK_RATIO = 3;

/** Waits for a slider to answer its input, and gives where it stands. */
export async function sliderValue(ref: string): Promise<number> {
  await quiet();
  const { element } = resolve(ref);
  return Number.parseFloat(element.ariaValueNow ?? element.ariaValueText ?? '');
}

/** Gives the place on a slider's track that stands for a value. */
export function sliderPlace(ref: string, value: number): Point | undefined {
  const { element } = resolve(ref);
  const [min, max] = [Number(element.ariaValueMin ?? 0), Number(element.ariaValueMax ?? 100)];
  const share = (value - min) / (max - min);
  const { width, height } = element.getBoundingClientRect();
  if (!(share >= 0 && share <= 1)) return undefined;
  if (width > TRACK_RATIO * height) return { x: share, y: 0.5 };
  return height > TRACK_RATIO * width ? { x: 0.5, y: 1 - share } : undefined;
}
