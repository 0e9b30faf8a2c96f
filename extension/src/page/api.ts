// Everything that the worker can ask of a document.

import { pack } from '../../../collector-js/src/index.ts';
import type { Failure, Point } from '../../../schemas/types.gen.ts';
import { begin, breathe, end, quiet, stir } from './activity.ts';
import { locate, project } from './aim.ts';
import { nextFrame } from './dom.ts';
import { enter, focus, forgetField, holdsFocus, insertHere, lengthTyped, pick, readBack } from './fields.ts';
import { attachFile, dropFile, findFileInput } from './files.ts';
import { hostsOf, keepForeignFramesOut, letForeignFramesIn, seat } from './frames.ts';
import { disarm, dismissGuard } from './guard.ts';
import { highlight } from './highlight.ts';
import { forgetOptions, isIgnored, listing, rejectOption, scrollOptions, startSelect } from './options.ts';
import { boxOf, pageBox, unveil, veil } from './picture.ts';
import { approach, checkedAfter, checkedAfterMixed, checkedState } from './pointer.ts';
import { probe } from './probe.ts';
import { collector, records, resolve, serve } from './reader.ts';
import { scroll } from './scroll.ts';
import { sliderPlace, sliderValue } from './slider.ts';

/** The way to the worker that is connected now. */
export const worker = { tell(_: Answer): void {} };

/** Ends an action. */
function finish(): void {
  disarm();
  forgetField();
  forgetOptions();
  end();
}

/** Leaves the page to its user. */
export function rest(): void {
  finish();
  dismissGuard();
  letForeignFramesIn();
}

export interface ReadOptions {
  base: number;
  fresh?: boolean;
  limitMs?: number;
  /** The nodes stay here, since passing on those of a large page takes longer than reading them. */
  bare?: boolean;
}

/** Waits for the document to settle, then reads it, unless it is about to be replaced. */
async function read(options: ReadOptions) {
  const settled = await quiet(options.limitMs);
  finish();
  if (settled.leaving) return { ...settled, content: undefined };
  const content = { ...collector().read(options), url: location.href };
  content.edits = options.bare
    ? []
    : content.edits?.map(({ nodes = [], ...edit }) => ({ ...edit, packed: pack(nodes) }));
  const frames = collector().frames();
  return { ...settled, content, title: document.title, frames: frames.map(({ ref }) => ref) };
}

export type Read = Awaited<ReturnType<typeof read>>;

async function endTyping(typed: Parameters<typeof readBack>, next?: ReadOptions) {
  const complaint = await readBack(...typed);
  return { complaint, read: !complaint && next ? await read(next) : undefined };
}

export const api = {
  hello: (task: string, prefix: string) => ({
    prefix: serve(task, prefix),
    origin: self.origin,
    hasRoom: innerWidth > 0,
  }),

  read,

  // An action's last check, and in the same message the reading that follows once it has passed.
  async endClick(next?: ReadOptions) {
    const verdict = disarm();
    return { verdict, read: verdict === 'landed' && next ? await read(next) : undefined };
  },
  async endTick(ref: string, wanted: boolean, patienceMs: number, next?: ReadOptions) {
    const checked = await checkedAfter(ref, wanted, patienceMs);
    return { checked, read: checked === wanted && next ? await read(next) : undefined };
  },
  async startSelect(ref: string, option: string, patient: boolean, next?: ReadOptions) {
    const started = await startSelect(ref, option, patient);
    return { ...started, read: started.state === 'picked' && next ? await read(next) : undefined };
  },
  endTyping,
  /** Enters a field. A plain one that has room is also filled and read back, which saves two round trips. */
  async startTyping(ref: string, text: string, how: { origin?: string; sensitive: boolean }, next?: ReadOptions) {
    const field = await enter(ref, how);
    const fits =
      'room' in field && field.plain && /^[^\r\n]+$/.test(text) && (field.room < 0 || field.room >= text.length);
    if (!fits) return { field, typed: false, complaint: undefined, read: undefined };
    worker.tell({ typing: true });
    insertHere(text);
    return { field, typed: true, ...(await endTyping([field.ref, text, { ...how, again: false }], next)) };
  },

  records,
  session: () => probe.session ?? null,
  begin: () => begin(),
  highlight,
  async locate(ref: string, at: Point | undefined, scroll: boolean) {
    const { element } = resolve(ref);
    const point = locate(element, at, scroll);
    if (scroll) await nextFrame();
    return point;
  },
  async project(ref: string, point: Point) {
    const projected = project(resolve(ref).element, point);
    if (projected.scrolled) await nextFrame().then(nextFrame);
    return projected;
  },
  nextFrame: () => nextFrame().then(() => {}),
  ...{
    quiet,
    breathe,
    stir,
    finish,
    rest,
    seat,
    hostsOf,
    keepForeignFramesOut,
    approach,
    disarm,
    checkedState,
    checkedAfterMixed,
    scroll,
  },
  ...{ veil, unveil, boxOf, pageBox },
  ...{ lengthTyped, enter, focus, holdsFocus, insertHere, pick, sliderPlace, sliderValue },
  ...{ isIgnored, listing, scrollOptions, rejectOption, attachFile, dropFile, findFileInput },
};

export type PageApi = typeof api;

export interface Call {
  /** A call without one gets no answer. */
  id?: number;
  method: keyof PageApi;
  args: unknown[];
}

/** The answer to a call, word that a key was pressed which no guard expected, or word that text is going in. */
export type Answer = { id: number; value?: unknown; failure?: Failure } | { keyPressed: true } | { typing: true };
