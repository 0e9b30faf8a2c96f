import { words } from '../dom.ts';
import { type Area, overlaps } from './area.ts';
import { CLEAR, parseColour } from './colour.ts';
import type { View } from './view.ts';

const PICTURES = words('img video canvas svg iframe object embed');
const MAX_NEIGHBOURS = 12;
const MAX_BACKDROP_DEPTH = 4;

/** Says whether an element's text, drawn in that box, can be told from what lies behind it. */
export function inkShows(view: View, box: Area): boolean {
  if (view.element instanceof SVGElement) return view.style.fill !== 'none' || view.style.stroke !== 'none';
  if (view.traits.contrasts) return true;
  const ink = parseColour(view.style.webkitTextFillColor);
  if (ink[3] < 0.05) return isOutlined(view) || someAncestor(view, (at) => at.style.backgroundClip === 'text');
  return isOutlined(view) || hasBackdrop(view, box);
}

function isOutlined({ style }: View): boolean {
  return style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px';
}

function someAncestor(view: View | undefined, holds: (view: View) => boolean): boolean {
  return view !== undefined && (holds(view) || someAncestor(view.parent, holds));
}

/** Looks for a picture or a coloured layer between the text and its background colour, as in a banner. */
function hasBackdrop(view: View, box: Area): boolean {
  for (let at: View | undefined = view; at; at = at.parent) {
    const { element, style } = at;
    if (style.backgroundImage !== 'none' || style.mixBlendMode !== 'normal') return true;
    for (const pseudo of ['::before', '::after']) {
      const layer = getComputedStyle(element, pseudo);
      if (layer.content !== 'none' && layer.position === 'absolute' && paints(layer)) return true;
    }
    if (parseColour(style.backgroundColor)[3] === 1)
      return at.parent !== undefined && at.tag !== 'body' && !overlaps(at.box, box);
    for (const way of ['previousElementSibling', 'nextElementSibling'] as const) {
      let neighbour = element[way];
      for (let i = 0; neighbour && i < MAX_NEIGHBOURS; i++, neighbour = neighbour[way]) {
        if (paintsAt(neighbour, box, MAX_BACKDROP_DEPTH)) return true;
      }
    }
  }
  return false;
}

function paints(style: CSSStyleDeclaration): boolean {
  return style.backgroundImage !== 'none' || style.backgroundColor !== CLEAR;
}

function paintsAt(element: Element, box: Area, depth: number): boolean {
  const own = element.getBoundingClientRect();
  const behind = overlaps(own, box, 3);
  if (behind && (PICTURES.has(element.localName) || paints(getComputedStyle(element)))) return true;
  if (depth === 0 || (!behind && own.width > 0 && own.height > 0)) return false;
  let child = element.firstElementChild;
  for (let i = 0; child && i < MAX_NEIGHBOURS; i++, child = child.nextElementSibling) {
    if (paintsAt(child, box, depth - 1)) return true;
  }
  return false;
}
