// Checks the target again as the input lands, and swallows input that would land elsewhere.
import { elementAt, focused } from './dom.ts';

const POINTER = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const KEYS = ['keydown', 'keypress', 'beforeinput', 'keyup'];

/**
 * unseen: no input came to this document. blocked: it was swallowed. pressed: the button went down on the target.
 * slipped: the target then moved from under the pointer, and the release was swallowed. landed: all of it arrived.
 */
export type Verdict = 'unseen' | 'blocked' | 'pressed' | 'slipped' | 'landed';

let armed: { types: string[]; judge: (event: Event) => Verdict } | undefined;
let verdict: Verdict = 'unseen';

function check(event: Event): void {
  if (!event.isTrusted || !armed?.types.includes(event.type)) return;
  if (verdict !== 'blocked' && verdict !== 'slipped') verdict = armed.judge(event);
  if (verdict !== 'blocked' && verdict !== 'slipped') return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The browser's own menu would open over the user's window. */
function keepMenuShut(event: Event): void {
  if (armed?.types === POINTER) event.preventDefault();
}

function arm(types: string[], judge: (event: Event) => Verdict): void {
  armed = { types, judge };
  verdict = 'unseen';
  // Adding a listener that is there costs little, and document.open() takes them all away.
  for (const type of types) addEventListener(type, check, true);
}

/**
 * Gives the element that gets an event. Looking at its point again is not enough: what changes size under the pointer,
 * as an icon does while its hover picture loads, can be back by then. The point only tells what a closed root hides.
 */
function receiverOf(event: MouseEvent): Element | null {
  const [told] = event.composedPath();
  const hit = elementAt(event.clientX, event.clientY);
  for (let at: Element | null | undefined = hit; at; at = (at.getRootNode() as Partial<ShadowRoot>).host) {
    if (at === told) return hit;
  }
  return told instanceof Element ? told : null;
}

export function guardPointer(
  isTarget: (hit: Element | null) => boolean,
  hasSlipped: (hits: () => boolean) => boolean,
): void {
  arm(POINTER, (event) => {
    const hits = () => isTarget(receiverOf(event as MouseEvent));
    if (verdict === 'unseen') return hits() ? 'pressed' : 'blocked';
    if (verdict !== 'pressed' || event.type !== 'pointerup') return verdict;
    return hasSlipped(hits) ? 'slipped' : 'landed';
  });
  addEventListener('contextmenu', keepMenuShut);
}

/** `admits` sees the focused element before each key event. */
export function guardKeys(admits: (element: Element | null, event: Event) => boolean): void {
  arm(KEYS, (event) => (admits(focused(), event) ? 'landed' : 'blocked'));
}

export function disarm(): Verdict {
  armed = undefined;
  return verdict;
}

/** The listeners stay from one action to the next, since adding them takes as long as checking a target. */
export function dismissGuard(): void {
  for (const type of [...POINTER, ...KEYS]) removeEventListener(type, check, true);
  removeEventListener('contextmenu', keepMenuShut);
}

export const expectsKeys = (): boolean => armed?.types === KEYS;
