// Runs in the page's own world, in a task's tabs only, to tell what the content script cannot see from its world.
import { reportListeners } from './probe/listeners.ts';
import { reportWork } from './probe/work.ts';
import { hear, tell } from './probe/wrap.ts';
import { HELLO, REINSTALL, SESSION } from './shared/probe-channel.ts';

/** Bound by the worker, around this bundle. */
declare const DEBUGGER_SESSION: string;

let session = DEBUGGER_SESSION;
const isFirst = tell(REINSTALL, session);
if (isFirst) {
  reportListeners();
  reportWork();
  hear(HELLO, () => tell(SESSION, session));
  hear(REINSTALL, (event) => {
    event.preventDefault();
    session = event.detail;
  });
}
// A content script that came first answers with HELLO.
tell(SESSION, session);
