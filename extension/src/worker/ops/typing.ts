import type { Action } from '../../../../schemas/types.gen.ts';
import type { Complaint, Field } from '../../page/fields.ts';
import { Fault } from '../../shared/fault.ts';
import { ignore, within } from '../../shared/signal.ts';
import type { Frame } from '../frame.ts';
import { save } from '../registry.ts';
import type { Run } from '../run.ts';
import { Detached, insert, keys } from './input.ts';
import { characterEvents, chordEvents, PRIMARY } from './keys.ts';
import { click } from './pointer.ts';
import { slide } from './slider.ts';

/** Of a longer text only the end goes key by key, unless the read-back has failed. */
const MAX_KEYED = 24;
const MAX_RETYPED = 500;
/** A busy frame holds a key up no longer than this. */
const TOLD_MS = 250;

type TextField = Extract<Field, { room: number }>;
type Typing = Pick<Action, 'origin' | 'sensitive'> & { text: string; last?: boolean };

const graphemes = (text: string) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

/** The read-back tells whether input arrived that the debugger could not vouch for. */
function unlessDetached(error: unknown): void {
  if (!(error instanceof Detached)) throw error;
}

async function typeKeys(
  run: Run,
  frame: Frame,
  characters: string[],
  { origin }: Typing,
  paced: boolean,
): Promise<void> {
  for (const character of characters) {
    if (origin && !(await run.call(frame, 'holdsFocus')))
      throw new Fault('wrong_origin', 'the focus left the page while the secret went in');
    // Enter and Tab as keys would submit or leave the field.
    if (character.length > 1 || character < ' ') await insert(run, character);
    else
      await keys(run, characterEvents(character)).catch((error) =>
        paced ? unlessDetached(error) : Promise.reject(error),
      );
    if (paced) await run.call(frame, 'breathe');
  }
}

/** Empties a field that keeps no selection, down to what its mask will not give up. */
async function erase(run: Run, frame: Frame): Promise<void> {
  let left = await run.call(frame, 'lengthTyped');
  if (left) await keys(run, chordEvents('End'));
  for (let before = Math.min(left, MAX_RETYPED) + 1; left > 0 && left < before; ) {
    await keys(run, chordEvents('Backspace'));
    [before, left] = [left, await run.call(frame, 'lengthTyped')];
  }
}

/** Gives the end of the text that goes key by key. */
function keyedPart(field: TextField, text: string, { paced, inPage }: { paced: boolean; inPage: boolean }): string[] {
  if (text.length > MAX_RETYPED) return [];
  if (paced) return graphemes(text);
  if (!field.keys || field.kind === 'editor' || inPage) return [];
  const characters = graphemes(text);
  return field.keys === 'own' && characters.length <= MAX_KEYED ? characters : characters.slice(-1);
}

async function typeInto(run: Run, frame: Frame, field: TextField, typing: Typing, again: boolean): Promise<void> {
  const { text, origin } = typing;
  // An editor keeps a selection of its own, which only its own shortcut is sure to set.
  const byShortcut = field.kind === 'editor' || again;
  if (byShortcut) await keys(run, chordEvents(`${PRIMARY}+a`));
  if ((!text || again) && !field.empty) await keys(run, chordEvents('Backspace'));
  if (byShortcut) await run.call(frame, 'breathe');
  if (again && !field.empty) await erase(run, frame);

  const paced = again || (field.room > 0 && field.room < text.length);
  // The document types by itself where the debugger's text could go astray.
  const inPage = !!origin || run.task.tab.contested;
  const keyed = keyedPart(field, text, { paced, inPage });
  const rest = text.slice(0, text.length - keyed.join('').length);
  if (rest) await (inPage ? run.apply(frame, 'insertHere', rest) : insert(run, rest));
  await typeKeys(run, frame, keyed, typing, paced);
}

/** Types the text at once, and key by key if the field then does not hold it, or has already failed to. */
export async function typeText(
  run: Run,
  frame: Frame,
  first: TextField,
  given: Typing,
  { opened = false, again = false },
): Promise<void> {
  const text = given.text.replace(/\r\n?/g, '\n');
  const typing = { ...given, text: first.multiline ? text : text.replace(/\n+$/, '').replaceAll('\n', ' ') };
  let field: Field = first;
  let complaint: Complaint | undefined;
  for (let retry = again; 'room' in field; ) {
    const { contested } = run.task.tab;
    await typeInto(run, frame, field, typing, retry).catch(unlessDetached);
    const { ref } = field;
    const how = { again: retry, sensitive: !!given.sensitive };
    ({ complaint } = await run.conclude(frame, !!given.last, (next) =>
      run.call(frame, 'endTyping', [ref, typing.text, how], next),
    ));
    run.outcome = 'executed';
    if (!complaint) return;
    if (retry || complaint.used) break;
    // A try that the debugger's leaving cut short says nothing about the field.
    retry = contested || !run.task.tab.contested;
    field = await run.call(frame, 'enter', field.ref, { origin: given.origin, opened });
  }
  throw new Fault('value_rejected', complaint?.message ?? 'the field takes no text', field.ref);
}

async function startTyping(
  run: Run,
  frame: Frame,
  ref: string,
  text: string,
  how: { origin?: string; sensitive: boolean },
) {
  let asked = false;
  frame.onTyping = () => {
    run.outcome = 'executed';
  };
  try {
    return await run.conclude(frame, true, (next) =>
      run.wait(() => {
        asked = true;
        return frame.call('startTyping', ref, text, how, next);
      }),
    );
  } catch (error) {
    // A document that has not answered may still get to the call.
    const unanswered = error instanceof Fault && /stopped|disconnected|unresponsive/.test(error.code);
    if (asked && unanswered && run.outcome === 'not_executed') run.outcome = 'uncertain';
    throw error;
  } finally {
    frame.onTyping = undefined;
  }
}

export async function fill(run: Run, { op, ref = '', text = '', origin, ...action }: Action): Promise<void> {
  const frame = run.frameOf(ref);
  const sensitive = action.sensitive || op === 'fill_secret';
  const { typed } = run.task.tab.record;
  if (sensitive && text && !typed.includes(text)) {
    typed.push(text);
    await save();
  }

  const started = await startTyping(run, frame, ref, text, { origin, sensitive });
  run.bind(ref, started.field.ref);
  if (started.typed && !started.complaint) return;
  if (started.complaint?.used) throw new Fault('value_rejected', started.complaint.message, started.field.ref);
  let field = started.typed ? await run.call(frame, 'enter', started.field.ref, { origin }) : started.field;
  const opened = field.kind === 'closed';
  if (opened) {
    // What only looks like a field turns into one, or opens one, when it is clicked.
    await click(run, { ref: field.ref });
    await run.call(frame, 'quiet');
    field = await run.call(frame, 'enter', field.ref, { origin, opened });
  }
  if ('room' in field)
    return typeText(run, frame, field, { text, origin, sensitive, last: true }, { opened, again: started.typed });
  if (field.kind === 'closed')
    throw new Fault('value_rejected', 'the target was clicked, but no field took the focus', ref);
  if (field.kind === 'picked') return run.apply(frame, 'pick', text);
  if (sensitive) throw new Fault('unsupported', 'a private text goes only into a text field', ref);
  if (field.kind === 'slider') return slide(run, frame, field.ref, text);
  throw new Fault('unsupported', 'the target is a list: use select', ref);
}

export async function press(run: Run, { ref, key = '' }: Action): Promise<void> {
  const events = chordEvents(key);
  if (!ref) {
    // A key would overtake the word to watch what it sets going.
    const told = run.task.tab.frames.map((frame) => within(TOLD_MS, frame.call('begin').catch(ignore)));
    await run.wait(() => Promise.all(told));
    return keys(run, events);
  }
  const frame = run.frameOf(ref);
  run.bind(ref, await run.call(frame, 'focus', ref));
  await keys(run, events);
  if ((await run.call(frame, 'disarm')) !== 'blocked') return;
  run.outcome = 'not_executed';
  throw new Fault('stale', 'the target lost the focus before the key was pressed', ref);
}
