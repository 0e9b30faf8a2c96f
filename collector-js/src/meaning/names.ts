// Names follow the order of "Accessible Name and Description Computation" with two changes. A field's value never
// enters another element's name. Hidden text counts only where there is no visible text, and is kept short.
import { composedChildren, isElement, isText, openShadowRoot, referenced, type ShadowRootOf } from '../dom.ts';
import { inkShows } from '../sight/ink.ts';
import { isLabelable, OPAQUE, Sight } from '../sight/sight.ts';
import { clip, tidy } from '../strings.ts';
import { generatedText, iconName } from './icon.ts';
import { nearbyText } from './nearby.ts';
import { CHECKABLE_ROLES, CONTROL_ROLES, FIELD_ROLES, isEditor, isNativeField, roleOf } from './roles.ts';
import { shellOf } from './shell.ts';

export const MAX_NAME = 300;
const MAX_UNSEEN_NAME = 80;
const BUTTON_DEFAULTS: Record<string, string> = { submit: 'Submit', reset: 'Reset', button: '', image: '' };

export interface Naming {
  name: string;
  from?: 'placeholder' | 'nearby' | 'icon';
  /** The other elements that the name was read from. */
  sources?: Element[];
}

/** Gives the elements that an element's name, description and error are tied to. A table's top row can name a field. */
export function tiedElements(element: Element, sight: Sight): Element[] {
  const shell = shellOf(element, sight);
  const topRow = isNativeField(element) && element.closest('table')?.querySelector('tr');
  return [
    ...referenced(element, 'aria-labelledby'),
    ...referenced(element, 'aria-describedby'),
    ...referenced(element, 'aria-errormessage'),
    ...sight.labelsOf(element),
    ...(shell ? [shell.element] : []),
    ...(topRow ? [topRow] : []),
  ];
}

/** Gives the name that the author stated with ARIA or a label element. */
export function statedName(element: Element, sight: Sight): string {
  const own = tidy(element.getAttribute('aria-label') ?? '');
  if (!isLabelable(element) && !element.hasAttribute('aria-labelledby')) return clip(own, MAX_NAME);
  const read = (label: Element) => labelText(label, element, sight);
  const labelledBy = referenced(element, 'aria-labelledby').map((label) => (label === element && own) || read(label));
  return clip(tidy(labelledBy.join(' ')) || own || tidy(sight.labelsOf(element).map(read).join(' ')), MAX_NAME);
}

function labelText(label: Element, field: Element, sight: Sight): string {
  if (isEditor(label)) return '';
  const visible = sight.rawText(sight.viewOf(label), (view) => view.element === field || isEditor(view.element));
  return tidy(visible) || unseenName(label, sight);
}

/** Gives what a screen reader says for an element that shows no text. */
export function unseenName(element: Element, sight: Sight): string {
  const read = (at: Element): string => {
    const own = at.getAttribute('aria-label') || at.getAttribute('alt');
    if (own) return ` ${own} `;
    if (at instanceof SVGTitleElement) return at.textContent ?? '';
    if (OPAQUE.has(at.localName) || isEditor(at) || (at !== element && at instanceof SVGTextElement)) return '';
    const view = sight.viewOf(at);
    const { gone } = sight.viewOf(element);
    if (!gone && (view.gone || (at !== element && CONTROL_ROLES.has(roleOf(at))))) return '';
    // Text for screen readers is moved or cut out of sight. Text in invisible ink is meant for nobody.
    const spoken =
      gone || (view.painted && (view.style.fontSize !== '0px' || roleOf(element) !== '') && inkShows(view, view.box));
    const parts = composedChildren(at, view.root).map((child) =>
      isText(child) ? (spoken ? child.data : '') : isElement(child) ? read(child) : '',
    );
    return parts.join('').trim() ? parts.join('') : (at.getAttribute('title') ?? '');
  };
  return clip(tidy(read(element)), MAX_UNSEEN_NAME);
}

/** Gives the words on an input element that is a button. */
export function buttonCaption(element: Element): string {
  if (!(element instanceof HTMLInputElement) || !(element.type in BUTTON_DEFAULTS)) return '';
  return tidy(element.getAttribute('alt') || element.value) || (BUTTON_DEFAULTS[element.type] ?? '');
}

export function placeholderOf(element: Element): string {
  const holder = element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder');
  return clip(tidy(holder ?? element.getAttribute('data-placeholder') ?? ''), MAX_NAME);
}

export function titleOf(element: Element): string {
  const title = element.getAttribute('title') || element.getAttribute('data-tooltip');
  return title ? clip(tidy(title), MAX_NAME) : '';
}

/** Gives what a person would call a control, given the text that it shows. */
export function nameControl(element: Element, role: string, content: string, sight: Sight): Naming {
  const stated = statedName(element, sight);
  if (stated) return { name: stated };
  const field = FIELD_ROLES.has(role);
  if (!field && content) return { name: clip(content, MAX_NAME) };
  const unseen = field ? titleOf(element) : unseenName(element, sight) || titleOf(element) || generatedText(element);
  if (unseen) return { name: unseen };
  const checkable = CHECKABLE_ROLES.has(role);
  if (!field && !checkable && !(element instanceof HTMLInputElement && element.type === 'file')) {
    const icon = iconName(element);
    return icon ? { name: icon, from: 'icon' } : { name: '' };
  }
  // A list of choices that pops up lies beside whatever happens to be there.
  if (role === 'listbox' && !isNativeField(element)) return { name: '' };
  const { text, sure, sources } = nearbyText(shellOf(element, sight)?.element ?? element, sight, checkable);
  const placeholder = placeholderOf(element);
  if (placeholder && !sure) return { name: placeholder, from: 'placeholder', sources };
  return text ? { name: text, from: 'nearby', sources } : { name: '', sources };
}

/** Gives what a person would call any element. */
export function nameOf(element: Element, shadowRootOf: ShadowRootOf = openShadowRoot): string {
  const sight = new Sight({ shadowRootOf, listenersOf: () => [] });
  const role = roleOf(element);
  const content = FIELD_ROLES.has(role) ? '' : buttonCaption(element) || sight.textOf(element);
  return nameControl(element, role, content, sight).name;
}
