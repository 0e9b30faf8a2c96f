import type { Command, Outcome } from '../../../schemas/types.gen.ts';
import type { PageApi, Read, ReadOptions } from '../page/api.ts';
import { Fault } from '../shared/fault.ts';
import { within } from '../shared/signal.ts';
import { type Frame, Gone } from './frame.ts';
import { front } from './front.ts';
import { changes } from './tab.ts';
import type { Task } from './task.ts';

/** Longer than any wait inside the page, so a page that passes it is stuck in a script. */
const ANSWER_MS = 12_000;
/** Input that is already on its way gets this long after a halt, so that its outcome is known. */
const GRACE_MS = 1000;

/** A dialog has opened, and the page answers nothing until it closes. */
export class DialogOpened extends Error {}

/** One command in flight. Everything that it waits for goes through it, so that it can be cut short. */
export class Run {
  readonly front = front();
  readonly started = performance.now();
  outcome: Outcome = 'not_executed';
  changed = false;
  rebound?: string;
  /** What a page tool gave, as JSON. */
  result?: string;
  /** The document that got the input. */
  acted?: Frame;
  /** It is loading its start address over what an ended task left. */
  replacingPage = false;
  /** A reading that came with the action's last check. */
  ahead?: { frame: Frame; read: Read };
  interruption?: Error;
  private readonly rejecters = new Set<(reason: Error) => void>();

  constructor(
    readonly task: Task,
    readonly command: Command,
  ) {}

  interrupt(reason: Error): void {
    if (this.interruption && !(this.interruption instanceof DialogOpened)) return;
    this.interruption = reason;
    for (const reject of this.rejecters) reject(reason);
    changes.raise();
  }

  /** Waits for the page or the browser. The work does not start once the run is interrupted. */
  async wait<T>(work: () => Promise<T>, graceMs = 0, ms = ANSWER_MS): Promise<T> {
    if (this.interruption) throw this.interruption;
    const { promise, resolve, reject } = Promise.withResolvers<[T]>();
    const cut = (reason: Error) =>
      graceMs && !(reason instanceof DialogOpened) ? setTimeout(reject, graceMs, reason) : reject(reason);
    this.rejecters.add(cut);
    work().then((value) => resolve([value]), reject);
    const answer = await within(ms, promise).finally(() => this.rejecters.delete(cut));
    if (answer) return answer[0];
    throw new Fault('unresponsive', 'the page does not answer: a script of its own is keeping it busy');
  }

  /** Tells whether a condition over tabs, popups or downloads came true in time. */
  async until(condition: () => boolean, ms: number): Promise<boolean> {
    const met = await changes.until(() => this.interruption !== undefined || condition(), ms);
    if (this.interruption) throw this.interruption;
    return met;
  }

  call<M extends keyof PageApi>(
    frame: Frame,
    method: M,
    ...args: Parameters<PageApi[M]>
  ): Promise<Awaited<ReturnType<PageApi[M]>>> {
    return this.wait(() => frame.call(method, ...args));
  }

  /** Does something that the page can notice. Until that is acknowledged, nobody knows whether it did. */
  async send<T>(work: () => Promise<T>, ms?: number): Promise<T> {
    const before = this.outcome;
    try {
      const result = await this.wait(
        () => {
          if (before === 'not_executed') this.outcome = 'uncertain';
          return work();
        },
        GRACE_MS,
        ms,
      );
      this.outcome = 'executed';
      return result;
    } catch (error) {
      if (error instanceof DialogOpened && this.outcome === 'uncertain') this.outcome = 'executed';
      throw error;
    }
  }

  /** Has a document change itself. A refusal by the content script comes before any change. */
  async apply<M extends keyof PageApi>(
    frame: Frame,
    method: M,
    ...args: Parameters<PageApi[M]>
  ): Promise<Awaited<ReturnType<PageApi[M]>>> {
    const before = this.outcome;
    return this.send(() =>
      frame.call(method, ...args).catch((error) => {
        if (!(error instanceof Gone)) this.outcome = before;
        throw error;
      }),
    );
  }

  /** Gives the document that holds a ref. */
  frameOf(ref: string | undefined): Frame {
    if (!ref) throw new Fault('unsupported', `${this.command.act?.op} needs a target`);
    const prefix = /^[a-z]+/.exec(ref)?.[0];
    const frame = this.task.tab.frames.find((it) => it.prefix === prefix);
    if (!frame) throw new Gone();
    this.acted ??= frame;
    return frame;
  }

  /** Makes an action's last check. A top document is read in the same message, which saves a round trip. */
  async conclude<T extends { read?: Read }>(
    frame: Frame,
    last: boolean,
    check: (next?: ReadOptions) => Promise<T>,
  ): Promise<T> {
    const next = last && !frame.host ? { base: this.command.known?.[frame.id] ?? 0 } : undefined;
    const answer = await check(next);
    this.ahead = answer.read && { frame, read: answer.read };
    return answer;
  }

  bind(wanted: string, found: string): void {
    if (found !== wanted && wanted === this.command.act?.ref) this.rebound = found;
  }
}
