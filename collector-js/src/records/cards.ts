// Tells the groups that are one record from those that only hold records.
import { composedParent } from '../dom.ts';
import { ITEM_ROLES } from '../meaning/roles.ts';
import { type Item, someItem } from '../tree/item.ts';
import { isLeaf, leavesOf } from './words.ts';

const MAX_PARTS = 40;
const MAX_PARTS_ALONE = 12;
const NESTED_SHARE = 0.6;
const MIN_SHARED_PARTS = 2;

export const isTable = ({ facts: { role } }: Item) => role === 'table' || role === 'grid' || role === 'treegrid';
const isEntry = (item: Item) => ITEM_ROLES.has(item.facts.role) || (item.facts.kind === 'control' && !isLeaf(item));
const isTitle = ({ facts }: Item) => facts.level !== undefined || facts.href !== undefined;

/** Says whether an item is a card or list item of its own, given whether it has a sibling of its role. */
export function isRecord(item: Item, repeated: boolean): boolean {
  if (!isEntry(item)) return false;
  let count = 0;
  if (someItem(item.children, (inner) => isTable(inner) || inner.facts.role === 'frame' || ++count > 4 * MAX_PARTS))
    return false;
  const parts = leavesOf(item.children);
  if (!repeated && item.facts.role !== 'listitem' && (parts.length > MAX_PARTS_ALONE || !someItem([item], isTitle)))
    return false;
  if (parts.length > MAX_PARTS) return false;

  const nested = entriesIn(item.children).map((entry) => ({ entry, size: leavesOf([entry]).length }));
  const total = (list: typeof nested) => list.reduce((sum, { size }) => sum + size, 0);
  const branch = item.facts.role === 'listitem' && nested[0]?.entry.facts.role === 'listitem';
  if (branch && parts.length - total(nested) <= 1) return false;
  const rich = nested.filter(({ entry, size }) => size >= 3 || (size === 2 && someItem([entry], isTitle)));
  if (rich.length >= 2 && total(rich) > NESTED_SHARE * parts.length) return false;
  return !(
    nested.length >= 2 &&
    total(nested) === parts.length &&
    nested.every(({ size }) => size === nested[0]?.size)
  );
}

/**
 * Gives the outermost block below a holder that is of a neighbour's make. Unlike the walk, it lets their first parts
 * differ, as when one card of a list has a badge.
 */
export function twinAround(
  element: Element,
  holder: Element | undefined,
  known: Map<Element, Element | undefined>,
): Element | undefined {
  if (element === holder) return undefined;
  if (!known.has(element)) {
    const parent = composedParent(element);
    const outer = parent && twinAround(parent, holder, known);
    const twin = areTwins(element, element.previousElementSibling) || areTwins(element, element.nextElementSibling);
    known.set(element, outer ?? (twin ? element : undefined));
  }
  return known.get(element);
}

function areTwins(one: Element, other: Element | null): boolean {
  const make = (element: Element) => `${element.localName}.${element.classList[0]}`;
  if (!other || !one.classList[0] || make(one) !== make(other) || one.childElementCount > MAX_PARTS_ALONE) return false;
  const parts = (element: Element) => new Set(Array.from(element.children, make));
  return parts(one).intersection(parts(other)).size >= MIN_SHARED_PARTS;
}

function entriesIn(items: readonly Item[]): Item[] {
  return items.flatMap((item) => (isEntry(item) ? item : entriesIn(item.children)));
}

/** Gives a card's heading, or else its first link that has words. */
export function titleOf(items: readonly Item[]): Item | undefined {
  const first = (holds: (item: Item) => unknown) => {
    let found: Item | undefined;
    someItem(items, (item) => {
      if (holds(item)) found = item;
      return found !== undefined;
    });
    return found;
  };
  return first((item) => item.facts.level) ?? first((item) => item.facts.href && item.shown);
}
