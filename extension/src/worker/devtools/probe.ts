// Answers the devtools commands.
import type { DevtoolsResult, Failure, Probe, Probed, RequestEntry, Script } from '../../../../schemas/types.gen.ts';
import { Fault, failureOf } from '../../shared/fault.ts';
import { ignore } from '../../shared/signal.ts';
import { topFrame } from '../observe.ts';
import { evaluate } from '../ops/script.ts';
import type { Run } from '../run.ts';
import { type Exchange, logOf } from './log.ts';
import { readBody } from './record.ts';
import { screenshot } from './screenshot.ts';

function entryOf({ detail }: Exchange): RequestEntry {
  const { id, step, method, url, type, status, failure, ms, bytes, failed } = detail;
  return { id, step, method, url, type, status, failure, ms, bytes, failed };
}

async function request(run: Run, id: number): Promise<DevtoolsResult> {
  const log = logOf(run.task);
  const exchange = log.exchanges.find(({ detail }) => detail.id === id);
  if (!exchange) throw new Fault('unsupported', `there is no request ${id}: network lists the ids`);
  const { detail } = exchange;
  if (detail.body === undefined && !detail.note) await run.wait(() => readBody(log, exchange).catch(ignore));
  const missing = detail.body === undefined ? 'the browser has no body for it, or no longer' : undefined;
  return { request: { ...detail, note: detail.note ?? missing } };
}

async function runScript(run: Run, { source, origin }: Script): Promise<DevtoolsResult> {
  if (!(await topFrame(run, run.task.tab))) throw new Fault('out_of_scope', "the tab is outside the task's scope");
  return { value: await evaluate(run, source, origin) };
}

async function carryOut(run: Run, command: Probe): Promise<DevtoolsResult> {
  if (command.script) return runScript(run, command.script);
  if (command.request) return request(run, command.request);
  const { console, exchanges, dropped } = logOf(run.task);
  if (command.list === 'console') return { console, dropped: dropped.console };
  return { requests: exchanges.map(entryOf), dropped: dropped.requests };
}

export async function probe(run: Run, command: Probe): Promise<Probed> {
  const { tab } = run.task;
  await run.wait(() => tab.attach());
  if (command.screenshot) return { result: await screenshot(run, command.screenshot) };
  let failure: Failure | undefined;
  const result = await carryOut(run, command).catch((error): DevtoolsResult => {
    if (!(error instanceof Fault) || error.code !== 'unsupported') throw error;
    failure = failureOf(error);
    return {};
  });
  const urls = [...new Set([tab.url, result.request?.url ?? tab.url])].filter((url) => url.startsWith('http'));
  const { cookies } = await run.wait(() => tab.cdp.send('Network.getCookies', { urls }));
  return { result, failure, cookies: cookies.map(({ value }) => value) };
}
