// Hosts the collector.
import { createCollector } from '../../../collector-js/src/index.ts';
import { Fault } from '../shared/fault.ts';
import { noteMutation } from './activity.ts';
import { shadowRootOf, textOf } from './dom.ts';
import { listenersOf } from './probe.ts';

const MAX_LABEL = 60;

let hosted: { task: string; prefix: string; collector: ReturnType<typeof createCollector> } | undefined;

/** Serves a task, and gives the prefix of its refs here: the offered one, unless the task has been here before. */
export function serve(task: string, refPrefix: string): string {
  if (hosted?.task !== task) {
    hosted?.collector.dispose();
    hosted = { task, prefix: refPrefix, collector: createCollector({ refPrefix, shadowRootOf, listenersOf }) };
    hosted.collector.onMutation(noteMutation);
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

/** Names an element in a message. */
export function label(element: Element): string {
  const ref = collector().refOf(element);
  const name = (ref && collector().node(ref)?.name) || textOf(element);
  return name ? JSON.stringify(name.slice(0, MAX_LABEL)) : `a <${element.localName}> element`;
}
