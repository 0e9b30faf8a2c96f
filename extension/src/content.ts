// The content script. The worker injects it into the documents of a task's tabs, and into no others.
import { noteWork, watchDocument } from './page/activity.ts';
import { type Answer, api, type Call, rest, worker } from './page/api.ts';
import { hearFrames } from './page/frames.ts';
import { expectsKeys } from './page/guard.ts';
import { connectProbe } from './page/probe.ts';
import { failureOf } from './shared/fault.ts';
import { ignore } from './shared/signal.ts';

declare global {
  /** False in a copy that a reload of the extension has cut off. */
  var isServing: (() => boolean) | undefined;
}

function serve(port: chrome.runtime.Port): void {
  const closed = new AbortController();
  const send = (answer: Answer) => closed.signal.aborted || port.postMessage(answer);
  worker.tell = send;
  port.onMessage.addListener(async ({ id, method, args }: Call) => {
    try {
      // JSON has turned the arguments that were left out into null.
      const value = await (api[method] as (...args: unknown[]) => unknown)(...args.map((arg) => arg ?? undefined));
      if (id) send({ id, value });
    } catch (error) {
      if (id) send({ id, failure: failureOf(error) });
    }
  });
  const onKey = ({ isTrusted, key, ctrlKey, metaKey, altKey }: KeyboardEvent) => {
    const types = (key.length === 1 || /^(Backspace|Delete|Enter)$/.test(key)) && !ctrlKey && !metaKey && !altKey;
    if (isTrusted && types && !expectsKeys()) send({ keyPressed: true });
  };
  addEventListener('keydown', onKey, { capture: true, signal: closed.signal });
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    closed.abort();
    rest();
    // If it is the worker that has stopped, a message starts it again.
    if (globalThis.isServing?.()) chrome.runtime.sendMessage('wake').catch(ignore);
  });
}

if (!globalThis.isServing?.()) {
  const { runtime } = chrome;
  globalThis.isServing = () => runtime.id !== undefined;
  connectProbe(noteWork);
  watchDocument();
  hearFrames();
  runtime.onConnect.addListener(serve);
}
