import type { Answer, Call, PageApi } from '../page/api.ts';
import type { Seat } from '../page/frames.ts';
import { Fault } from '../shared/fault.ts';

/** The document went away before it answered. */
export class Gone extends Fault {
  constructor(readonly documentId?: string) {
    super('stale', 'the page that held the target has gone');
  }
}

/** One document of a tab, reached through its content script. */
export class Frame {
  /** Starts each of its refs. */
  prefix = '';
  origin = '';
  /** False in a tab that has never been shown since Chrome restored it. */
  hasRoom = true;
  seat?: Seat;
  /** The document that shows this one, and the ref of the frame element there. */
  host?: { frame: Frame; ref: string };
  /** The documents that it was last found to show, and the state of its frame elements and of the tab's navigations then. */
  embeds?: { frames: Frame[]; state: string };
  closed = false;
  /** Is called as the document begins to type by itself. */
  onTyping?: () => void;

  private readonly port: chrome.runtime.Port;
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private lastCall = 0;

  static async open(tabId: number, documentId: string, onKey: () => void): Promise<Frame> {
    await chrome.scripting.executeScript({
      target: { tabId, documentIds: [documentId] },
      files: ['content.js'],
      injectImmediately: true,
    });
    return new Frame(tabId, documentId, onKey);
  }

  private constructor(
    readonly tabId: number,
    readonly documentId: string,
    onKey: () => void,
  ) {
    this.port = chrome.tabs.connect(tabId, { documentId });
    this.port.onMessage.addListener((answer: Answer) => {
      if ('keyPressed' in answer) return onKey();
      if ('typing' in answer) return this.onTyping?.();
      const { id, value, failure } = answer;
      if (failure) this.waiting.get(id)?.reject(new Fault(failure.code, failure.message, failure.ref));
      else this.waiting.get(id)?.resolve(value);
      this.waiting.delete(id);
    });
    this.port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.close();
    });
  }

  /** The id by which the service knows this document's content. */
  get id(): string {
    return `${this.prefix}-${this.documentId}`;
  }

  call<M extends keyof PageApi>(method: M, ...args: Parameters<PageApi[M]>): Promise<Awaited<ReturnType<PageApi[M]>>> {
    if (this.closed) return Promise.reject(new Gone(this.documentId));
    return new Promise((resolve, reject) => {
      const id = ++this.lastCall;
      this.waiting.set(id, { resolve, reject });
      this.port.postMessage({ id, method, args } satisfies Call);
    });
  }

  /** Calls, and asks for no answer. */
  tell(method: 'begin' | 'finish' | 'rest' | 'unveil'): void {
    if (!this.closed) this.port.postMessage({ method, args: [] } satisfies Call);
  }

  close(): void {
    this.closed = true;
    this.port.disconnect();
    for (const { reject } of this.waiting.values()) reject(new Gone(this.documentId));
    this.waiting.clear();
  }
}
