// Tells which frame element shows which document, and clears away the frames of other extensions.
import { Signal } from '../shared/signal.ts';
import { descendants, focused, shadowRootOf } from './dom.ts';
import { collector } from './reader.ts';

const CALL_PREFIX = 'jev:frame:';
const CALL_MS = 200;

/** A frame's index among its parent's. One in a shadow root has none, and goes by a name that it posts. */
export type Seat = number | string;

const callers = new WeakMap<object, string>();
const called = new Signal();
const heard = new Set<string>();
const ownName = CALL_PREFIX + Math.random();

function indexIn(parent: Window, child: Window | null): number | undefined {
  for (let index = 0; index < parent.length; index++) if (parent[index] === child) return index;
  return undefined;
}

export function seat(): Seat {
  const index = indexIn(parent, window);
  if (index === undefined) parent.postMessage(ownName, '*');
  return index ?? ownName;
}

export function hearFrames(): void {
  const listener = (event: MessageEvent) => {
    if (typeof event.data !== 'string' || !event.data.startsWith(CALL_PREFIX) || !event.source) return;
    event.stopImmediatePropagation();
    callers.set(event.source, event.data);
    heard.add(event.data);
    called.raise();
  };
  addEventListener('message', listener, true);
}

/** Gives, for each seat, the ref of the visible frame element there. */
export async function hostsOf(seats: Seat[]): Promise<(string | null)[]> {
  await called.until(() => seats.every((it) => typeof it === 'number' || heard.has(it)), CALL_MS);
  const refs = new Map<Seat | undefined, string>();
  for (const { element, ref } of collector().frames()) {
    const child = (element as HTMLIFrameElement).contentWindow;
    if (child) refs.set(indexIn(window, child) ?? callers.get(child), ref);
  }
  return seats.map((it) => refs.get(it) ?? null);
}

function isForeign(element: Element): boolean {
  if (!(element instanceof HTMLIFrameElement)) return false;
  if (element.src) return element.src.startsWith('chrome-extension:');
  // An extension can also send an empty frame to its page, which leaves no address to see.
  return (
    element.getRootNode() !== document &&
    !element.srcdoc &&
    !element.hasAttribute('sandbox') &&
    !element.contentDocument
  );
}

let sweeper: MutationObserver | undefined;

function sweep(root: Element): void {
  for (const element of [root, ...descendants(root)]) {
    const shadow = shadowRootOf(element);
    if (shadow) sweeper?.observe(shadow, SWEPT);
    if (isForeign(element)) element.remove();
  }
}

const SWEPT = { childList: true, subtree: true, attributeFilter: ['src'] };

const FOCUS_EVENTS = ['focus', 'focusin'];
let held: Element | null = null;

/** Attaching gives the page its focus again, at which the other extension would bring its frame back. */
function muteRefocus(event: Event): void {
  if (held === focused()) event.stopImmediatePropagation();
  else if (event.type === 'focusin') held = focused();
}

/** Chrome denies the debugger while such a frame exists, so new ones are removed too until the task rests. */
export function keepForeignFramesOut(): void {
  sweeper ??= new MutationObserver((records) => {
    const touched = records.flatMap((record) =>
      record.type === 'attributes' ? [record.target] : [...record.addedNodes],
    );
    for (const node of touched) if (node instanceof Element) sweep(node);
  });
  sweeper.observe(document, SWEPT);
  for (const type of FOCUS_EVENTS) addEventListener(type, muteRefocus, true);
  held = focused();
  sweep(document.documentElement);
}

export function letForeignFramesIn(): void {
  for (const type of FOCUS_EVENTS) removeEventListener(type, muteRefocus, true);
  held = null;
  sweeper?.disconnect();
  sweeper = undefined;
}
