import { type EffectCallback, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ServiceStatus, StatusRequest, Summary } from '../../../schemas/types.gen.ts';
import type { Service } from '../shared/service.ts';
import { useHost } from './context.ts';

const GAP_MS = 150;
/** A browser opens six connections to a host. With many windows waiting, a press of Pause queues for this long. */
const WAIT_MS = 3000;
const STEADY_MS = 400;
const MOVED_PX = 12;

/** Runs an effect when a value's content changes. Each reply of the service is a new object, whatever it holds. */
export function useEffectOn(value: unknown, effect: EffectCallback): void {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the value stands for all that the effect depends on
  useEffect(effect, [JSON.stringify(value)]);
}

/** Follows the service's status. It keeps the last one through an error. */
export function useStatus(service: Service, request: StatusRequest): { status?: ServiceStatus; error?: Error } {
  const [state, setState] = useState<{ status?: ServiceStatus; error?: Error }>({});
  useEffectOn([service, request], () => {
    const following = new AbortController();
    void service.follow({
      request: { ...request, waitMs: WAIT_MS },
      gapMs: GAP_MS,
      signal: following.signal,
      onStatus: (status) => setState({ status }),
      onError: (error) => setState(({ status }) => ({ status, error })),
    });
    return () => following.abort();
  });
  return state;
}

/** Reads a task, and again whenever its line changes, or anything does while it has no line. */
export function useTask(id: string): { task?: Summary; error?: Error } {
  const { service, status } = useHost();
  const [state, setState] = useState<{ task?: Summary; error?: Error }>({});
  const version = status.tasks.find((line) => line.id === id) ?? status.revision;
  const reading = useRef({ queue: Promise.resolve(), latest: 0 }).current;
  useEffectOn([service, id, version], () => {
    const turn = ++reading.latest;
    // One read at a time, so that a slow one is neither given up nor shown after a later one.
    reading.queue = reading.queue.then(async () => {
      if (turn !== reading.latest) return;
      await service.call('task', { id, view: 'shown' }).then(
        (task) => setState({ task }),
        (error) => setState({ error }),
      );
    });
  });
  return state;
}

export interface Action {
  busy: boolean;
  error?: Error;
  /** Does the work, unless other work is under way. */
  run(work: () => Promise<unknown>): void;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const busy = useRef(false);
  const end = (error?: Error) => {
    busy.current = false;
    setState({ busy: false, error });
  };
  return {
    ...state,
    run(work) {
      if (busy.current) return;
      busy.current = true;
      setState({ busy: true });
      work().then(() => end(), end);
    },
  };
}

/** Is false for a moment after an element has appeared or moved, so that it takes no click meant for another. */
export function useSteady(element: { current: Element | null }): boolean {
  const [steady, setSteady] = useState(false);
  useLayoutEffect(() => {
    let place = Number.POSITIVE_INFINITY;
    let timer: number | undefined;
    const look = () => {
      const top = (element.current?.getBoundingClientRect().top ?? 0) + scrollY;
      if (Math.abs(top - place) < MOVED_PX) return;
      place = top;
      setSteady(false);
      clearTimeout(timer);
      timer = setTimeout(() => setSteady(true), STEADY_MS);
    };
    const watcher = new MutationObserver(look);
    watcher.observe(document.body, { childList: true, subtree: true, characterData: true });
    look();
    return () => {
      watcher.disconnect();
      clearTimeout(timer);
    };
  }, [element]);
  return steady;
}

/** Keeps the keyboard's place within an element: when the focused control goes, what held it takes the focus. */
export function useFocusKeeper<E extends HTMLElement>(): { current: E | null } {
  const keeper = useRef<E>(null);
  useEffect(() => {
    const root = keeper.current;
    if (!root) return;
    let path: HTMLElement[] = [];
    root.addEventListener('focusin', (event) => {
      path = event.composedPath().filter((it) => it instanceof HTMLElement);
    });
    const watcher = new MutationObserver(() => {
      if (path[0]?.isConnected || document.activeElement !== document.body) return;
      path.find((it) => it.isConnected && it.hasAttribute('tabindex'))?.focus({ preventScroll: true });
    });
    watcher.observe(root, { childList: true, subtree: true });
    return () => watcher.disconnect();
  }, []);
  return keeper;
}
