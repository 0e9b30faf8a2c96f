// Counts the timers and requests that an action caused. Code runs with a budget: how much longer a chain of
// timers that it starts is worth waiting for. A timer hands what is left to its callback, so a clock that was
// already ticking has none, and one that the action starts soon runs out.
import { BEGIN, END, HELLO, WORK, type Work } from '../shared/probe-channel.ts';
import { type Callable, hear, listen, tell, wrap } from './wrap.ts';

const ACTION_BUDGET_MS = 520;
/** Loading pages set many timers that show nothing. */
const LOAD_BUDGET_MS = 50;
const FRAME_MS = 16;
const TRAVERSAL_MS = 150;
const PRINT_MS = 4000;
const NONE = -1;
/** An address asked for more often than this within one action is being polled. */
const MAX_REPEATS = 3;
/** Ends a cause that nobody ends, as in a frame that is never read. */
const CAUSE_MS = 30_000;

const { apply } = Reflect;
const now = performance.now.bind(performance);

class Cause {
  readonly timers = new Set<string>();
  readonly asked = new Map<string, number>();
  readonly since = now();
  requests = 0;
  started = 0;
  /** What was already under way when the action began is a long poll when it is asked for again. */
  readonly polled = new Set([...inFlight].map(({ address }) => address));
  constructor(readonly budget: number) {}
}

const inFlight = new Set<{ address: string }>();
let cause = document.readyState === 'loading' ? new Cause(LOAD_BUDGET_MS) : undefined;
/** Set while a timer's callback, or a promise that it resolved, runs. */
let inherited: number | undefined;

function budget(): number {
  if (cause && now() - cause.since > CAUSE_MS) cause = undefined;
  return cause ? (inherited ?? cause.budget) : NONE;
}

function publish(): void {
  if (cause) tell(WORK, [cause.requests, cause.timers.size, cause.started] satisfies Work);
}

/** Hands a budget to the promises that are being resolved. `await` is the one way there that a page cannot replace. */
async function inherit(left: number): Promise<void> {
  inherited = left;
  for (let ticks = 0; ticks < 6; ticks++) await undefined;
  inherited = undefined;
}

function watchTimer(start: string, stop: string, kind: string, delayOf: (args: unknown[]) => number): void {
  wrap(window, start, (original, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return original();
    const delay = delayOf(args);
    const owner = delay <= budget() ? cause : undefined;
    let left = budget() - Math.max(delay, FRAME_MS);
    args[0] = function (this: unknown, ...given: unknown[]) {
      // Older libraries animate on a quick interval, which counts for as long as a chain of frames would.
      const goesOn = start === 'setInterval' && delay <= 2 * FRAME_MS && left >= FRAME_MS;
      const counted = owner === cause && (goesOn ? owner?.timers.has(key) : owner?.timers.delete(key));
      try {
        inherited = counted ? Math.max(left, NONE) : NONE;
        return apply(callback as Callable, this, given);
      } finally {
        void inherit(inherited ?? NONE);
        left = goesOn ? left - Math.max(delay, FRAME_MS) : NONE;
        if (counted) publish();
      }
    };
    const id = original();
    const key = kind + id;
    if (owner) {
      owner.timers.add(key);
      publish();
    }
    return id;
  });
  wrap(window, stop, (original, [id]) => {
    if (cause?.timers.delete(kind + id)) publish();
    return original();
  });
}

/** Notes a request's start, and gives the function to call at its end. */
function request(url: string): () => void {
  const flight = { address: url.replace(/\d{4,}/g, '') };
  const repeats = (cause?.asked.get(flight.address) ?? 0) + 1;
  const direct = 'view' in Object(window.event) || inherited !== undefined;
  const polled = repeats > MAX_REPEATS || (!direct && cause?.polled.has(flight.address));
  const owner = budget() >= 0 && !polled ? cause : undefined;
  inFlight.add(flight);
  if (owner) {
    owner.asked.set(flight.address, repeats);
    owner.requests++;
    owner.started++;
    publish();
  }
  return () => {
    if (!inFlight.delete(flight)) return;
    if (!owner || owner !== cause) return void inherit(NONE);
    owner.requests--;
    publish();
  };
}

/** The page gets a promise of its own, so that a rejection which it leaves unhandled still counts as that. */
function following(promise: unknown, done: () => void, seen?: (value: unknown) => void): unknown {
  const pass = (value: unknown) => {
    seen?.(value);
    done();
    return value;
  };
  const fail = (error: unknown) => {
    done();
    throw error;
  };
  // A page's own stand-in for fetch can give anything.
  return typeof Object(promise).then === 'function' ? (promise as Promise<unknown>).then(pass, fail) : pass(promise);
}

function attempt(start: () => unknown, done: () => void): unknown {
  try {
    return start();
  } catch (error) {
    done();
    throw error;
  }
}

function watchRequests(): void {
  const owners = new WeakMap<object, Cause | undefined>();
  wrap(window, 'fetch', (original, [input]) => {
    const started = cause?.started;
    const done = request(String(Object(input).url ?? input));
    const owner = started === cause?.started ? undefined : cause;
    return following(attempt(original, done), done, (response) => owners.set(Object(response), owner));
  });
  for (const reader of ['json', 'text', 'blob', 'arrayBuffer']) {
    wrap(Response.prototype, reader, (original, _, response) => {
      const owner = owners.get(response as object);
      if (!owner || owner !== cause) return following(original(), () => inherit(NONE));
      owner.requests++;
      publish();
      return following(original(), () => {
        owner.requests--;
        publish();
      });
    });
  }

  const addresses = new WeakMap<object, string>();
  wrap(XMLHttpRequest.prototype, 'open', (original, [, url], self) => {
    addresses.set(self as object, String(url));
    return original();
  });
  wrap(XMLHttpRequest.prototype, 'send', (original, _, self) => {
    const done = request(addresses.get(self as object) ?? '');
    listen(self as XMLHttpRequest, 'loadend', done);
    return attempt(original, done);
  });
}

export function reportWork(): void {
  const delay = (args: unknown[]) => Number(args[1]) || 0;
  watchTimer('setTimeout', 'clearTimeout', 'timer', delay);
  watchTimer('setInterval', 'clearInterval', 'timer', delay);
  watchTimer('requestAnimationFrame', 'cancelAnimationFrame', 'frame', () => FRAME_MS);
  watchRequests();
  // Schedulers render in slices that they post to themselves.
  const queues = [
    [MessagePort.prototype, 'postMessage'],
    [Object(window.Scheduler?.prototype), 'postTask'],
  ] as const;
  for (const [owner, name] of queues) {
    wrap(owner, name, (original) => {
      if (budget() >= 0) publish();
      return original();
    });
  }
  // A move through the history goes by way of the browser, so it is given the time of a short timer to begin.
  for (const move of ['back', 'forward', 'go']) {
    wrap(History.prototype, move, (original) => {
      if (budget() >= 0) setTimeout(() => {}, TRAVERSAL_MS);
      return original();
    });
  }
  // The print dialog would hold the page until a person came. An alert is accepted and recorded.
  wrap(window, 'print', (original) =>
    cause && now() - cause.since < PRINT_MS ? alert('The page asked to print. Nothing was printed.') : original(),
  );
  hear(HELLO, publish);
  hear(BEGIN, () => {
    cause = new Cause(ACTION_BUDGET_MS);
  });
  hear(END, () => {
    cause = undefined;
  });
}
