// Keeps what a task's pages wrote to the console and asked of the network. It lives in memory only.
import type { ConsoleEntry, RequestDetail, Troubles } from '../../../../schemas/types.gen.ts';
import type { Tab } from '../tab.ts';
import type { Task } from '../task.ts';

const MAX_ENTRIES = 2000;
/** The characters of response bodies that one task keeps. */
const MAX_BODIES = 4_000_000;

export interface Exchange {
  detail: RequestDetail;
  tab: Tab;
  requestId: string;
  session: string;
  began: number;
}

export class Log {
  readonly since = Date.now();
  /** The history entry whose action came last. */
  step = 0;
  readonly console: ConsoleEntry[] = [];
  readonly exchanges: Exchange[] = [];
  readonly dropped = { console: 0, requests: 0 };
  private troubles = { errors: 0, failedRequests: 0 };
  private bodies = 0;

  say(level: string, text: string, source?: string): void {
    if (level === 'error' || level === 'uncaught') this.troubles.errors++;
    if (this.console.push({ step: this.step, level, text, source }) <= MAX_ENTRIES) return;
    this.console.shift();
    this.dropped.console++;
  }

  get nextId(): number {
    return this.dropped.requests + this.exchanges.length + 1;
  }

  add(exchange: Exchange): void {
    if (this.exchanges.push(exchange) <= MAX_ENTRIES) return;
    this.bodies -= this.exchanges.shift()?.detail.body?.length ?? 0;
    this.dropped.requests++;
  }

  fail({ detail }: Exchange): void {
    if (!detail.failed) this.troubles.failedRequests++;
    detail.failed = true;
  }

  /** Keeps a body, at the cost of the oldest ones. */
  keepBody(exchange: Exchange, body: string): void {
    exchange.detail.body = body;
    this.bodies += body.length;
    for (const { detail } of this.exchanges) {
      if (this.bodies <= MAX_BODIES) break;
      this.bodies -= detail.body?.length ?? 0;
      detail.body = undefined;
    }
  }

  /** Gives what has gone wrong since it was last asked. */
  takeTroubles(): Troubles {
    const { troubles } = this;
    this.troubles = { errors: 0, failedRequests: 0 };
    return troubles;
  }
}

const logs = new WeakMap<Task, Log>();

export function logOf(task: Task): Log {
  const log = logs.get(task) ?? new Log();
  logs.set(task, log);
  return log;
}
