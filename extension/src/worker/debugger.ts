import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.d.ts';

export type Method = keyof ProtocolMapping.Commands;
export type Params<M extends Method> = ProtocolMapping.Commands[M]['paramsType'][0];
type Result<M extends Method> = ProtocolMapping.Commands[M]['returnType'];
type EventName = keyof ProtocolMapping.Events;
type Listener<E extends EventName> = (params: ProtocolMapping.Events[E][0], session: string) => void;

/** The session of the tab itself. Each cross-site frame has one of its own. */
export const ROOT = '';

/** All that the executor needs of a browser's debugger, for one tab. Listeners last across attachments. */
export interface Debugger {
  attach(): Promise<void>;
  detach(): Promise<void>;
  send<M extends Method>(method: M, params?: Params<M>, session?: string): Promise<Result<M>>;
  /** Gives the function that ends the subscription. */
  on<E extends EventName>(event: E, listener: Listener<E>): () => void;
  onDetach?: (byUser: boolean) => void;
  dispose(): void;
}

const byTab = new Map<number | undefined, ChromeDebugger>();

export class ChromeDebugger implements Debugger {
  onDetach?: (byUser: boolean) => void;
  readonly listeners = new Map<string, Set<(params: never, session: string) => void>>();

  constructor(private readonly tabId: number) {
    byTab.set(tabId, this);
  }

  attach(): Promise<void> {
    return chrome.debugger.attach({ tabId: this.tabId }, '1.3');
  }

  detach(): Promise<void> {
    return chrome.debugger.detach({ tabId: this.tabId });
  }

  send<M extends Method>(method: M, params?: Params<M>, session = ROOT): Promise<Result<M>> {
    const target = { tabId: this.tabId, sessionId: session || undefined };
    return chrome.debugger.sendCommand(target, method, params as Record<string, unknown>) as Promise<Result<M>>;
  }

  on<E extends EventName>(event: E, listener: Listener<E>): () => void {
    const listeners = this.listeners.get(event) ?? new Set();
    this.listeners.set(event, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  dispose(): void {
    byTab.delete(this.tabId);
  }
}

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
  for (const listener of byTab.get(tabId)?.listeners.get(method) ?? []) listener(params as never, sessionId ?? ROOT);
});

chrome.debugger.onDetach.addListener(({ tabId }, reason) =>
  byTab.get(tabId)?.onDetach?.(reason === 'canceled_by_user'),
);
