import type { Action } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import type { Frame } from '../frame.ts';
import type { Run } from '../run.ts';
import { keys } from './input.ts';
import { chordEvents } from './keys.ts';
import { click, LATE_MS } from './pointer.ts';
import { fill, typeText } from './typing.ts';

const MAX_PAGES = 200;

/** Picks in a native select once it has the option, or tells how a custom one stands. */
async function start(run: Run, frame: Frame, ref: string, option: string) {
  const before = run.outcome;
  const deadline = performance.now() + LATE_MS;
  for (;;) {
    const left = deadline - performance.now();
    const started = await run.conclude(frame, true, (next) =>
      run.apply(frame, 'startSelect', ref, option, left > 0, next),
    );
    if (started.state !== 'lacking') return started;
    run.outcome = before;
    await run.call(frame, 'stir', left);
  }
}

/** Picks in a native select, or opens a custom one and finds the option in it: in sight, by typing or by scrolling. */
export async function select(run: Run, { ref: wanted = '', option = '' }: Action): Promise<void> {
  const frame = run.frameOf(wanted);
  const before = run.outcome;
  const { ref, state } = await start(run, frame, wanted, option);
  run.bind(wanted, ref);
  if (state === 'picked') return;
  if (state === 'refused') throw new Fault('value_rejected', 'the page put another option in its place', ref);
  run.outcome = before;
  if (state === 'typed') return fill(run, { op: 'fill', ref, text: option });

  const look = () => run.call(frame, 'listing', option);
  if (state === 'closed') await click(run, { ref });
  let list = await look();
  if (!list.found && !list.open && !list.searchable) {
    await keys(run, chordEvents('ArrowDown'));
    list = await look();
  }
  if (!list.exact && list.searchable) {
    const field = await run.call(frame, 'enter', ref, { opened: true });
    if ('room' in field) await typeText(run, frame, field, { text: option }, { opened: true });
    list = await look();
  }
  const pageUntil = async (done: () => boolean) => {
    for (let page = 0; !done() && page < MAX_PAGES && (await run.call(frame, 'scrollOptions', page === 0)); page++)
      list = await look();
  };
  // A label that only holds the words will do once the list has shown that it has no better one.
  let near = false;
  await pageUntil(() => {
    near ||= list.found;
    return list.exact || (list.found && !list.virtual);
  });
  if (near) await pageUntil(() => list.found);

  if (!list.found) list = await run.call(frame, 'listing', option, LATE_MS);
  if (!list.found) await run.call(frame, 'rejectOption', option);
  run.outcome = list.held ? 'executed' : run.outcome;
  if (list.held) return;
  await click(run, { ref, option });
  if (await run.call(frame, 'isIgnored', option))
    throw new Fault('value_rejected', 'the option was clicked, but the list did not take it', ref);
}
