import type { Node } from '../../../schemas/types.gen.ts';
import type { Item } from './item.ts';
import { looksOf } from './look.ts';

/** A ref with the node that it last stood for. */
export interface Place {
  node: Node;
  item: Item;
  parent: Place | undefined;
  /** The first and the last outline that held it. */
  born: number;
  turn: number;
  /** The text before it among its siblings. */
  after?: string;
  /** It can be found by its ref. */
  listed: boolean;
}

/** Turns items into the flat list of nodes. A node that did not change stays the same object. */
export class Outline {
  /** The places of the latest outline, in reading order. */
  places: Place[] = [];
  private turn = 0;
  private refs = 0;
  private readonly prefix: string;
  // An element can give both a group and the text in it.
  private readonly ofTexts = new WeakMap<Element | Text, Place>();
  private readonly ofOthers = new WeakMap<Element | Text, Place>();

  constructor(prefix: string) {
    this.prefix = prefix;
  }

  draw(items: readonly Item[]): void {
    this.turn++;
    this.places = [];
    this.add(items, undefined);
  }

  holds(place: Place): boolean {
    return place.turn === this.turn;
  }

  /** Gives the place of an element in the latest outline. */
  placeOf(element: Element): Place | undefined {
    return [this.ofOthers.get(element), this.ofTexts.get(element)].find((place) => place && this.holds(place));
  }

  private add(siblings: readonly Item[], parent: Place | undefined): void {
    const items = withoutRepeatedLabels(siblings);
    const looks = looksOf(items);
    let text: string | undefined;
    for (const item of items) {
      const place = this.place(item, parent, looks?.get(item));
      place.turn = this.turn;
      place.parent = parent;
      place.after = text;
      if (item.facts.kind === 'text') text = item.facts.name;
      this.places.push(place);
      if (item.children.length > 0) this.add(item.children, place);
    }
  }

  private place(item: Item, parent: Place | undefined, look: string | undefined): Place {
    const parentRef = parent?.node.ref;
    const last = item.place;
    if (last?.item === item && last.node.parent === parentRef && last.node.look === look && !this.holds(last))
      return last;

    const { facts, anchor } = item;
    const known =
      facts.role === 'text' || facts.evidence === 'delegated' || facts.evidence === 'hover'
        ? this.ofTexts
        : this.ofOthers;
    let place = known.get(anchor);
    if (place && (place.node.role !== facts.role || place.node.name !== facts.name || this.holds(place)))
      place = undefined;
    const node: Node = { ref: place?.node.ref ?? this.prefix + ++this.refs, parent: parentRef, ...facts };
    if (look) node.look = look;
    if (!place) {
      place = { node, item, parent, born: this.turn, turn: 0, after: undefined, listed: false };
      known.set(anchor, place);
    } else if (!same(place.node, node)) {
      place.node = node;
    }
    place.item = item;
    item.place = place;
    return place;
  }
}

/** Drops the text of a label where the field beside it already bears it as its name. */
function withoutRepeatedLabels(items: readonly Item[]): readonly Item[] {
  if (!items.some((item) => item.labels)) return items;
  const names = new Map(items.map((item) => [item.element, item.facts.name]));
  return items.filter(({ labels, facts }) => !labels || !names.get(labels)?.includes(facts.name ?? ''));
}

function same(one: object, other: object): boolean {
  const [left, right] = [one as Record<string, unknown>, other as Record<string, unknown>];
  for (const key in left) {
    const [a, b] = [left[key], right[key]];
    if (a !== b && !(a && b && typeof a === 'object' && typeof b === 'object' && same(a, b))) return false;
  }
  for (const key in right) if (!(key in left)) return false;
  return true;
}
