import { words } from '../dom.ts';
import { statedName, unseenName } from '../meaning/names.ts';
import type { View } from '../sight/view.ts';
import type { Found } from './controls.ts';
import { type Item, itemOf } from './item.ts';

const PLAIN_SHAPES = words('circle ellipse rect polygon');
const LARGEST_ICON_PX = 64;
const MAX_PLAIN_SHAPES = 40;

/** Tells a drawing from an icon. */
export function isLarge({ box }: View): boolean {
  return box.width > LARGEST_ICON_PX && box.height > LARGEST_ICON_PX;
}

/** Gives what an SVG element shows. A shape counts if it has a name, or is one of a few plain ones in a drawing. */
export function drawingPart({ view, content, sight }: Found): readonly Item[] {
  const { element } = view;
  if (view.tag === 'svg') {
    const plain = (item: Item) => item.facts.kind === 'text' && !item.facts.name;
    return content.filter(plain).length > MAX_PLAIN_SHAPES ? content.filter((item) => !plain(item)) : content;
  }
  if (!(element instanceof SVGGeometryElement)) return content;
  let drawing = view.parent;
  while (drawing && drawing.tag !== 'svg') drawing = drawing.parent;
  if (!drawing || !isLarge(drawing) || !view.seen) return content;
  const name = statedName(element, sight) || unseenName(element, sight);
  if (name) return [itemOf(element, { kind: 'text', role: 'img', name })];
  return PLAIN_SHAPES.has(view.tag) ? [itemOf(element, { kind: 'text', role: 'img' })] : content;
}
