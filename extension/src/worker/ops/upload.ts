import type { Action } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import { giveFile } from '../../shared/give-file.ts';
import type { Run } from '../run.ts';
import { changes } from '../tab.ts';
import { click } from './pointer.ts';

/** From the page's asking for a file to the debugger's telling of it. */
const CHOOSER_MS = 300;

/** Gives the file to the target's input, else to the chooser that a click opens, else drops it on the target. */
export async function upload(run: Run, { ref = '', file }: Action): Promise<void> {
  if (!file) throw new Fault('unsupported', 'upload needs a file');
  const frame = run.frameOf(ref);
  if (await run.call(frame, 'findFileInput', ref)) return run.apply(frame, 'attachFile', file);

  const { cdp } = run.task.tab;
  let chooser: { backendNodeId?: number; session: string } | undefined;
  const unsubscribe = cdp.on('Page.fileChooserOpened', ({ backendNodeId }, session) => {
    chooser = { backendNodeId, session };
    changes.raise();
  });
  try {
    await click(run, { ref });
    if (!chooser) await run.call(frame, 'quiet');
    await run.until(() => chooser !== undefined, CHOOSER_MS);
  } finally {
    unsubscribe();
  }
  if (!chooser?.backendNodeId) return run.apply(frame, 'dropFile', run.rebound ?? ref, file);

  // The input may be in no document, where only the debugger can reach it.
  const { backendNodeId, session } = chooser;
  const { object } = await run.wait(() => cdp.send('DOM.resolveNode', { backendNodeId }, session));
  const call = { objectId: object.objectId, functionDeclaration: giveFile.toString(), arguments: [{ value: file }] };
  const { exceptionDetails } = await run.send(() => cdp.send('Runtime.callFunctionOn', call, session));
  if (exceptionDetails) throw new Fault('value_rejected', 'the page did not take the file', ref);
}
