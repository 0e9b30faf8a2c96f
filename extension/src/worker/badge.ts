// Counts on the toolbar button the tasks that need the user, whether or not the side panel is open.
import { attentionText, CURRENT_TASKS, needsUser } from '../shared/attention.ts';
import { Service } from '../shared/service.ts';
import type { LinkState } from './link.ts';

/** Chrome stops a worker whose request has had no answer for 30 seconds. */
const WAIT_MS = 25_000;
const GAP_MS = 1000;

let shown: number | undefined;

function show(count: number): void {
  if (count === shown) return;
  shown = count;
  void chrome.action.setBadgeText({ text: count ? String(count) : '' });
  void chrome.action.setTitle({ title: count ? `JEV Browser: ${attentionText(count)}` : '' });
}

export function keepBadge(): void {
  let following: AbortController | undefined;
  void chrome.action.setBadgeBackgroundColor({ color: '#f5b83d' });
  chrome.storage.session.onChanged.addListener(({ link }) => {
    if (!link) return;
    const { endpoint, token } = (link.newValue ?? {}) as LinkState;
    following?.abort();
    if (!endpoint || !token) return show(0);
    following = new AbortController();
    void new Service(endpoint, token).follow({
      request: { ...CURRENT_TASKS, waitMs: WAIT_MS },
      gapMs: GAP_MS,
      signal: following.signal,
      onStatus: ({ tasks }) => show(tasks.filter(needsUser).length),
      onError: () => show(0),
    });
  });
}
