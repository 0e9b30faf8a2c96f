import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ServiceStatus } from '../../../schemas/types.gen.ts';
import type { Marks } from '../shared/marks.ts';
import type { Service } from '../shared/service.ts';

/** What the side panel can do in its browser, and the dashboard cannot. */
export interface Browser {
  /** Gives the way to bring a task's tab to the front, if the tab is in this browser. */
  tabOf(task: string): (() => Promise<void>) | undefined;
  /** Opens a channel for highlights, which last until it is closed. */
  marker(): { draw(marks: Marks): void; close(): void };
}

export interface Host {
  service: Service;
  status: ServiceStatus;
  browser?: Browser;
}

export const HostContext = createContext<Host | undefined>(undefined);

export function useHost(): Host {
  const host = useContext(HostContext);
  if (!host) throw new Error('a task is shown outside HostContext');
  return host;
}
