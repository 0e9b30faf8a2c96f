import type { Event } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { Downloads } from './downloads.ts';
import { isDashboard } from './link.ts';
import type { Run } from './run.ts';
import type { Tab } from './tab.ts';

/** A key event can be reported this long after JEV sent it. */
const OWN_KEY_MS = 300;
/** The record claims prefixes ahead, so that few new documents change it. */
const PREFIXES_AT_ONCE = 8;

export interface TaskRecord {
  id: string;
  tabs: number[];
  documents: number;
  ended: boolean;
}

/** What a task needs of the worker around it. */
export interface Surroundings {
  save(): Promise<void>;
  emit(event: Event): void;
}

/** A task's tabs, and what has happened in them since its last reply. */
export class Task {
  /** Its first tab, then its popups. The last one is the one that it works in. */
  tabs: Tab[] = [];
  readonly downloads = new Downloads();
  alerts: string[] = [];
  run?: Run;
  /** False while it waits for its caller, when the user is free to use the tab. */
  driving = false;
  ended = false;
  /** Why the user ended its input. It holds until the task is opened again. */
  stopped?: string;
  /** How many popups have been asked for and have not appeared yet. */
  popupsDue = 0;
  ownKeysUntil = 0;
  private scope = /^/;

  constructor(
    readonly id: string,
    private readonly around: Surroundings,
    private documents = 0,
  ) {}

  get record(): TaskRecord {
    const documents = Math.ceil(this.documents / PREFIXES_AT_ONCE) * PREFIXES_AT_ONCE;
    return { id: this.id, tabs: this.tabs.map(({ id }) => id), documents, ended: this.ended };
  }

  get tab(): Tab {
    const tab = this.tabs.at(-1);
    if (!tab) throw new Fault('tab_gone', "the task's tab was closed");
    if (tab.gone) throw new Fault('tab_gone', `the task's tab has ${tab.gone}`);
    return tab;
  }

  get blockedTab(): Tab | undefined {
    return this.tabs.find((tab) => tab.record.dialog);
  }

  setScope(pattern = '^'): void {
    if (pattern !== this.scope.source) this.scope = new RegExp(pattern);
  }

  allows(url: string): boolean {
    const origin = URL.canParse(url) ? new URL(url).origin : '';
    return /^https?:/.test(origin) && this.scope.test(origin) && !isDashboard(origin);
  }

  /** Gives a, b, … z, aa, ab, …: each document of the task starts its refs with another. */
  nextPrefix(): string {
    let prefix = '';
    for (let n = ++this.documents; n > 0; n = Math.floor((n - 1) / 26))
      prefix = String.fromCharCode(97 + ((n - 1) % 26)) + prefix;
    void this.around.save();
    return prefix;
  }

  notify(event: Omit<Event, 'task'>): void {
    this.around.emit({ task: this.id, ...event });
  }

  stop(why: string): void {
    if (!this.driving || this.stopped) return;
    this.stopped = why;
    this.run?.interrupt(new Fault('stopped', why));
    this.notify({ stopped: why });
  }

  /** Marks the time in which key events are JEV's own. */
  async pressing<T>(keys: Promise<T>): Promise<T> {
    this.ownKeysUntil = Number.POSITIVE_INFINITY;
    return keys.finally(() => {
      this.ownKeysUntil = performance.now() + OWN_KEY_MS;
    });
  }

  keyPressed(): void {
    if (performance.now() > this.ownKeysUntil) this.stop('the user typed in the tab');
  }
}
