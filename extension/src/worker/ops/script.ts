import type { Action } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import type { Run } from '../run.ts';

const SCRIPT_MS = 30_000;
const MAX_RESULT = 4_000_000;

/** Runs a script in the top document's own world, and gives the value of its last expression as JSON. */
export async function evaluate(run: Run, script: string): Promise<string> {
  const { tab } = run.task;
  // The tab can leave the scope between its check and the script's start.
  const guard = `if (location.origin !== ${JSON.stringify(new URL(tab.url).origin)}) throw 'the tab has moved to another site';`;
  const call = { expression: `${guard}\n${script}`, awaitPromise: true, returnByValue: true, timeout: SCRIPT_MS };
  const { result, exceptionDetails } = await run.send(() => tab.cdp.send('Runtime.evaluate', call), SCRIPT_MS + 1000);
  if (exceptionDetails) {
    const { exception, text } = exceptionDetails;
    const cause = String(exception?.description ?? exception?.value ?? text).split('\n')[0];
    throw new Fault('unsupported', `the script failed: ${cause}`);
  }
  const json = JSON.stringify(result.value ?? null);
  if (json.length > MAX_RESULT) throw new Fault('unsupported', `the script gave more than ${MAX_RESULT} characters`);
  return json;
}

export async function runTool(run: Run, { text = '' }: Action): Promise<void> {
  run.result = await evaluate(run, text);
}
