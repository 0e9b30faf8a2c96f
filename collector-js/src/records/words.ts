import type { RecordLink } from '../../../schemas/types.gen.ts';
import { composedParent } from '../dom.ts';
import { FIELD_ROLES } from '../meaning/roles.ts';
import { type Item, someItem } from '../tree/item.ts';
import { abuts, withMarks } from './marks.ts';

/** The items of one block of text, such as a paragraph with its links. */
export interface Line {
  block: Element;
  items: Item[];
}

/** Gives the items that each stand for their own words, in reading order. */
export function leavesOf(items: readonly Item[], leaves: Item[] = []): Item[] {
  for (const item of items) {
    if (isLeaf(item)) leaves.push(item);
    else leavesOf(item.children, leaves);
  }
  return leaves;
}

export function isLeaf({ facts, children }: Item): boolean {
  return (
    facts.kind === 'text' || (facts.kind === 'control' && !children.some((child) => child.facts.kind !== 'control'))
  );
}

/** Gives what a person reads in a leaf. A field gives its value, which a private one does not have. */
export function wordsIn(item: Item): string {
  const { element, facts, shown } = item;
  if (facts.role === 'text' && facts.name) return withMarks(item, facts.name);
  // A searchable select's value is the text beside its empty input.
  if (facts.role === 'combobox' && element instanceof HTMLInputElement && !element.value) return '';
  if (facts.kind === 'text') return facts.role === 'img' ? '' : [facts.name, facts.value].filter(Boolean).join(' ');
  if (FIELD_ROLES.has(facts.role)) return facts.value ?? '';
  return (
    shown ??
    (!facts.nameFrom && (facts.evidence === 'delegated' || facts.evidence === 'hover') ? (facts.name ?? '') : '')
  );
}

export function linesOf(leaves: readonly Item[]): Line[] {
  const lines: Line[] = [];
  for (const item of leaves) {
    const block = blockOf(item.element);
    const last = lines.at(-1);
    if (last?.block === block) last.items.push(item);
    else lines.push({ block, items: [item] });
  }
  return lines;
}

function blockOf(element: Element): Element {
  const parent = /^(inline|contents|ruby)/.test(getComputedStyle(element).display) && composedParent(element);
  return parent ? blockOf(parent) : element;
}

export function textOfLine({ items }: Line): string {
  let text = '';
  let last: Item | undefined;
  for (const item of items) {
    const words = wordsIn(item);
    if (!words) continue;
    const punctuated = /^[.,;:!?)\]”’]+(\s|$)/.test(words) || /[([“‘]/.test(text.slice(-1));
    text += !last || punctuated || abuts(last, 'nextSibling') || abuts(item, 'previousSibling') ? words : ` ${words}`;
    last = item;
  }
  return text;
}

/** Gives each line a line of text, but keeps the cells of an inner table's row on one. */
function textOfLines(lines: readonly Line[]): string {
  let text = '';
  let cell: Element | undefined;
  for (const line of lines) {
    const words = textOfLine(line);
    if (!words) continue;
    const beside = cell && cell !== line.block && cell.parentElement === line.block.parentElement;
    text += text ? `${beside ? ' | ' : '\n'}${words}` : words;
    cell = line.block instanceof HTMLTableCellElement ? line.block : undefined;
  }
  return text;
}

/** Gives the words of some items, a line for each block. Where there are none, a picture or a tick speaks. */
export function textOf(items: readonly Item[]): string {
  const leaves = leavesOf(items);
  const [only] = leaves;
  if (!only) return '';
  const text = leaves.length === 1 ? wordsIn(only) : textOfLines(linesOf(leaves));
  if (text) return text;
  return leaves
    .flatMap(({ facts }) => (facts.checked ? 'checked' : facts.role === 'img' && facts.name) || [])
    .join(' ');
}

/** Gives each address that the items link to, once. */
export function linksOf(items: readonly Item[]): RecordLink[] | undefined {
  let links: Map<string, RecordLink> | undefined;
  someItem(items, ({ facts: { href, name, nameFrom }, shown }) => {
    if (!href || href.endsWith('#')) return false;
    links ??= new Map();
    // A picture often links to the same place as the title after it.
    if (!links.get(href)?.text || (shown && !links.get(href)?.text?.includes(shown) && links.size === 1)) {
      links.set(href, { text: nameFrom ? undefined : name, href });
    }
    return false;
  });
  return links && [...links.values()];
}
