/** Wakes whoever waits for a condition over some state. */
export class Signal {
  private readonly waiting = new Set<() => void>();

  raise(): void {
    for (const check of this.waiting) check();
  }

  /** Tells whether the condition came true within that time. */
  until(condition: () => boolean, ms: number): Promise<boolean> {
    if (condition()) return Promise.resolve(true);
    if (ms <= 0) return Promise.resolve(false);
    return new Promise((resolve) => {
      const end = (met: boolean) => {
        clearTimeout(timer);
        this.waiting.delete(check);
        resolve(met);
      };
      const check = () => condition() && end(true);
      const timer = setTimeout(() => end(condition()), ms);
      this.waiting.add(check);
    });
  }
}

/** Gives the promise's value, or undefined once the time is up. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** For a promise whose failure changes nothing, such as a message to a tab that may have closed. */
export function ignore(): undefined {}
