import { HELLO, LISTENED, LISTENER } from '../shared/probe-channel.ts';
import { emit, hear, wrap } from './wrap.ts';

/** Bounds what a document holds when no content script ever comes, as in a hidden frame. */
const MAX_BACKLOG = 200_000;

const Mouse = MouseEvent;
/** By a field, since pages replace the global Node. */
const isNode = (target: unknown) => typeof Object(target).nodeType === 'number';
const indexes = new Map<unknown, number>(LISTENED.map((type, index) => [type, index]));
let backlog: [EventTarget, number][] | undefined = [];

function report(target: unknown, type: unknown): void {
  const detail = indexes.get(type);
  if (detail === undefined || !(isNode(target) || target === window)) return;
  if (!backlog) emit(new Mouse(LISTENER, { relatedTarget: target as EventTarget, detail }));
  else if (backlog.length < MAX_BACKLOG) backlog.push([target as EventTarget, detail]);
}

/** Tells the content script of each listener, which it cannot see from its own world. */
export function reportListeners(): void {
  wrap(EventTarget.prototype, 'addEventListener', (original, [type, listener], self) => {
    original();
    if (listener) report(self ?? window, type);
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype]) {
    for (const type of LISTENED) {
      wrap(owner, `on${type}`, (original, [handler], self) => {
        if (handler) report(self, type);
        return original();
      });
    }
  }
  hear(HELLO, () => {
    const held = backlog ?? [];
    backlog = undefined;
    for (const [target, index] of held) report(target, LISTENED[index]);
  });
}
