// Passes the side panel's marks on to the documents of a task's tab.
import { MARKS_PORT, type Marks } from '../shared/marks.ts';
import { ignore } from '../shared/signal.ts';
import { tasks } from './registry.ts';

function draw(marks: Marks): void {
  for (const frame of tasks.get(marks.task)?.tabs.at(-1)?.frames ?? []) frame.call('highlight', marks).catch(ignore);
}

export function serveHighlights(): void {
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== MARKS_PORT || port.sender?.origin !== location.origin) return;
    let task = '';
    port.onMessage.addListener((marks: Marks) => {
      task = marks.task;
      draw(marks);
    });
    port.onDisconnect.addListener(() => draw({ task, refs: [] }));
  });
}
