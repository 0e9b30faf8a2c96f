import type { Action } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import type { Run } from '../run.ts';

const SCRIPT_MS = 30_000;
const MAX_RESULT = 4_000_000;
/** Runs in the page, on a value that is an object or a promise. */
const TO_JSON = `async function () {
  const value = await this;
  return value instanceof Element ? value.outerHTML : JSON.parse(JSON.stringify(value) ?? 'null');
}`;

/** Runs a script in the top document's own world, and gives the value of its last expression as JSON. */
export async function evaluate(run: Run, script: string, origin: string): Promise<string> {
  const { cdp } = run.task.tab;
  // The tab can leave the scope between its check and the script's start.
  const guard = `if (location.origin !== ${JSON.stringify(origin)}) throw 'the tab has moved to another site';`;
  const { result, exceptionDetails } = await run.send(async () => {
    const call = { expression: `${guard}\n${script}`, replMode: true, timeout: SCRIPT_MS };
    const first = await cdp.send('Runtime.evaluate', call);
    const { objectId } = first.result;
    if (!objectId || first.exceptionDetails) return first;
    const conversion = { objectId, functionDeclaration: TO_JSON, awaitPromise: true, returnByValue: true };
    return cdp.send('Runtime.callFunctionOn', conversion);
  }, SCRIPT_MS + 1000);
  if (exceptionDetails) {
    const { exception, text } = exceptionDetails;
    const cause = String(exception?.description ?? exception?.value ?? text).split('\n')[0];
    throw new Fault('unsupported', `the script failed: ${cause}`);
  }
  const json = JSON.stringify(result.unserializableValue ?? result.value ?? null);
  if (json.length > MAX_RESULT) throw new Fault('unsupported', `the script gave more than ${MAX_RESULT} characters`);
  return json;
}

export async function runTool(run: Run, { text = '' }: Action): Promise<void> {
  run.result = await evaluate(run, text, new URL(run.task.tab.url).origin);
}
