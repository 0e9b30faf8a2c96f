import type { Node } from '../../../schemas/types.gen.ts';
import { words } from '../dom.ts';
import { ITEM_ROLES, isNativeField } from '../meaning/roles.ts';
import type { Facts } from '../meaning/states.ts';
import { isPlainText, same } from '../pack.ts';
import { type Item, isControl } from './item.ts';
import { looksOf } from './look.ts';

const FEWEST_RETIRED = 2000;
const MAX_SUBJECT_PARTS = 8;
const ACTING_ROLES = words('button link generic checkbox switch radio');
/** A record's number or date, unlike a price, a time or a small count, does not change while it is the same record. */
const SERIAL = /^(#\d+|\d[\d/-]{2,})$/;

/** A ref with the node that it last stood for. */
export interface Place {
  node: Node;
  item: Item;
  parent: Place | undefined;
  /** The row or card around it, as that was when the outline last held it. */
  record: Item | undefined;
  /** The first words of the record that a control acts on. A list can reuse the same elements for another record. */
  subject: string;
  /** The first and the last outline that held it. */
  born: number;
  turn: number;
  /** The text before it among its siblings. */
  after?: string;
}

/** Turns items into the flat list of nodes. A node that did not change stays the same object. */
export class Outline {
  /** The places of the latest outline, in reading order. */
  places: Place[] = [];
  private turn = 0;
  /** Every place by the number in its ref, for as long as it is kept. */
  private readonly numbered = new Map<number, Place>();
  private refs = 0;
  private readonly prefix: string;
  // An element can give both a group and the text in it.
  private readonly ofTexts = new Map<Element | Text, Place>();
  private readonly ofOthers = new Map<Element | Text, Place>();

  constructor(prefix: string) {
    this.prefix = prefix;
  }

  draw(items: readonly Item[]): void {
    this.turn++;
    this.places = [];
    this.add(items, undefined, undefined);
    const room = 2 * this.places.length + FEWEST_RETIRED;
    if (this.numbered.size <= 2 * room) return;
    for (const [number, place] of this.numbered) {
      if (this.numbered.size <= room || this.holds(place)) continue;
      this.numbered.delete(number);
      for (const known of [this.ofTexts, this.ofOthers])
        if (known.get(place.item.anchor) === place) known.delete(place.item.anchor);
    }
  }

  /** Gives the place of a ref, also one that has lately left the page. */
  find(ref: string): Place | undefined {
    const place = this.numbered.get(Number(ref.slice(this.prefix.length)));
    return place?.node.ref === ref ? place : undefined;
  }

  /** Gives the place of a ref in the latest outline. */
  current(ref: string): Place | undefined {
    const place = this.find(ref);
    return place && this.holds(place) ? place : undefined;
  }

  holds(place: Place): boolean {
    return place.turn === this.turn;
  }

  /** Gives the place of an element in the latest outline. */
  placeOf(element: Element): Place | undefined {
    return [this.ofOthers.get(element), this.ofTexts.get(element)].find((place) => place && this.holds(place));
  }

  private add(siblings: readonly Item[], parent: Place | undefined, record: Item | undefined): void {
    const items = withoutRepeatedLabels(siblings);
    const looks = looksOf(items);
    let text: string | undefined;
    for (const item of items) {
      const place = this.place(item, parent, looks?.get(item), record && actsOn(record, item) ? subjectOf(record) : '');
      place.record = record;
      place.turn = this.turn;
      place.parent = parent;
      place.after = text;
      if (item.facts.kind === 'text') text = item.facts.name;
      this.places.push(place);
      if (item.children.length > 0) this.add(item.children, place, ITEM_ROLES.has(item.facts.role) ? item : record);
    }
  }

  /** Gives a place back if it is neither taken in this outline nor dropped for good. */
  private usable(place: Place): Place | undefined {
    return place.turn === this.turn - 1 || (!this.holds(place) && this.find(place.node.ref)) ? place : undefined;
  }

  private place(item: Item, parent: Place | undefined, look: string | undefined, subject: string): Place {
    const parentRef = parent?.node.ref;
    const last = item.place && this.usable(item.place);
    if (last?.item === item && last.node.parent === parentRef && last.node.look === look && last.subject === subject)
      return last;

    const { facts, anchor } = item;
    const known =
      facts.role === 'text' || facts.evidence === 'delegated' || facts.evidence === 'hover'
        ? this.ofTexts
        : this.ofOthers;
    let place = known.get(anchor);
    place =
      place?.node.role === facts.role && place.node.name === facts.name && place.subject === subject
        ? this.usable(place)
        : undefined;
    const node = nodeOf(place?.node.ref ?? this.prefix + ++this.refs, parentRef, facts);
    if (look) node.look = look;
    if (!place) {
      place = { node, item, parent, record: undefined, subject, born: this.turn, turn: 0, after: undefined };
      known.set(anchor, place);
      this.numbered.set(this.refs, place);
    } else if (!same(place.node, node)) {
      place.node = node;
    }
    place.item = item;
    item.place = place;
    return place;
  }
}

function nodeOf(ref: string, parent: string | undefined, facts: Facts): Node {
  return isPlainText(facts)
    ? { ref, parent, kind: 'text', role: 'text', name: facts.name }
    : Object.assign({ ref, parent }, facts);
}

/** A card may be a part of a form, whose fields stay the same whatever message appears above them. */
function actsOn(record: Item, { facts, element }: Item): boolean {
  if (facts.kind !== 'control') return false;
  return (
    ACTING_ROLES.has(facts.role) ||
    (record.facts.role === 'row' && (facts.role === 'combobox' || isNativeField(element)))
  );
}

function subjectOf(record: Item): string {
  if (record.shown && record.children.every(isControl)) return record.shown;
  let numbers = '';
  for (const { facts } of record.children.slice(0, MAX_SUBJECT_PARTS)) {
    if ((facts.kind !== 'text' && facts.role !== 'link') || !facts.name) continue;
    if (/\p{L}/u.test(facts.name)) return numbers + facts.name;
    if (SERIAL.test(facts.name)) numbers += `${facts.name} `;
  }
  return numbers;
}

/** Drops the text of a label where the field beside it already bears it as its name. */
function withoutRepeatedLabels(items: readonly Item[]): readonly Item[] {
  if (!items.some((item) => item.labels)) return items;
  const names = new Map(items.map((item) => [item.element, item.facts.name]));
  return items.filter(({ labels, facts }) => !labels || !names.get(labels)?.includes(facts.name ?? ''));
}
