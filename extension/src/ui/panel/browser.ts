// What the side panel reads from, and does in, its own browser.
import { useEffect, useState } from 'preact/hooks';
import { MARKS_PORT } from '../../shared/marks.ts';
import type { TaskRecord } from '../../worker/task.ts';
import type { Browser } from '../context.ts';

export function useStored<T>(area: 'session' | 'local', key: string): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    const storage = chrome.storage[area];
    const read = () => storage.get(key).then((stored) => setValue(stored[key] as T));
    const onChange = (changes: object) => void (key in changes && read());
    storage.onChanged.addListener(onChange);
    void read();
    return () => storage.onChanged.removeListener(onChange);
  }, [area, key]);
  return value;
}

/** The worker's record of which task has which tabs. */
export const useTaskTabs = (): TaskRecord[] => useStored<{ tasks: TaskRecord[] }>('session', 'state')?.tasks ?? [];

export type WebTab = chrome.tabs.Tab & { id: number; url: string };

/** The web pages that are open, those of this window first. */
export function useTabs(): WebTab[] {
  const [tabs, setTabs] = useState<WebTab[]>([]);
  useEffect(() => {
    const read = async () => {
      const [all, own] = await Promise.all([
        chrome.tabs.query({ url: ['http://*/*', 'https://*/*'] }),
        chrome.windows.getCurrent(),
      ]);
      const elsewhere = ({ windowId }: WebTab) => Number(windowId !== own.id);
      setTabs((all as WebTab[]).filter((tab) => tab.url && !tab.incognito).sort((a, b) => elsewhere(a) - elsewhere(b)));
    };
    const { onUpdated, onRemoved, onMoved, onAttached, onReplaced, onActivated } = chrome.tabs;
    const events = [onUpdated, onRemoved, onMoved, onAttached, onReplaced, onActivated];
    for (const event of events) event.addListener(read);
    void read();
    return () => {
      for (const event of events) event.removeListener(read);
    };
  }, []);
  return tabs;
}

async function bringToFront(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

export function browserWith(records: TaskRecord[]): Browser {
  return {
    tabOf(task) {
      const tabId = records.find(({ id }) => id === task)?.tabs.at(-1);
      return tabId === undefined ? undefined : () => bringToFront(tabId);
    },
    marker() {
      let port: chrome.runtime.Port | undefined = chrome.runtime.connect({ name: MARKS_PORT });
      port.onDisconnect.addListener(() => {
        port = undefined;
      });
      return { draw: (marks) => port?.postMessage(marks), close: () => port?.disconnect() };
    },
  };
}
