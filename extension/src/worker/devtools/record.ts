// Fills a task's log from its tabs' debugger events.
import type { Protocol } from 'devtools-protocol';
import { ignore } from '../../shared/signal.ts';
import { ROOT } from '../debugger.ts';
import type { Tab } from '../tab.ts';
import { type Exchange, type Log, logOf } from './log.ts';

const MAX_TEXT = 2000;
const MAX_OPEN = 1000;
const MAX_BODY = 500_000;
const LEVELS: Record<string, string> = {
  debug: 'debug',
  info: 'info',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};

function show({ type, value, description, preview }: Protocol.Runtime.RemoteObject): string {
  if (!preview || (preview.subtype && preview.subtype !== 'array'))
    return description ?? String(type === 'undefined' ? type : value);
  const list = preview.subtype === 'array';
  const parts = preview.properties.map(({ name, type, value }) => {
    const shown = type === 'string' ? JSON.stringify(value) : value;
    return list ? shown : `${JSON.stringify(name)}: ${shown}`;
  });
  if (preview.overflow) parts.push('…');
  return list ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}

/** Fills in the format of console.log, whose %c takes a style that is not shown. */
function format([first = '', ...rest]: string[]): string {
  const filled = first.replace(/%[sdifoOc]/g, (mark) => (mark === '%c' ? rest.shift() && '' : rest.shift()) ?? mark);
  return [filled, ...rest].join(' ').slice(0, MAX_TEXT);
}

const place = (url?: string, line = 0) => (url ? `${url.slice(0, MAX_TEXT)}:${line + 1}` : undefined);

/** Gives the log that the tab's page may write to now, which is none for a page outside the scope. */
type Listening = () => Log | undefined;

function recordConsole({ cdp }: Tab, listening: Listening): void {
  // Each attachment replays the page's messages.
  const heard = new Map<string, number>();
  let replayed = new Map<string, number>();
  const isNew = (log: Log, timestamp: number, session: string) => {
    heard.set(session, Math.max(timestamp, heard.get(session) ?? 0));
    return timestamp >= log.since && timestamp > (replayed.get(session) ?? 0);
  };
  cdp.on('Runtime.executionContextCreated', () => {
    replayed = new Map(heard);
  });
  cdp.on('Runtime.consoleAPICalled', ({ type, args, timestamp, stackTrace }, session) => {
    const log = listening();
    const [call] = stackTrace?.callFrames ?? [];
    if (log && isNew(log, timestamp, session))
      log.say(LEVELS[type] ?? 'log', format(args.map(show)), place(call?.url, call?.lineNumber));
  });
  cdp.on(
    'Runtime.exceptionThrown',
    ({ exceptionDetails: { text, exception, url, lineNumber }, timestamp }, session) => {
      const log = listening();
      if (log && isNew(log, timestamp, session))
        log.say('uncaught', `${text} ${exception ? show(exception) : ''}`.slice(0, MAX_TEXT), place(url, lineNumber));
    },
  );
}

export async function readBody(log: Log, exchange: Exchange): Promise<void> {
  const { tab, requestId, session, detail } = exchange;
  const { body, base64Encoded } = await tab.cdp.send('Network.getResponseBody', { requestId }, session);
  if (base64Encoded) detail.note = 'the body is not text';
  else log.keepBody(exchange, body.slice(0, MAX_BODY));
  if (!base64Encoded && body.length > MAX_BODY)
    detail.note = `only the first ${MAX_BODY} characters of the body are kept`;
}

function recordNetwork(tab: Tab, listening: Listening): void {
  const { cdp } = tab;
  const open = new Map<string, [Log, Exchange]>();
  const answered = (requestId: string, { status, headers }: Protocol.Network.Response) => {
    const [log, exchange] = open.get(requestId) ?? [];
    if (!log || !exchange) return;
    Object.assign(exchange.detail, { status, responseHeaders: headers });
    if (status >= 400) log.fail(exchange);
  };
  const ended = (requestId: string, timestamp: number) => {
    const found = open.get(requestId);
    open.delete(requestId);
    if (found) found[1].detail.ms = Math.round((timestamp - found[1].began) * 1e4) / 10;
    return found ?? [];
  };

  cdp.on(
    'Network.requestWillBeSent',
    ({ requestId, request, type = 'Other', timestamp, redirectResponse }, session) => {
      if (redirectResponse) {
        answered(requestId, redirectResponse);
        ended(requestId, timestamp);
      }
      const { task } = tab;
      const log = type === 'Document' ? task?.allows(request.url) && logOf(task) : listening();
      // The browser asks for the icon by itself, and most development pages have none.
      if (!log || !request.url.startsWith('http') || (type === 'Other' && request.url.endsWith('/favicon.ico'))) return;
      const { method, url, headers: requestHeaders, postData: requestBody } = request;
      const entry = { id: log.nextId, step: log.step, method, url: url.slice(0, MAX_TEXT), type: type.toLowerCase() };
      const exchange = { detail: { ...entry, requestHeaders, requestBody }, tab, requestId, session, began: timestamp };
      log.add(exchange);
      open.set(requestId, [log, exchange]);
      // A request that a navigation cuts off may never be reported as ended.
      if (open.size > MAX_OPEN) open.delete(open.keys().next().value ?? '');
    },
  );
  cdp.on('Network.responseReceived', ({ requestId, response }) => answered(requestId, response));
  cdp.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength }) => {
    const [log, exchange] = ended(requestId, timestamp);
    if (!log || !exchange) return;
    const { detail } = exchange;
    detail.bytes = Math.round(encodedDataLength);
    // The browser drops bodies with the page or the debugger, so those that are asked for most are taken now.
    if (detail.failed || detail.type === 'fetch' || detail.type === 'xhr') readBody(log, exchange).catch(ignore);
  });
  cdp.on('Network.loadingFailed', ({ requestId, timestamp, errorText, canceled }) => {
    const [log, exchange] = ended(requestId, timestamp);
    if (!log || !exchange) return;
    exchange.detail.failure = errorText;
    if (!canceled) log.fail(exchange);
  });
}

export function recordTab(tab: Tab): void {
  // The debugger tells of a new page in order with that page's events, which the tab's own address does not.
  let shown: { task: unknown; url: string } | undefined;
  tab.cdp.on('Page.frameNavigated', ({ frame }, session) => {
    if (session === ROOT && !frame.parentId) shown = { task: tab.task, url: frame.url };
  });
  tab.attachment.onSession.add(async (session) => {
    if (session === ROOT) shown = undefined;
  });
  const listening = () => {
    const { task } = tab;
    const url = shown && shown.task === task ? shown.url : task?.run?.replacingPage ? '' : tab.url;
    return task?.allows(url) ? logOf(task) : undefined;
  };
  recordConsole(tab, listening);
  recordNetwork(tab, listening);
}
