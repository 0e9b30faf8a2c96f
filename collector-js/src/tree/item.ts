import type { Op } from '../../../schemas/types.gen.ts';
import type { Facts } from '../meaning/states.ts';
import type { Place } from './outline.ts';

/** A node as the walk finds it, before it has a ref. Items are cached, so a change makes a copy. */
export interface Item {
  readonly element: Element;
  /** What its ref is tied to: its element, or where its text starts. */
  readonly anchor: Element | Text;
  readonly facts: Facts;
  readonly children: readonly Item[];
  /** The words that a control shows, whatever it is named. */
  readonly shown?: string;
  /** The field that this text is a label of. */
  readonly labels?: Element;
  /** Where the outline last put it. */
  place?: Place;
}

export const NO_ITEMS: readonly Item[] = [];

export function itemOf(element: Element, facts: Facts, children = NO_ITEMS, shown?: string): Item {
  return { element, anchor: element, facts, children, shown, labels: undefined, place: undefined };
}

/** Copies an item with some facts changed. */
export function amended(item: Item, facts: Partial<Facts>, children = item.children): Item {
  return { ...item, facts: { ...item.facts, ...facts }, children, place: undefined };
}

export function withOp(item: Item, op: Op): Item {
  const ops = item.facts.ops ?? [];
  return ops.includes(op) ? item : amended(item, { ops: [...ops, op] });
}

export function isControl(item: Item): boolean {
  return item.facts.kind === 'control';
}

/** Says whether any of the items or their descendants passes a test. */
export function someItem(items: readonly Item[], holds: (item: Item) => boolean): boolean {
  return items.some((item) => holds(item) || someItem(item.children, holds));
}

/** Gives the visible words of the items, stopping soon after a length. Controls count only on request. */
export function wordsOf(
  items: readonly Item[],
  limit: number,
  controls: (item: Item) => boolean = () => false,
): string {
  let text = '';
  const add = (list: readonly Item[]) => {
    for (const item of list) {
      if (text.length > limit) return;
      const { kind, name, role } = item.facts;
      const words = item.shown ?? name;
      if (kind === 'control' && !controls(item)) continue;
      if (item.children.length > 0) add(item.children);
      else if (kind !== 'group' && role !== 'img' && words) text += text ? ` ${words}` : words;
    }
  };
  add(items);
  return text;
}
