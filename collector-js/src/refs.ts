import { ITEM_ROLES } from './meaning/roles.ts';
import { type Item, wordsOf } from './tree/item.ts';
import type { Outline, Place } from './tree/outline.ts';

const MAX_RETIRED = 100_000;
const MAX_CONTEXT = 400;

/** Finds places by ref, also those that have left the page, so that a replaced element can be found again. */
export class Refs {
  private readonly outline: Outline;
  private readonly known = new Map<string, Place>();

  constructor(outline: Outline) {
    this.outline = outline;
  }

  /** Takes in the outline's latest places. */
  update(): void {
    const { known, outline } = this;
    for (const place of outline.places) {
      if (!place.listed) known.set(place.node.ref, place);
      place.listed = true;
    }
    const room = outline.places.length + Math.min(MAX_RETIRED, 2000 + 4 * outline.places.length);
    if (known.size <= room) return;
    for (const [ref, place] of known) {
      if (known.size <= (room + outline.places.length) / 2) break;
      if (outline.holds(place)) continue;
      known.delete(ref);
      place.listed = false;
    }
  }

  current(ref: string): Place | undefined {
    const place = this.known.get(ref);
    return place && this.outline.holds(place) ? place : undefined;
  }

  /** Gives the place of a ref, or else the only one with the same role and name in the same context. */
  resolve(ref: string): Place | undefined {
    const old = this.known.get(ref);
    if (!old || this.outline.holds(old)) return old;
    const { kind, role, name, href, look } = old.node;
    const context = contextOf(old);
    const equals = this.outline.places.filter((place) => {
      const { node } = place;
      if (node.name !== name || node.role !== role || node.kind !== kind || node.href !== href || node.look !== look)
        return false;
      // One that stood beside the old one is its twin, and not its replacement.
      return place.born > old.turn && contextOf(place) === context;
    });
    return equals.length === 1 ? equals[0] : undefined;
  }
}

/** Gives the groups around a place, with the words of the row or card that it is in. */
function contextOf(place: Place): string {
  const parts: string[] = [];
  let record: Item | undefined;
  for (let at = place.parent; at; at = at.parent) {
    parts.push(`${at.node.role} ${at.node.name ?? ''}`);
    if (ITEM_ROLES.has(at.node.role)) record ??= at.item;
  }
  parts.push(record ? wordsOf(record.children, MAX_CONTEXT, (item) => item.facts.role === 'link') : '');
  // Outside a record, only the text before a button tells what it acts on. A field is known by its own name.
  if (!record && (place.node.role === 'button' || place.node.evidence || !place.node.name))
    parts.push(place.after ?? '');
  return parts.join('\n');
}
