// Hosts the collector.
import { createCollector } from '../../../collector-js/src/index.ts';
import { Fault } from '../shared/fault.ts';
import { noteRecords } from './activity.ts';
import { descendants, shadowRootOf } from './dom.ts';
import { addedListenersOf as listenersOf } from './probe.ts';

const MAX_QUOTED = 80;
const MAX_SEARCHED = 500;

let hosted: { task: string; prefix: string; collector: ReturnType<typeof createCollector> } | undefined;

/** Serves a task, and gives the prefix of its refs here: the offered one, unless the task has been here before. */
export function serve(task: string, refPrefix: string): string {
  if (hosted?.task !== task) {
    hosted?.collector.dispose();
    hosted = { task, prefix: refPrefix, collector: createCollector({ refPrefix, shadowRootOf, listenersOf }) };
    hosted.collector.onMutation(noteRecords);
  }
  return hosted.prefix;
}

export function collector(): ReturnType<typeof createCollector> {
  if (!hosted) throw new Fault('stale', 'the page has not been read yet');
  return hosted.collector;
}

/** Gives the element of a ref, or its one equivalent. */
export function resolve(ref: string): { element: Element; ref: string } {
  const found = collector().resolve(ref);
  if (!found) throw new Fault('stale', 'the target has gone from the page or changed', ref);
  return found;
}

export function records(options: { scope?: string; ref?: string; limit?: number }) {
  try {
    return collector().records(options);
  } catch (error) {
    if (!(error instanceof DOMException) || error.name !== 'SyntaxError') throw error;
    throw new Fault('bad_scope', `the scope ${JSON.stringify(options.scope)} is not a CSS selector`);
  }
}

/** Quotes page text in a message. It cuts between words, since half of a secret would no longer be masked. */
export function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED + 1).replace(/\s*\S*$/, '')}…` : text);
}

/** Gives an element's own node in the last read. */
export const nodeOf = (element: Element) => collector().node(collector().refOf(element) ?? '');

/** Names an element in a message, by words that a person can see in it. */
export function label(element: Element): string {
  const nameIn = (it: Element) => nodeOf(it)?.name;
  const name = nameIn(element) || descendants(element).take(MAX_SEARCHED).map(nameIn).find(Boolean);
  return name ? quote(name) : `a <${element.localName}> element`;
}
