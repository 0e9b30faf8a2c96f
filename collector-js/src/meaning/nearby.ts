import { isElement, isText } from '../dom.ts';
import type { Sight } from '../sight/sight.ts';
import { hasWords, isBlank, tidy } from '../strings.ts';

const MAX_LEVELS = 5;
const MAX_SIBLINGS = 6;
const MAX_LENGTH = 100;
const FIELDS = `input:not([type=hidden]), select, textarea, [contenteditable], [role=textbox], [role=combobox],
  [role=checkbox], [role=radio], [role=switch], [role=slider], [role=listbox]`;
const TICKS = '[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]';
const NOT_A_LABEL = 'button, a[href], [role=button], label[for], ul, ol, table, form, nav';
const OUTERMOST = 'body, form, fieldset, tr, li, dialog, [role=row], [role=dialog]';

/** The text that stands as a field's label without being tied to it. */
export interface Nearby {
  text: string;
  /** It is marked or placed as labels are, so it says more than a placeholder. */
  sure: boolean;
  /** The elements that the answer depends on. */
  sources: Element[];
}

type Way = 'previousSibling' | 'nextSibling';

/** Finds the text beside a field. A tick box has its text after it; other fields have it before. */
export function nearbyText(field: Element, sight: Sight, after: boolean): Nearby {
  const ways: Way[] = after ? ['nextSibling', 'previousSibling'] : ['previousSibling', 'nextSibling'];
  let branch = field;
  for (let level = 0; level < MAX_LEVELS && branch.parentElement; level++) {
    const scope = branch.parentElement;
    const header = after && !isInMatrix(branch) ? undefined : columnHeader(branch);
    const heading = header && sight.textOf(header);
    if (heading) return { text: heading, sure: true, sources: [scope] };
    let shared = false;
    for (const way of ways) {
      const found = beside(branch, way, sight);
      shared ||= found === 'field';
      if (typeof found !== 'object') continue;
      const marked =
        found.from instanceof Element &&
        (found.from.matches('label, td, th, dt') || found.from.querySelector('label') !== null);
      // Text after a field is a unit or a hint, unless it is a label that floats over the field.
      if (way === 'nextSibling' && !after && (shared || !marked || level > 1 || branch.localName === 'td')) continue;
      const sure = marked || /[:：]$/.test(found.text);
      const sentence = !sure && !after && /\s.*\s.*[.!]$|[.!] \S+ /.test(found.text);
      return { text: sentence ? '' : found.text.replace(/\s*[:：]$/, ''), sure, sources: [scope] };
    }
    branch = scope;
    if (shared || scope.matches(OUTERMOST)) break;
  }
  return { text: '', sure: false, sources: [branch] };
}

/** Among several columns of tick boxes, as in a table of rights, the text in the row is no label of one of them. */
function isInMatrix(cell: Element): boolean {
  const onlyTicks = (it: Element | null) => !!it?.querySelector(TICKS) && !hasWords(it.textContent);
  return (
    cell.localName === 'td' && onlyTicks(cell) && [cell.previousElementSibling, cell.nextElementSibling].some(onlyTicks)
  );
}

function columnHeader(cell: Element): Element | undefined {
  if (!(cell instanceof HTMLTableCellElement)) return undefined;
  const row = cell.parentElement as HTMLTableRowElement;
  const top = cell.closest('table')?.querySelector('tr');
  if (!top || top === row || top.cells.length !== row.cells.length || top.querySelector('td:not(:empty)'))
    return undefined;
  return top.cells[cell.cellIndex];
}

/** Gives the nearest text on one side, or says that another control comes first. */
function beside(start: Element, way: Way, sight: Sight): { text: string; from: Node } | 'field' | undefined {
  let text = '';
  let from: Node | undefined;
  let node = start[way];
  for (let i = 0; node && i < MAX_SIBLINGS; i++, node = node[way]) {
    let part = '';
    let block = false;
    if (isText(node) && node.parentElement) {
      if (isBlank(node.data) || sight.viewOf(node.parentElement).shows(node)) part = node.data;
    } else if (isElement(node)) {
      const view = sight.viewOf(node);
      if (view.gone || isReplaced(node, sight)) continue;
      if (node.matches(FIELDS) || node.querySelector(FIELDS)) return from ? finished(text, from) : 'field';
      const dangling = node instanceof HTMLLabelElement && (!node.control || isReplaced(node.control, sight));
      if (!dangling && node.matches(NOT_A_LABEL)) {
        if (!from && way === 'previousSibling' && hasWords(sight.textOf(node))) return 'field';
        break;
      }
      block = !view.inline || view.tag === 'br';
      if (block && from) break;
      if ((node.textContent?.length ?? 0) > MAX_LENGTH * 10) break;
      part = sight.rawText(view, (inner) => inner.element.matches('button, [role=button]'));
    }
    text = way === 'nextSibling' ? text + part : part + text;
    if (hasWords(part)) from ??= node;
    if (from && (block || node.nodeName === 'LABEL')) break;
  }
  return from && finished(text, from);
}

/** Finds a select that a widget has hidden, and whose label is now the widget's. */
function isReplaced(element: Element, sight: Sight): boolean {
  return element.localName === 'select' && !sight.viewOf(element).seen;
}

function finished(raw: string, from: Node): { text: string; from: Node } | undefined {
  const text = tidy(raw);
  return text.length <= MAX_LENGTH ? { text, from } : undefined;
}
