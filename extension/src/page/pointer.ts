// Readies a target for the pointer.
import type { Point } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { begin, changeCount } from './activity.ts';
import { type Aim, aim, reaches, still } from './aim.ts';
import { focused, isDisabled, nextFrame } from './dom.ts';
import { guardPointer } from './guard.ts';
import { findOption } from './options.ts';
import { listenersOf, probe } from './probe.ts';
import { collector, label, resolve } from './reader.ts';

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

export async function approach(target: Target, { at, hover, again }: Approach): Promise<Approached> {
  if (again) await still(find(target).element);
  const { element, ref } = find(target);
  if (!hover) requireEnabled(element, ref);
  begin(element);
  const point = await aim(element, at).catch((error) => {
    throw element.isConnected ? error : new Fault('stale', 'the target was replaced', ref);
  });
  // The browser picks the frame that gets the input from what was last drawn.
  if (point.scrolled && (window !== top || collector().frames().length)) await nextFrame().then(nextFrame);
  if (hover) return { ...point, ref };
  if (element instanceof HTMLSelectElement && !element.multiple && element.size <= 1) {
    element.focus({ preventScroll: true });
    return { ...point, ref, opensMenu: true };
  }

  const [seen, words] = [changeCount(), wordsOf(element)];
  const isTarget = (hit: Element | null) => {
    // A tooltip can take a button's title away under the pointer, which renames it and leaves it the same button.
    const same = element.isConnected && wordsOf(element) === words;
    const now = same && changeCount() === seen ? element : (look(target)?.element ?? (same ? element : undefined));
    return !!now && reaches(hit, now) && !isDisabled(now);
  };
  // Leaving a field can show a message that pushes the target away between press and release.
  const edited = focused()?.matches(':read-write') && focused() !== element;
  const { top: before } = element.getBoundingClientRect();
  const hasSlipped = () => {
    const { top: now, height } = element.getBoundingClientRect();
    return !!edited && target.option === undefined && height > 0 && now !== before;
  };
  guardPointer(isTarget, hasSlipped);
  return {
    ...point,
    ref,
    shielded: listenersOf(window).includes('pointerdown'),
    alone: window === top && !window.length && !collector().frames().length && probe.session !== undefined,
  };
}

/** Gives the state of a checkbox, radio button, switch or toggle, or undefined where the page tells none. */
export function checkedState(ref: string): { checked?: boolean; radio: boolean } {
  const { element } = resolve(ref);
  const inner = element.querySelectorAll('input[type=checkbox], input[type=radio]');
  const told = element.ariaChecked ?? element.ariaPressed ?? element.ariaSelected;
  const box = element instanceof HTMLLabelElement ? element.control : inner.length === 1 && !told ? inner[0] : element;
  if (box instanceof HTMLInputElement && /^(checkbox|radio)$/.test(box.type)) {
    return { checked: box.checked, radio: box.type === 'radio' };
  }
  const checked = told === null ? collector().node(ref)?.checked : told === 'true';
  return { checked, radio: element.role === 'radio' };
}
