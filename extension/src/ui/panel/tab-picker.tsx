import { useState } from 'preact/hooks';
import type { TaskRecord } from '../../worker/task.ts';
import { useHost } from '../context.ts';
import { Button } from '../parts.tsx';
import { hostOf } from '../words.ts';
import { useStored, useTabs, type WebTab } from './browser.ts';

const LISTED = 6;

/** Chrome's own copy of the icon, so that listing a tab asks nothing of its site. */
const iconOf = (url: string) => `/_favicon/?size=32&pageUrl=${encodeURIComponent(url)}`;

/** Picks the tab that the next task takes. The worker clears the pick once a task has it. */
export function TabPicker({ records }: { records: TaskRecord[] }) {
  const { service } = useHost();
  const tabs = useTabs().filter(({ url }) => new URL(url).origin !== service.endpoint);
  const pickedId = useStored<number>('session', 'pickedTab');
  const [all, setAll] = useState(false);
  const isPicked = ({ id }: WebTab) => id === pickedId;
  const isBusy = ({ id }: WebTab) => records.some((task) => !task.ended && task.tabs.includes(id));
  const listed = tabs.filter((tab, index) => all || index < LISTED || tab.active || isPicked(tab));
  return (
    <fieldset class="stack tight">
      <legend>
        <h2 class="eyebrow">Tab for the next task</h2>
      </legend>
      <div class="card rows">
        <label class="tab">
          <input
            type="radio"
            name="tab"
            checked={!tabs.some(isPicked)}
            onChange={() => chrome.storage.session.remove('pickedTab')}
          />
          <img src="icons/32.png" alt="" width="16" height="16" />
          <span>
            <span>Let JEV choose</span>
            <small>By the task’s address</small>
          </span>
        </label>
        {listed.map((tab) => (
          <label key={tab.id} class="tab">
            <input
              type="radio"
              name="tab"
              checked={isPicked(tab)}
              disabled={isBusy(tab)}
              onChange={() => chrome.storage.session.set({ pickedTab: tab.id })}
            />
            <img src={iconOf(tab.url)} alt="" width="16" height="16" />
            <span>
              <bdi>{tab.title || tab.url}</bdi>
              <small>
                {isBusy(tab) && 'In use by a task · '}
                {hostOf(tab.url)}
              </small>
            </span>
          </label>
        ))}
      </div>
      {listed.length < tabs.length && (
        <Button look="plain" onClick={() => setAll(true)}>
          Show all {tabs.length} tabs
        </Button>
      )}
    </fieldset>
  );
}
