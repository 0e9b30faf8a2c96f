// The service worker. Chrome wakes it only for listeners that are added as it starts.
import { Fault, failureOf } from './shared/fault.ts';
import { ignore } from './shared/signal.ts';
import { keepBadge } from './worker/badge.ts';
import { answer, standDown } from './worker/commands.ts';
import { recordTab } from './worker/devtools/record.ts';
import { watchFront } from './worker/front.ts';
import { serveHighlights } from './worker/highlight.ts';
import { keepLinked, send } from './worker/link.ts';
import { hooks, restore, tasks } from './worker/registry.ts';
import { watchBrowser, watchTab } from './worker/watch.ts';

const DISCONNECTED = 'the user pressed Disconnect';

hooks.emit = (event) => send({ event });
hooks.onTab.push(recordTab, watchTab);
watchBrowser();
keepBadge();
serveHighlights();
void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
const ready = Promise.all([restore(), watchFront()]);

// Being woken is enough: a worker connects as it starts.
chrome.runtime.onStartup.addListener(ignore);
chrome.runtime.onMessage.addListener(ignore);
chrome.alarms.onAlarm.addListener(ignore);
void chrome.alarms.create('wake', { periodInMinutes: 0.5 });

void keepLinked({
  answer: (command) => ready.then(() => answer(command)).catch((error) => ({ failure: failureOf(error) })),
  async disconnecting() {
    for (const task of tasks.values()) task.stop(DISCONNECTED);
    await standDown(new Fault('stopped', DISCONNECTED), 0);
  },
  closed: () => standDown(new Fault('disconnected', 'the connection to the service broke')),
});
