// Checks the target again as the input lands, and swallows input that would land elsewhere.
import { elementAt, focused } from './dom.ts';

const PRESS = ['pointerdown', 'mousedown'];
const RELEASE = ['pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const KEYS = ['keydown', 'keypress', 'beforeinput', 'keyup'];

/**
 * unseen: no input came to this document. blocked: it was swallowed. pressed: the button went down on the target.
 * slipped: the target then moved from under the pointer, and the release was swallowed. landed: all of it arrived.
 */
export type Verdict = 'unseen' | 'blocked' | 'pressed' | 'slipped' | 'landed';

let armed: AbortController | undefined;
let guarded: string[] = [];
let verdict: Verdict = 'unseen';

function arm(types: string[], judge: (event: Event) => Verdict): AbortSignal {
  disarm();
  armed = new AbortController();
  guarded = types;
  verdict = 'unseen';
  const listener = (event: Event) => {
    if (!event.isTrusted) return;
    if (verdict !== 'blocked' && verdict !== 'slipped') verdict = judge(event);
    if (verdict !== 'blocked' && verdict !== 'slipped') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of types) addEventListener(type, listener, { capture: true, signal: armed.signal });
  return armed.signal;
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

export function guardPointer(isTarget: (hit: Element | null) => boolean, hasSlipped: () => boolean): void {
  const signal = arm([...PRESS, ...RELEASE], (event) => {
    const hits = () => isTarget(receiverOf(event as MouseEvent));
    if (verdict === 'unseen') return hits() ? 'pressed' : 'blocked';
    if (verdict !== 'pressed' || event.type !== 'pointerup') return verdict;
    return hasSlipped() && !hits() ? 'slipped' : 'landed';
  });
  // The browser's own menu would open over the user's window.
  addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
}

/** `admits` sees the focused element before each key event. */
export function guardKeys(admits: (element: Element | null, event: Event) => boolean): void {
  arm(KEYS, (event) => (admits(focused(), event) ? 'landed' : 'blocked'));
}

export function disarm(): Verdict {
  armed?.abort();
  armed = undefined;
  return verdict;
}

export const expectsKeys = (): boolean => armed !== undefined && guarded === KEYS;
