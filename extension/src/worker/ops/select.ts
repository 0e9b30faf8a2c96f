import type { Action } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import type { Run } from '../run.ts';
import { keys } from './input.ts';
import { chordEvents } from './keys.ts';
import { click } from './pointer.ts';
import { fill, typeText } from './typing.ts';

const MAX_PAGES = 200;
/** A list can fill itself by means that no evidence shows, such as a socket. */
const LATE_OPTION_MS = 1500;

/** Picks in a native select, or opens a custom one and finds the option in it: in sight, by typing or by scrolling. */
export async function select(run: Run, { ref: wanted = '', option = '' }: Action): Promise<void> {
  const frame = run.frameOf(wanted);
  const before = run.outcome;
  const { ref, state } = await run.conclude(frame, true, (next) =>
    run.apply(frame, 'startSelect', wanted, option, next),
  );
  run.bind(wanted, ref);
  if (state === 'picked') return;
  if (state === 'refused') throw new Fault('value_rejected', 'the page put the earlier option back', ref);
  run.outcome = before;
  if (state === 'typed') return fill(run, { op: 'fill', ref, text: option });

  const look = () => run.call(frame, 'listing', option);
  if (state === 'closed') await click(run, { ref });
  let list = await look();
  if (!list.found && !list.open && !list.searchable) {
    await keys(run, chordEvents('ArrowDown'));
    list = await look();
  }
  if (!list.found && list.searchable) {
    const field = await run.call(frame, 'enter', ref, { opened: true });
    if ('room' in field) await typeText(run, frame, field, { text: option }, { opened: true });
    list = await look();
  }
  for (let page = 0; !list.found && page < MAX_PAGES && (await run.call(frame, 'scrollOptions', page === 0)); page++)
    list = await look();

  if (!list.found) list = await run.call(frame, 'listing', option, LATE_OPTION_MS);
  if (!list.found) await run.call(frame, 'rejectOption', option);
  run.outcome = list.held ? 'executed' : run.outcome;
  if (list.held) return;
  await click(run, { ref, option });
  if (await run.call(frame, 'isIgnored', option))
    throw new Fault('value_rejected', 'the option was clicked, but the list did not take it', ref);
}
