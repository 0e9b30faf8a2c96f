// Describes keys to the debugger as a US keyboard sends them.
import { Fault } from '../../shared/fault.ts';
import type { Params } from '../debugger.ts';

export type KeyEvent = Params<'Input.dispatchKeyEvent'>;

interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  shifted?: boolean;
}

const MODIFIERS: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const SHIFT = 8;
const isMac = navigator.userAgent.includes('Macintosh');
export const PRIMARY = isMac ? 'Meta' : 'Control';

const NAMED: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, PageUp: 33, PageDown: 34 },
  ...{ End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46 },
  ...{ Meta: 91, ContextMenu: 93 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`F${i + 1}`, 112 + i])),
};
const ALIASES: Record<string, string> = {
  ...{ ctrl: 'Control', cmd: 'Meta', command: 'Meta', option: 'Alt', mod: PRIMARY, controlormeta: PRIMARY },
  ...{ esc: 'Escape', return: 'Enter', del: 'Delete', space: ' ', spacebar: ' ', plus: '+' },
  ...{ up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
  ...Object.fromEntries(Object.keys(NAMED).map((name) => [name.toLowerCase(), name])),
};
/** Each key's characters without and with Shift. */
const PRINTED: [characters: string, code: string, keyCode: number][] = [
  ...[...')!@#$%^&*('].map((sign, digit): [string, string, number] => [digit + sign, `Digit${digit}`, 48 + digit]),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((it): [string, string, number] => [
    it.toLowerCase() + it,
    `Key${it}`,
    it.charCodeAt(0),
  ]),
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];
/** On macOS these belong to the menu bar, which a debugger's keys do not pass through. */
const EDITING: Record<string, string> = { a: 'selectAll', c: 'copy', x: 'cut', v: 'paste', z: 'undo' };

function printed(character: string, shift = false): Key {
  const [characters = character, code = '', keyCode = 0] = PRINTED.find(([it]) => it.includes(character)) ?? [];
  const key = (shift && code && characters[1]) || character;
  return { key, code, keyCode, text: key, shifted: !!code && characters[1] === key };
}

function keyNamed(name: string, shift = false): Key {
  const key = Object.hasOwn(ALIASES, name.toLowerCase()) ? (ALIASES[name.toLowerCase()] as string) : name;
  if ([...key].length === 1) return printed(key, shift);
  if (!Object.hasOwn(NAMED, key)) {
    throw new Fault(
      'unsupported',
      `${JSON.stringify(name)} is not a key: use a character, or a name such as Enter, Tab or ArrowDown`,
    );
  }
  return {
    key,
    code: key in MODIFIERS ? `${key}Left` : key,
    keyCode: NAMED[key] ?? 0,
    text: key === 'Enter' ? '\r' : undefined,
  };
}

const partsOf = (chord: string) => chord.split(/\+(?!$)/).map((part) => part.trim() || part);

/** Gives the debugger's bit mask for names such as Control+Shift. */
export function modifiersOf(chord = ''): number {
  return (chord ? partsOf(chord) : []).reduce((mask, name) => {
    const bit = MODIFIERS[keyNamed(name).key];
    if (!bit)
      throw new Fault('unsupported', `${JSON.stringify(name)} is not one of ${Object.keys(MODIFIERS).join(', ')}`);
    return mask | bit;
  }, 0);
}

function stroke({ key, code, keyCode, text, shifted }: Key, held: number): [down: KeyEvent, up: KeyEvent] {
  const event = { key, code, windowsVirtualKeyCode: keyCode, modifiers: held | (shifted ? SHIFT : 0) };
  const typed = held & ~SHIFT ? undefined : text;
  const command = isMac && held === MODIFIERS.Meta ? EDITING[key] : undefined;
  return [
    {
      ...event,
      type: typed ? 'keyDown' : 'rawKeyDown',
      text: typed,
      unmodifiedText: typed,
      commands: command ? [command] : undefined,
    },
    { ...event, type: 'keyUp' },
  ];
}

export function characterEvents(character: string): KeyEvent[] {
  return stroke(printed(character), 0);
}

/** Gives the events of a key or a chord such as Control+a. */
export function chordEvents(chord: string): KeyEvent[] {
  const names = partsOf(chord);
  const last = names.pop() ?? '';
  const [downs, ups]: [KeyEvent[], KeyEvent[]] = [[], []];
  let held = 0;
  for (const name of names) {
    ups.unshift(stroke(keyNamed(name), held)[1]);
    held |= modifiersOf(name);
    downs.push(stroke(keyNamed(name), held)[0]);
  }
  // Control+A is written for the key, not for the capital.
  const name = held & ~SHIFT && last.length === 1 ? last.toLowerCase() : last;
  return [...downs, ...stroke(keyNamed(name, (held & SHIFT) > 0), held), ...ups];
}
