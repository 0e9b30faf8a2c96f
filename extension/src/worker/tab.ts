import type { Dialog } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { ignore, Signal, within } from '../shared/signal.ts';
import { Attachment } from './attachment.ts';
import { ChromeDebugger, type Debugger } from './debugger.ts';
import { Frame, Gone } from './frame.ts';
import type { Task } from './task.ts';

/** How long the debugger stays with a tab that no task is driving. */
const IDLE_MS = 5000;
const ATTACH_TRIES = 6;
const ATTACH_RETRY_MS = 50;
export const TOP = 0;

/** Raised whenever something about a tab, a popup or a download changes. */
export const changes = new Signal();

/** What outlives the worker. */
export interface TabRecord {
  id: number;
  /** JEV opened it, so JEV may reload and close it. */
  own: boolean;
  /** Its task was cut short before the start address loaded, so it is empty or shows an earlier task's page. */
  unstarted?: boolean;
  /** The sensitive texts typed into it. */
  typed: string[];
  dialog?: Dialog;
  /** When a task last stopped driving it. */
  restingSince?: number;
}

/** A tab that a task has, or has had. */
export class Tab {
  readonly cdp: Debugger;
  readonly attachment: Attachment;
  task?: Task;

  url = 'about:blank';
  documentId?: string;
  /** The network error that stands in place of the page. */
  error?: string;
  gone?: 'closed' | 'crashed';
  /** Another extension puts frames into its page, each of which detaches the debugger. */
  contested = false;
  /** It has not answered in time. */
  stuck = false;
  /** The navigations under way, by frame. */
  readonly navigating = new Map<number, { url: string; since: number; mayHaveEnded?: boolean }>();
  /** Counts the times that the top document has begun to navigate, or has arrived. */
  navigations = 0;
  /** Counts what the browser has told of the navigations of any frame. */
  frameEvents = 0;
  /** The scripts and style sheets that an action has asked for and that have not arrived. */
  readonly codeDue = new Set<string>();
  /** Where JEV last put the pointer. A press in the same place needs no move. */
  pointer?: string;
  /** The size that a viewport step gave it. */
  viewport?: { width: number; height: number };

  private readonly opening = new Map<string, Promise<Frame>>();
  private readonly opened = new Set<Frame>();
  private idleTimer?: number;

  constructor(readonly record: TabRecord) {
    this.cdp = new ChromeDebugger(record.id);
    this.attachment = new Attachment(this.cdp);
  }

  get id(): number {
    return this.record.id;
  }

  /** Any task may take it. */
  get free(): boolean {
    return !this.task || (this.task.ended && !this.task.run);
  }

  get frames(): Frame[] {
    for (const frame of this.opened) {
      if (!frame.closed) continue;
      this.opened.delete(frame);
      this.opening.delete(frame.documentId);
    }
    return [...this.opened];
  }

  /** Learns what the tab shows, where no event has told. */
  async refresh(): Promise<void> {
    const seen = this.navigations;
    const top = await chrome.webNavigation.getFrame({ tabId: this.id, frameId: TOP }).catch(ignore);
    if (!top || seen !== this.navigations) return;
    this.url = top.url;
    this.documentId = top.documentId;
  }

  /** Gives a document with its content script running. */
  frame(documentId: string): Promise<Frame> {
    void this.frames;
    let opening = this.opening.get(documentId);
    if (!opening) {
      opening = this.open(documentId);
      this.opening.set(documentId, opening);
      opening.catch(() => this.opening.delete(documentId));
    }
    return opening;
  }

  private async open(documentId: string): Promise<Frame> {
    const { task } = this;
    if (!task) throw new Gone();
    const frame = await Frame.open(this.id, documentId, () => this.task?.keyPressed());
    Object.assign(frame, await frame.call('hello', task.id, task.nextPrefix()));
    this.opened.add(frame);
    return frame;
  }

  closeFrames(): void {
    for (const frame of this.frames) frame.close();
  }

  /** Makes sure that the debugger is attached. */
  async attach(): Promise<void> {
    clearTimeout(this.idleTimer);
    if (this.attachment.active) return this.attachment.ensure(true);
    for (let tries = 1; ; tries++) {
      if (this.contested) await this.clearForeignFrames();
      try {
        await this.attachment.ensure(this.url.startsWith('http'));
        if (this.viewport) await this.resize(this.viewport);
        return;
      } catch (error) {
        if (this.gone) throw new Gone();
        if (tries === ATTACH_TRIES)
          throw new Fault('unsupported', `Chrome does not let JEV drive this tab: ${(error as Error).message}`);
        if (tries > 1) await changes.until(() => false, ATTACH_RETRY_MS * tries);
        this.contested = true;
      }
    }
  }

  /** Ends once the page has had a turn, and the debugger has told all that came before. */
  async ping(): Promise<true> {
    await this.cdp.send('Runtime.evaluate', { expression: '0' }).catch(ignore);
    return true;
  }

  async resize(viewport: { width: number; height: number }): Promise<void> {
    this.viewport = viewport;
    await this.cdp.send('Emulation.setDeviceMetricsOverride', { ...viewport, deviceScaleFactor: 0, mobile: false });
  }

  private async clearForeignFrames(): Promise<void> {
    if (!this.task?.allows(this.url)) return;
    const all = (await chrome.webNavigation.getAllFrames({ tabId: this.id })) ?? [];
    const cleared = all.map(async ({ documentId }) => (await this.frame(documentId)).call('keepForeignFramesOut'));
    await within(1000, Promise.allSettled(cleared));
  }

  /** Lets the debugger leave after an idle time. It stays with an open dialog, which only it can still answer. */
  rest(ms = IDLE_MS): void {
    clearTimeout(this.idleTimer);
    this.pointer = undefined;
    for (const frame of this.frames) frame.tell('rest');
    this.idleTimer = setTimeout(() => {
      if (this.record.dialog && ms) this.rest();
      else void this.attachment.leave();
    }, ms);
  }

  dispose(): void {
    clearTimeout(this.idleTimer);
    this.closeFrames();
    this.cdp.dispose();
  }
}
