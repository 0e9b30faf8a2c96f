import { words } from '../dom.ts';

/** Roles of the things that one acts on. */
export const CONTROL_ROLES = words(`button link checkbox radio switch textbox searchbox combobox listbox option slider
  spinbutton tab menuitem menuitemcheckbox menuitemradio treeitem`);

/** Controls whose content is their value or their choices, and never their name. */
export const FIELD_ROLES = words('textbox searchbox combobox listbox slider spinbutton');

export const CHECKABLE_ROLES = words('checkbox radio switch menuitemcheckbox menuitemradio');

/** Roles that keep their content together. */
export const GROUP_ROLES = words(`form search dialog alertdialog alert status log main navigation banner contentinfo
  complementary region article group radiogroup list listitem table grid treegrid row menu menubar tablist tabpanel
  toolbar tree feed figure tooltip application`);

/** Groups that are one record among others. */
export const ITEM_ROLES = words('row listitem card article');

/** Roles of things to read. */
export const TEXT_ROLES = words('heading img columnheader rowheader progressbar meter');

const OTHER_ROLES = words('gridcell cell');

// The implicit roles of "ARIA in HTML" that do not depend on attributes.
const BY_TAG = new Map(
  Object.entries({
    button: 'button',
    summary: 'button',
    textarea: 'textbox',
    form: 'form',
    search: 'search',
    dialog: 'dialog',
    main: 'main',
    nav: 'navigation',
    aside: 'complementary',
    section: 'region',
    article: 'article',
    fieldset: 'group',
    details: 'group',
    figure: 'figure',
    ul: 'list',
    ol: 'list',
    menu: 'list',
    li: 'listitem',
    table: 'table',
    tr: 'row',
    output: 'status',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    img: 'img',
    progress: 'progressbar',
    meter: 'meter',
    canvas: 'canvas',
    embed: 'canvas',
    object: 'canvas',
  }),
);

const BY_INPUT_TYPE = new Map(
  Object.entries({
    button: 'button',
    submit: 'button',
    reset: 'button',
    image: 'button',
    file: 'button',
    checkbox: 'checkbox',
    radio: 'radio',
    range: 'slider',
    number: 'spinbutton',
    search: 'searchbox',
  }),
);

/** Gives an element's role, or nothing if it has none that the collector reports. */
export function roleOf(element: Element, tag = element.localName): string {
  if (tag === 'iframe' || tag === 'frame') return 'frame';
  const implicit = implicitRole(element, tag);
  const stated = element.getAttribute('role');
  if (!stated) return implicit;
  for (const role of stated.toLowerCase().split(/\s+/)) {
    if (CONTROL_ROLES.has(role)) return role;
    // A native control stays one whatever it is called.
    if (CONTROL_ROLES.has(implicit)) continue;
    if (role === 'presentation' || role === 'none') return '';
    if (role === 'image') return 'img';
    if (GROUP_ROLES.has(role) || TEXT_ROLES.has(role) || OTHER_ROLES.has(role)) return role;
  }
  return implicit;
}

function implicitRole(element: Element, tag: string): string {
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
    case 'input':
      return BY_INPUT_TYPE.get((element as HTMLInputElement).type) ?? 'textbox';
    case 'select':
      return (element as HTMLSelectElement).multiple || (element as HTMLSelectElement).size > 1
        ? 'listbox'
        : 'combobox';
    case 'th':
      return element.getAttribute('scope') === 'row' || element.nextElementSibling?.localName === 'td'
        ? 'rowheader'
        : 'columnheader';
    case 'header':
    case 'footer':
      if (element.closest('article, aside, main, nav, section, dialog, [role=dialog]')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    default:
      return isEditor(element) ? 'textbox' : (BY_TAG.get(tag) ?? '');
  }
}

/** Gives a heading's level, from 1 to 9. */
export function levelOf(heading: Element): number {
  const level = Number.parseInt(heading.getAttribute('aria-level') ?? heading.localName.slice(1), 10);
  return level >= 1 && level <= 9 ? level : 2;
}

/** Says whether an element is the outermost one of an editable region. */
export function isEditor(element: Element): boolean {
  const marked =
    element.hasAttribute('contenteditable') || (element.localName === 'body' && document.designMode === 'on');
  if (!marked || !(element instanceof HTMLElement) || !element.isContentEditable) return false;
  return element === document.body || !element.parentElement?.isContentEditable;
}

export type NativeField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function isNativeField(element: Element): element is NativeField {
  const tag = element.localName;
  return (tag === 'input' || tag === 'textarea' || tag === 'select') && element instanceof HTMLElement;
}
