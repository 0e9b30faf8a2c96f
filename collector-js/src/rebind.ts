import { wordsOf } from './tree/item.ts';
import type { Outline, Place } from './tree/outline.ts';

const MAX_CONTEXT = 400;

/** Gives the place of a ref, or else its only replacement with the same role and name in the same context. */
export function rebind(outline: Outline, ref: string): Place | undefined {
  const old = outline.find(ref);
  if (!old || outline.holds(old)) return old;
  const { kind, role, name, href, look } = old.node;
  const context = contextOf(old);
  const equals = outline.places.filter((place) => {
    const { node } = place;
    if (node.name !== name || node.role !== role || node.kind !== kind || node.href !== href || node.look !== look)
      return false;
    return contextOf(place) === context;
  });
  const [only] = equals;
  // One that stood beside the old one is its twin, and not its replacement.
  return only && equals.length === 1 && only.born > old.turn ? only : undefined;
}

/** Gives the control that has replaced a ref's in the same record, which has only gained words, such as an error. */
export function successorOf(outline: Outline, ref: string): Place | undefined {
  const old = outline.find(ref);
  if (!old?.record) return undefined;
  const wordsAround = (place: Place) => contextOf(place).split(/\s+/);
  const words = wordsAround(old);
  const [only, other] = outline.places.filter((place) => {
    const { node, subject } = place;
    if (subject !== old.subject || node.role !== old.node.role || node.name !== old.node.name) return false;
    const kept = new Set(wordsAround(place));
    return words.every((word) => kept.has(word));
  });
  return only && !other && only.born > old.turn ? only : undefined;
}

/** Gives the groups around a place, with the words of the row or card that it is in. */
function contextOf(place: Place): string {
  const parts: string[] = [];
  const { record } = place;
  for (let at = place.parent; at; at = at.parent) parts.push(`${at.node.role} ${at.node.name ?? ''}`);
  parts.push(record ? wordsOf(record.children, MAX_CONTEXT, (item) => item.facts.role === 'link') : '');
  // Outside a record, only the text before a button tells what it acts on. A field is known by its own name.
  if (!record && (place.node.role === 'button' || place.node.evidence || !place.node.name))
    parts.push(place.after ?? '');
  return parts.join('\n');
}
