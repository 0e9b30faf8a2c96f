const { apply } = Reflect;

export type Callable = (...args: unknown[]) => unknown;
type Around = (original: () => unknown, args: unknown[], self: unknown) => unknown;

/** Surrounds a built-in function or setter. A proxy keeps its name, length and native look. */
export function wrap(owner: object, name: string, around: Around): void {
  const descriptor = Object.getOwnPropertyDescriptor(owner, name);
  const slot = descriptor?.set ? 'set' : 'value';
  if (!descriptor?.configurable || typeof descriptor[slot] !== 'function') return;
  descriptor[slot] = new Proxy(descriptor[slot] as Callable, {
    apply: (target, self, args) => around(() => apply(target, self, args), args, self),
  });
  Object.defineProperty(owner, name, descriptor);
}

// Taken before the page's scripts can replace them.
const channel = performance;
const { addEventListener, dispatchEvent } = EventTarget.prototype;
const Custom = CustomEvent;

export const emit = (event: Event): boolean => apply(dispatchEvent, channel, [event]);
export const tell = (type: string, detail: unknown): boolean => emit(new Custom(type, { detail, cancelable: true }));

export function listen(target: EventTarget, type: string, listener: (event: CustomEvent) => void): void {
  apply(addEventListener, target, [type, listener]);
}

export const hear = (type: string, listener: (event: CustomEvent) => void): void => listen(channel, type, listener);
