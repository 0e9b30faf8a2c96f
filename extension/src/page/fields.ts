// Readies a field for typing, and reads it back.
import { isPrivateField } from '../../../collector-js/src/index.ts';
import { Fault } from '../shared/fault.ts';
import { begin, quiet } from './activity.ts';
import { aim } from './aim.ts';
import { announceChange, descendants, encloses, focused, isShown, lineage, renderedText } from './dom.ts';
import { disarm, guardKeys } from './guard.ts';
import { requireEnabled } from './pointer.ts';
import { listenersOf, probe } from './probe.ts';
import { collector, label, quote, resolve } from './reader.ts';
import { showsText } from './same-text.ts';

const PICKED_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;
const UNTYPED = /^(checkbox|radio|button|submit|reset|image|file|hidden)$/;

type TextControl = HTMLInputElement | HTMLTextAreaElement;

export type Field = { ref: string } & (
  | { kind: 'select' | 'picked' | 'slider' | 'closed' }
  | {
      kind: 'text' | 'editor';
      multiline: boolean;
      empty: boolean;
      /** Who listens for keys: the field, or something around it. */
      keys?: 'own' | 'outer';
      /** The page could not tell the document's own insertion from the debugger's. */
      plain: boolean;
      /** The most characters that it takes, or -1. */
      room: number;
    }
);

/** The fields that the text has gone to, the target first. */
let typedInto: HTMLElement[] = [];

/** What had the focus before a target was clicked open. If it still has it, the click opened no field. */
let bystander: Element | null = null;

const isTextControl = (element: unknown): element is TextControl =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !UNTYPED.test(element.type));

const isEditable = (element: unknown): element is HTMLElement =>
  isTextControl(element) ||
  (element instanceof HTMLElement &&
    (element.isContentEditable || ('editContext' in element && !!element.editContext)));

const contentOf = (field: HTMLElement) => (isTextControl(field) ? field.value : renderedText(field));

/** Gives the element that takes text for this one: itself, its label's field, or the one field inside it. */
function editableOf(element: Element): HTMLElement | undefined {
  if (isEditable(element)) return element;
  if (element instanceof HTMLLabelElement && isEditable(element.control)) return element.control;
  const inner = [...descendants(element)].filter(
    (it) => isEditable(it) && !it.parentElement?.isContentEditable && isShown(it),
  );
  return inner.length === 1 ? (inner[0] as HTMLElement) : undefined;
}

function keyListeners(field: Element): 'own' | 'outer' | undefined {
  const hears = (target: EventTarget) => listenersOf(target).some((type) => type.startsWith('key'));
  if (hears(field)) return 'own';
  return [...lineage(field), document].some(hears) ? 'outer' : undefined;
}

/** Both ways fire a trusted `input`. Only the debugger's also fires `beforeinput`, and counts as the user's first touch. */
function isPlain(field: Element): boolean {
  const hears = (target: EventTarget) => listenersOf(target).some((type) => /^(key|beforeinput|textInput)/.test(type));
  const known = probe.session !== undefined && field.getRootNode() === document;
  return (
    known &&
    isTextControl(field) &&
    navigator.userActivation.hasBeenActive &&
    ![...lineage(field), document, window].some(hears)
  );
}

function requireOrigin(origin: string | undefined): void {
  if (origin && origin !== self.origin) {
    throw new Fault('wrong_origin', `the field is in a page of ${self.origin}, and the secret is for ${origin}`);
  }
}

/**
 * Focuses the field and selects its text. With `opened`, the target has been clicked, and the field is whichever
 * took the focus.
 */
export async function enter(wanted: string, { origin, opened }: { origin?: string; opened?: boolean }): Promise<Field> {
  requireOrigin(origin);
  const { element, ref } = opened ? { element: focused() ?? document.body, ref: wanted } : resolve(wanted);
  requireEnabled(element, ref);
  if (element instanceof HTMLSelectElement) return { kind: 'select', ref };
  const closed = (): Field => {
    bystander = encloses(element, focused()) ? null : focused();
    return { kind: 'closed', ref };
  };
  const field = opened && (!isEditable(element) || element === bystander) ? undefined : editableOf(element);
  if (!field) return element.matches('[role=slider], [role=spinbutton]') ? { kind: 'slider', ref } : closed();
  bystander = null;
  requireEnabled(field, ref);
  begin(field);
  if (!opened) await aim(element);
  field.focus({ preventScroll: true });
  if (isTextControl(field) && field.readOnly) throw new Fault('disabled', `${label(field)} is read-only`, ref);
  typedInto = [field];
  if (field instanceof HTMLInputElement && PICKED_TYPES.test(field.type)) return { kind: 'picked', ref };

  // A field may hand the focus to a stand-in that it has just opened, as a search box does to the one in its overlay.
  const active = focused();
  if (!isEditable(active)) return closed();
  if (!encloses(field, active) && !encloses(active, field)) {
    if (collector().refOf(active))
      throw new Fault('value_rejected', `${label(field)} passes the focus on to ${label(active)}`, ref);
    typedInto = [active];
  }
  const [typed = field] = typedInto;
  if (isTextControl(typed)) typed.select();
  else getSelection()?.selectAllChildren(typed);
  guardKeys((active, event) => admits(ref, active, event));
  return {
    kind: isTextControl(typed) ? 'text' : 'editor',
    ref,
    multiline: !(typed instanceof HTMLInputElement),
    empty: contentOf(typed) === '',
    keys: keyListeners(typed),
    plain: isPlain(typed),
    room: isTextControl(typed) ? typed.maxLength : -1,
  };
}

/** Text may go to the target or its replacement, or on to the next field once the last one has got its share. */
function admits(ref: string, active: Element | null, event: Event): boolean {
  const last = typedInto.at(-1);
  if (!last || event.type === 'keyup') return true;
  if (active && (encloses(last, active) || (active.contains(last) && isEditable(active)))) return true;
  if (!isTextControl(active) || !isTextControl(last)) return false;
  if (!last.isConnected && collector().resolve(ref)?.element === active) {
    typedInto = [active];
    return true;
  }
  const passedOn =
    last.isConnected &&
    last.value !== '' &&
    (last.maxLength === last.value.length || (last.maxLength < 0 && last.value.length <= 4));
  if (passedOn) typedInto.push(active);
  return passedOn;
}

/** Types in the same task as the check of the focus, so that no other document can take the text in between. */
export function insertHere(text: string): void {
  const [field] = typedInto;
  if (field && encloses(field, focused())) document.execCommand('insertText', false, text);
}

export function forgetField(): void {
  typedInto = [];
  bystander = null;
}

/** Counts the letters and digits in the field. */
export function lengthTyped(): number {
  return (
    typedInto
      .map(contentOf)
      .join('')
      .match(/[\p{L}\p{N}]/gu)?.length ?? 0
  );
}

/** Tells whether keys would still come to this document. */
export function holdsFocus(): boolean {
  return document.hasFocus() && isEditable(focused());
}

/** Sets an input that people set with a picker or a thumb. */
export function pick(text: string): void {
  const field = typedInto[0] as HTMLInputElement;
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = text;
  const same =
    field.type === 'range'
      ? trial.valueAsNumber === Number(text)
      : !text ||
        text
          .toLowerCase()
          .replace(' ', 't')
          .startsWith(trial.value.toLowerCase() || '?');
  if (!same) {
    const span =
      field.type === 'range' ? ` from ${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}` : '';
    throw new Fault('value_rejected', `${label(field)} takes only a ${field.type} value${span}`);
  }
  field.value = text;
  announceChange(field);
}

/** A field that listens for nothing but `change` learns of its text only when it is left. */
function commit(field: HTMLElement): void {
  const types = listenersOf(field);
  if (field !== focused() || !types.includes('change') || types.some((type) => /^(input|key)/.test(type))) return;
  field.blur();
  field.focus({ preventScroll: true });
}

/** A field that completes the text selects what it has added. */
function completes(field: HTMLElement, text: string): boolean {
  if (!(field instanceof HTMLInputElement) || !field.selectionStart || field.selectionStart === field.selectionEnd)
    return false;
  return showsText(field.value.slice(0, field.selectionStart), text);
}

export interface Complaint {
  message: string;
  /** The page has sent the text somewhere or answered it with a new record, so it must not be typed again. */
  used: boolean;
}

/** Waits for the page's answer to the typing. Gives what is wrong with the field's content, if anything. */
export async function readBack(
  ref: string,
  text: string,
  { again, sensitive }: { again: boolean; sensitive: boolean },
): Promise<Complaint | undefined> {
  const verdict = disarm();
  const shown = () => typedInto.map(contentOf).join('');
  const accepted = () => showsText(shown(), text);
  const [first] = typedInto;
  const taken = accepted();
  if (first && taken && !again) commit(first);
  const { leaving } = await quiet();
  if (!first || (leaving && taken)) return undefined;
  if (!first.isConnected || !isShown(first)) {
    const successor = collector().revisit(ref)?.element;
    const field = successor && successor !== first && editableOf(successor);
    // A form that moves on by itself once it is complete has taken the text.
    if (!field && (taken || accepted())) return undefined;
    if (field) typedInto[0] = field;
  }
  if (accepted() || completes(first, text)) return undefined;

  const told = !sensitive && typedInto.every((it) => isTextControl(it) && !isPrivateField(it));
  const content = told ? `holds ${quote(shown())} after the typing` : 'did not keep the text as it was typed';
  return {
    message: `${label(first)} ${verdict === 'blocked' ? 'lost the focus while the text went in' : content}`,
    used: taken && (first.isConnected ? probe.started > 0 : !collector().resolve(ref)),
  };
}

/** Focuses an element for keys, and gives its ref. */
export async function focus(wanted: string): Promise<string> {
  const { element, ref } = resolve(wanted);
  requireEnabled(element, ref);
  begin(element);
  await aim(element);
  if (!encloses(element, focused())) ((editableOf(element) ?? element) as HTMLElement).focus({ preventScroll: true });
  if (!encloses(element, focused()) && !(isEditable(element) && isEditable(focused()))) {
    throw new Fault(
      'unsupported',
      `${label(element)} cannot take the keyboard's focus: click it, then press the key with no target`,
      ref,
    );
  }
  let first = true;
  guardKeys((active) => {
    const admitted = !first || encloses(element, active) || !!active?.contains(element);
    first = false;
    return admitted;
  });
  return ref;
}
