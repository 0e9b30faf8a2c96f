// Ties the browser's downloads to the task that caused them. Chrome names no tab for a download, so its address does.
import type { Download } from '../../../schemas/types.gen.ts';

const MAX_ADDRESSES = 32;
/** A download can be announced by the browser before its page's debugger tells of it. */
const recent: chrome.downloads.DownloadItem[] = [];

export class Downloads {
  /** How many the page has begun that the browser has not listed yet. */
  due = 0;
  private addresses: string[] = [];
  private readonly claimed = new Map<number, 'running' | 'over'>();
  private since = Date.now();

  /** Notes an address that one of the task's tabs has asked for. */
  expect(url: string): void {
    this.addresses = [...this.addresses.slice(-MAX_ADDRESSES), url];
    for (const item of [...recent]) if (Date.parse(item.startTime) >= this.since) this.claim(item);
  }

  claim(item: chrome.downloads.DownloadItem): boolean {
    if (!this.addresses.some((url) => url === item.url || url === item.finalUrl)) return false;
    recent.splice(recent.indexOf(item), 1);
    this.claimed.set(item.id, item.state === 'in_progress' ? 'running' : 'over');
    return true;
  }

  ended(id: number): void {
    if (this.claimed.has(id)) this.claimed.set(id, 'over');
  }

  get listed(): boolean {
    return this.claimed.size >= this.due;
  }

  get running(): boolean {
    return [...this.claimed.values()].includes('running');
  }

  /** Gives the files that have arrived since the last call, and why any have not. */
  async take(): Promise<{ files: Download[]; errors: string[] }> {
    const over = [...this.claimed].filter(([, state]) => state === 'over').map(([id]) => id);
    for (const id of over) this.claimed.delete(id);
    this.due = 0;
    this.since = Date.now();
    const items = (await Promise.all(over.map((id) => chrome.downloads.search({ id })))).flat();
    return {
      files: items.filter(({ state }) => state === 'complete').map(({ filename }) => ({ path: filename })),
      errors: items.flatMap(({ error }) => error ?? []),
    };
  }
}

/** Offers a new download to each task's list. */
export function offer(item: chrome.downloads.DownloadItem, lists: Downloads[]): void {
  recent.push(item);
  if (!lists.some((list) => list.claim(item)) && recent.length > MAX_ADDRESSES) recent.shift();
}

export function conclude(id: number, lists: Downloads[]): void {
  for (const item of recent) if (item.id === id) item.state = 'complete';
  for (const list of lists) list.ended(id);
}
