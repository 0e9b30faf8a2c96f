// The content script's side of the probe.
import { BEGIN, END, HELLO, LISTENED, LISTENER, SESSION, WORK, type Work } from '../shared/probe-channel.ts';

const NO_TYPES: readonly string[] = [];
const listened = new WeakMap<EventTarget, string[]>();
const tell = (type: string) => performance.dispatchEvent(new Event(type));

export const probe = {
  /** The debugger session that reaches this document: empty for the tab's own, undefined with no probe. */
  session: undefined as string | undefined,
  requests: 0,
  timers: 0,
  started: 0,

  begin(): void {
    probe.requests = probe.timers = probe.started = 0;
    tell(BEGIN);
  },

  end(): void {
    probe.requests = probe.timers = 0;
    tell(END);
  },
};

export const addedListenersOf = (target: EventTarget): readonly string[] => listened.get(target) ?? NO_TYPES;

/** Gives the types of the events that the target listens for, through a script or an attribute. */
export function listenersOf(target: EventTarget): readonly string[] {
  const added = addedListenersOf(target);
  if (!(target instanceof Element) || !target.hasAttributes()) return added;
  const inline = target.getAttributeNames().filter((name) => name.startsWith('on'));
  return inline.length ? [...added, ...inline.map((name) => name.slice(2))] : added;
}

export function connectProbe(onWork: () => void): void {
  let greeted = false;
  performance.addEventListener(SESSION, (event) => {
    probe.session = String((event as CustomEvent).detail);
    if (greeted) return;
    greeted = true;
    tell(HELLO);
  });
  performance.addEventListener(WORK, (event) => {
    [probe.requests, probe.timers, probe.started] = (event as CustomEvent<Work>).detail;
    onWork();
  });
  performance.addEventListener(LISTENER, (event) => {
    const { relatedTarget: target, detail } = event as MouseEvent;
    const type = LISTENED[detail];
    const types = target && (listened.get(target) ?? []);
    if (!types || !type || types.includes(type)) return;
    listened.set(target, [...types, type]);
  });
  tell(HELLO);
}
