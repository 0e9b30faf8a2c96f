// Readies a target for the pointer.
import type { Point } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { begin, changeCount, isFadingOut, quiet, stir } from './activity.ts';
import { type Aim, aim, reaches, still } from './aim.ts';
import { focused, isDisabled, lineage, nextFrame } from './dom.ts';
import { guardPointer } from './guard.ts';
import { findOption } from './options.ts';
import { listenersOf, probe } from './probe.ts';
import { collector, label, nodeOf, resolve } from './reader.ts';

/** A script can tick a box with no event. */
const POLL_MS = 100;

/** A node, or the option with that label in the list that the node has opened. */
export interface Target {
  ref: string;
  option?: string;
}

export interface Approach {
  at?: Point;
  /** The pointer only rests there, which a disabled target allows too. */
  hover?: boolean;
  /** An earlier try missed, so the target is probably moving. */
  again?: boolean;
}

function look({ ref, option }: Target): { element: Element; ref: string } | undefined {
  if (option === undefined) return collector().resolve(ref);
  const element = findOption(option);
  return element && { element, ref };
}

function find(target: Target): { element: Element; ref: string } {
  if (target.option === undefined) return resolve(target.ref);
  const found = look(target);
  if (!found)
    throw new Fault('stale', `the option ${JSON.stringify(target.option)} has gone from the list`, target.ref);
  return found;
}

const wordsOf = (element: Element) =>
  [element.textContent, element.ariaLabel, (element as HTMLInputElement).value].join('\n');

export function requireEnabled(element: Element, ref: string): void {
  if (isDisabled(element)) throw new Fault('disabled', `${label(element)} is disabled`, ref);
}

export interface Approached extends Aim {
  ref: string;
  /** The target is a native select, which was only focused: its menu would open over the user's window. */
  opensMenu?: boolean;
  /** The page listens for presses ahead of the guard, and may stop them before it sees them. */
  shielded?: boolean;
  /** No other document could take the input, so what the guard has not seen has gone nowhere. */
  alone?: boolean;
}

/** The target of a press, and whether it could still take the click when the press made the focus leave a field. */
let leaving: { element: Element; intact?: boolean } | undefined;

function noteLeaving(): void {
  if (leaving) leaving.intact ??= leaving.element.isConnected && !isDisabled(leaving.element);
}

/** Leaving a field can move, disable or redraw the target between press and release, and then no click comes of them. */
function watchForSlip(target: Target, element: Element): (hits: () => boolean) => boolean {
  const field = focused();
  if (!field?.matches(':read-write') || field === element || target.option !== undefined) return () => false;
  leaving = { element };
  for (const type of ['change', 'blur']) field.addEventListener(type, noteLeaving, { capture: true, once: true });
  const { top: before } = element.getBoundingClientRect();
  return (hits) => {
    if (leaving?.intact && (element.isConnected ? isDisabled(element) : look(target))) return true;
    const { top: now, height } = element.getBoundingClientRect();
    return height > 0 && now !== before && !hits();
  };
}

/** A virtual list answers a scroll with the next frame, and can then give a row's elements to another record. */
function mayRecycle(element: Element): boolean {
  return lineage(element).some((around) => nodeOf(around)?.partial);
}

export async function approach(target: Target, { at, hover, again }: Approach): Promise<Approached> {
  if (again) await quiet().then(() => still(find(target).element));
  const { element, ref } = find(target);
  if (!hover) requireEnabled(element, ref);
  if (isFadingOut(element)) throw new Fault('stale', `${label(element)} is fading out`, ref);
  begin(element);
  const point = await aim(element, at).catch((error) => {
    throw element.isConnected ? error : new Fault('stale', 'the target was replaced', ref);
  });
  if (point.scrolled && !again && mayRecycle(element)) return approach(target, { at, hover, again: true });
  // The browser picks the frame that gets the input from what was last drawn.
  if (point.scrolled && (window !== top || collector().frames().length)) await nextFrame().then(nextFrame);
  if (hover) return { ...point, ref };
  if (element instanceof HTMLSelectElement && !element.multiple && element.size <= 1) {
    element.focus({ preventScroll: true });
    return { ...point, ref, opensMenu: true };
  }

  const [seen, words, subject] = [changeCount(), wordsOf(element), collector().subjectOf(element)];
  const isTarget = (hit: Element | null) => {
    // A tooltip can take a button's title away under the pointer, which renames it and leaves it the same button.
    const same = element.isConnected && wordsOf(element) === words;
    const renamed = () => (same && (collector().subjectOf(element) ?? subject) === subject ? element : undefined);
    const now = same && changeCount() === seen ? element : (look(target)?.element ?? renamed());
    return !!now && reaches(hit, now) && !isDisabled(now);
  };
  guardPointer(isTarget, watchForSlip(target, element));
  return {
    ...point,
    ref,
    shielded: listenersOf(window).includes('pointerdown'),
    alone: window === top && !window.length && !collector().frames().length && probe.session !== undefined,
  };
}

interface Checked {
  /** Undefined where the page tells no state. */
  checked?: boolean;
  mixed: boolean;
  radio: boolean;
}

/** Gives the state of a checkbox, radio button, switch or toggle. */
export function checkedState(ref: string): Checked {
  return stateOf(resolve(ref));
}

function stateOf({ element, ref }: { element: Element; ref: string }): Checked {
  const inner = element.querySelectorAll('input[type=checkbox], input[type=radio]');
  const told = element.ariaChecked ?? element.ariaPressed ?? element.ariaSelected;
  const box = element instanceof HTMLLabelElement ? element.control : inner.length === 1 && !told ? inner[0] : element;
  if (box instanceof HTMLInputElement && /^(checkbox|radio)$/.test(box.type)) {
    return { checked: box.checked, mixed: box.indeterminate || told === 'mixed', radio: box.type === 'radio' };
  }
  const checked = told === null ? collector().node(ref)?.checked : told === 'true';
  return { checked, mixed: told === 'mixed', radio: element.role === 'radio' };
}

/** Gives the state after a click on a partly ticked box, which often renames the box or the count beside it. */
export async function checkedAfterMixed(ref: string): Promise<Checked & { ref: string }> {
  const element = collector().lastElement(ref);
  await quiet();
  const found = collector().resolve(ref) ?? resolve((element && collector().refOf(element)) ?? ref);
  return { ...stateOf(found), ref: found.ref };
}

/** Gives the state that a click has led to. One that is not the wanted one gets that much longer to change. */
export async function checkedAfter(ref: string, wanted: boolean, patienceMs: number): Promise<boolean> {
  // A filter that loads another page shows its state there.
  if ((await quiet()).leaving) return wanted;
  const deadline = performance.now() + patienceMs;
  for (;;) {
    const { checked = wanted } = stateOf(collector().revisit(ref) ?? resolve(ref));
    const left = deadline - performance.now();
    if (checked === wanted || left <= 0) return checked;
    await stir(Math.min(left, POLL_MS));
  }
}
