import type { Node, Op } from '../../../schemas/types.gen.ts';
import { referenced, words } from '../dom.ts';
import type { Sight } from '../sight/sight.ts';
import type { View } from '../sight/view.ts';
import { clip, isBlank, tidy } from '../strings.ts';
import { formOf } from './form.ts';
import { MAX_NAME } from './names.ts';
import { privacyOf } from './privacy.ts';
import { CHECKABLE_ROLES, FIELD_ROLES, isEditor, isNativeField, type NativeField } from './roles.ts';
import { pickedIn, shellOf } from './shell.ts';

/** A node without its place in the tree. */
export type Facts = Omit<Node, 'ref' | 'parent'>;

const MAX_VALUE = 10_000;
const MAX_OPTIONS = 20_000;
const MAX_HINT = 120;
const PLAIN_PATH = /^(\/\w[\w.-]*)+\/?(\?[\w=&.-]+)?$/;
const UNTYPED_INPUTS = words('button submit reset image file checkbox radio');

/** Gives all about a native field that can change with no change to the markup. */
export function liveState(field: NativeField): string {
  const invalid = field.matches(':user-invalid') ? field.validationMessage : '';
  if (field instanceof HTMLSelectElement)
    return `${invalid} ${[...field.selectedOptions].map((option) => option.index)}`;
  const input = field as HTMLInputElement;
  return `${invalid} ${takesKeys(field)} ${input.checked} ${input.indeterminate} ${input.value}`;
}

/** Says whether a field has its document's focus, even while the tab is in the background. */
export function takesKeys(field: Element): boolean {
  return (field.getRootNode() as Document | ShadowRoot).activeElement === field;
}

/** Adds the ARIA states, which any role may have. */
export function addStates(facts: Facts, element: Element): void {
  const state = (name: string) => {
    const value = element.getAttribute(name);
    return value === 'true' ? true : value === 'false' || value === 'mixed' ? false : undefined;
  };
  const checked = state('aria-checked') ?? (CHECKABLE_ROLES.has(facts.role) ? false : undefined);
  if (checked !== undefined) facts.checked = checked;
  const expanded =
    element.localName === 'summary' ? element.parentElement?.hasAttribute('open') : state('aria-expanded');
  if (expanded !== undefined) facts.expanded = expanded;
  const current = element.getAttribute('aria-current');
  const selected = state('aria-selected') ?? (current && current !== 'false' ? true : undefined);
  if (selected !== undefined) facts.selected = selected;
  const pressed = state('aria-pressed');
  if (pressed !== undefined) facts.pressed = pressed;
}

/** Adds a control's value, states, error and markup. It needs the control's name, and the text that it shows. */
export function addControlFacts(facts: Facts, view: View, content: string, sight: Sight): void {
  const { element } = view;
  addStates(facts, element);
  if (element.matches(':disabled') || element.closest('[aria-disabled=true], [inert]')) facts.disabled = true;
  if (facts.role === 'link' || view.tag === 'a') addHref(facts, element, sight);
  if (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) {
    if (element.form && (element.type === 'submit' || element.type === 'image')) {
      facts.submits = true;
      if (element.matches('[form], [formaction], [formmethod]')) facts.form = formOf(element.form, element);
    }
  }
  if (isNativeField(element) || FIELD_ROLES.has(facts.role) || CHECKABLE_ROLES.has(facts.role)) {
    if (element.matches('[readonly], [aria-readonly=true]')) facts.readOnly = true;
    if (element.matches(':required, [aria-required=true]')) facts.required = true;
    addValue(facts, view, content, sight);
    addRange(facts, element);
    addError(facts, element, sight);
  }
  facts.hints = hintsOf(element, view.tag);
}

/** Gives the operations that a control's kind implies. */
export function usualOps(facts: Facts, element: Element): Op[] {
  if (element instanceof HTMLSelectElement) return ['select'];
  if (facts.inputType === 'file') return ['upload'];
  if (facts.checked !== undefined) return ['click', 'set_checked'];
  const typed = isNativeField(element) ? !UNTYPED_INPUTS.has(element.type) : isEditor(element);
  const fill: Op[] = facts.private ? ['fill', 'fill_secret'] : ['fill'];
  switch (facts.role) {
    case 'combobox':
      return typed && !facts.readOnly ? ['click', ...fill, 'select'] : ['click', 'select'];
    case 'listbox':
      return ['select'];
    case 'slider':
      return ['fill', 'drag'];
    default:
      // A field that takes no typing most often opens a picker.
      return (typed || FIELD_ROLES.has(facts.role)) && !facts.readOnly ? fill : ['click'];
  }
}

function addHref(facts: Facts, element: Element, sight: Sight): void {
  const written = element.getAttribute('href') ?? element.getAttribute('xlink:href');
  if (written === null) return;
  // The browser's parser takes longer than all else about a link, and a plain path needs none.
  const href = sight.origin && PLAIN_PATH.test(written) ? sight.origin + written : parsedHref(element, written);
  if (href && !/^(javascript|data):/.test(href)) facts.href = href;
}

function parsedHref(element: Element, written: string): string | undefined {
  return element instanceof HTMLAnchorElement ? element.href : URL.parse(written, element.baseURI)?.href;
}

function addValue(facts: Facts, view: View, content: string, sight: Sight): void {
  const { element } = view;
  if (element instanceof HTMLInputElement) {
    facts.inputType = element.type;
    if (element.type === 'checkbox' || element.type === 'radio') {
      facts.checked = element.checked;
      if (element.indeterminate && element.type === 'checkbox') facts.value = 'mixed';
    }
    if (element.files?.length) facts.value = [...element.files].map((file) => file.name).join(', ');
    if (UNTYPED_INPUTS.has(element.type)) return;
  }
  if (CHECKABLE_ROLES.has(facts.role)) {
    if (element.getAttribute('aria-checked') === 'mixed') facts.value = 'mixed';
    return;
  }
  if (element instanceof HTMLSelectElement) addOptions(facts, element);
  const value = shownValue(view, content, sight);
  const privacy = facts.role === 'slider' ? undefined : privacyOf(element, facts.name ?? '');
  if (privacy) {
    facts.private = privacy;
    if (element instanceof HTMLSelectElement ? element.value : value) facts.filled = true;
  } else if (value) {
    facts.value = clip(value, MAX_VALUE).toWellFormed();
    if (value.length > MAX_VALUE) facts.partial = true;
  }
}

function shownValue(view: View, content: string, sight: Sight): string {
  const { element } = view;
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => tidy(option.label)).join(', ');
  if (isNativeField(element)) {
    const shell = !element.value && shellOf(element, sight);
    return shell ? pickedIn(shell, sight) : element.value;
  }
  if (!isEditor(element))
    return element.getAttribute('aria-valuenow') ?? element.getAttribute('aria-valuetext') ?? content;
  const isPlaceholder = ({ element: inner }: View) =>
    inner.matches('[contenteditable=false]:is([aria-hidden=true], [data-slate-placeholder])');
  const text = sight
    .rawText(view, isPlaceholder)
    .replace(/[\u200b\ufeff]/g, '')
    .replaceAll('\u00a0', ' ');
  return isBlank(text) ? '' : text.trim();
}

function addOptions(facts: Facts, select: HTMLSelectElement): void {
  const options = select.querySelectorAll<HTMLOptionElement>(
    'option:not([disabled], [hidden], optgroup[disabled] > *)',
  );
  facts.options = [...options].slice(0, MAX_OPTIONS).map((option) => clip(tidy(option.label), MAX_NAME));
  if (options.length > MAX_OPTIONS) facts.partial = true;
}

function addRange(facts: Facts, element: Element): void {
  if (facts.role !== 'slider' && facts.role !== 'spinbutton') return;
  const bound = (name: string, usual: number) => {
    const stated = Number.parseFloat(element.getAttribute(name) ?? element.getAttribute(`aria-value${name}`) ?? '');
    return Number.isNaN(stated) && facts.role === 'slider' ? usual : stated;
  };
  const range = { min: bound('min', 0), max: bound('max', 100) };
  if (Number.isFinite(range.min) && Number.isFinite(range.max)) facts.range = range;
}

function addError(facts: Facts, element: Element, sight: Sight): void {
  const stated = element.getAttribute('aria-invalid');
  const native = isNativeField(element) && element.matches(':user-invalid');
  if (!native && (!stated || stated === 'false')) return;
  const shown = (attribute: string) =>
    tidy(
      referenced(element, attribute)
        .map((note) => sight.textOf(note))
        .join(' '),
    );
  // The browser's own message can quote the value.
  const own = native && !facts.private ? element.validationMessage : '';
  facts.error = clip(shown('aria-errormessage') || own || shown('aria-describedby') || 'invalid', MAX_NAME);
}

function hintsOf(element: Element, tag: string): Facts['hints'] {
  const hints: NonNullable<Facts['hints']> = { tag };
  const add = (key: 'id' | 'field' | 'testId' | 'class', attribute: string) => {
    const value = element.getAttribute(attribute);
    if (value) hints[key] = tidy(value.slice(0, MAX_HINT));
  };
  add('id', 'id');
  add('field', 'name');
  add('testId', 'data-testid');
  add('class', 'class');
  return hints;
}
