// Shows the probe the listeners that a page added before the probe was there.
import { LISTENED } from '../shared/probe-channel.ts';
import type { Debugger } from './debugger.ts';

/** Each costs a command, and a listener is only one kind of evidence for a control. */
const MAX_NODES = 2000;
const objectGroup = 'jev-listeners';

/** Runs in the page. The probe sees each listener as it is added. */
function addAndRemove(types: string[][], ...targets: EventTarget[]): void {
  const listener = () => {};
  targets.forEach((target, index) => {
    for (const type of types[index] ?? []) {
      target.addEventListener(type, listener);
      target.removeEventListener(type, listener);
    }
  });
}

export async function replayListeners(cdp: Debugger, session: string): Promise<void> {
  const listenersOf = async (expression: string) => {
    const { objectId = '' } = (await cdp.send('Runtime.evaluate', { expression, objectGroup }, session)).result;
    const { listeners } = await cdp.send(
      'DOMDebugger.getEventListeners',
      { objectId, depth: -1, pierce: true },
      session,
    );
    return { objectId, listeners: listeners.filter(({ type }) => LISTENED.includes(type)) };
  };
  const [ofWindow, ofNodes] = await Promise.all([listenersOf('window'), listenersOf('document')]);
  const byNode = [...Map.groupBy(ofNodes.listeners, ({ backendNodeId }) => backendNodeId)].slice(0, MAX_NODES);
  const resolved = await Promise.allSettled(
    byNode.map(async ([backendNodeId, listeners]) => {
      const { object } = await cdp.send('DOM.resolveNode', { backendNodeId, objectGroup }, session);
      return { objectId: object.objectId ?? '', listeners };
    }),
  );
  const targets = [ofWindow, ...resolved.flatMap((it) => (it.status === 'fulfilled' ? it.value : []))];

  // One call takes objects of one document only, and their ids differ in the last number alone.
  const byDocument = Map.groupBy(targets, ({ objectId }) => objectId.replace(/\d+$/, ''));
  const calls = [...byDocument.values()].map((group) => {
    const types = group.map(({ listeners }) => listeners.map(({ type }) => type));
    const objects = group.map(({ objectId }) => ({ objectId }));
    const call = {
      ...objects[0],
      functionDeclaration: addAndRemove.toString(),
      arguments: [{ value: types }, ...objects],
      silent: true,
    };
    return cdp.send('Runtime.callFunctionOn', call, session);
  });
  await Promise.allSettled([...calls, cdp.send('Runtime.releaseObjectGroup', { objectGroup }, session)]);
}
