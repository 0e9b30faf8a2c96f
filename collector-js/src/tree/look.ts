import { FIELD_ROLES } from '../meaning/roles.ts';
import { CLEAR, colourName, parseColour } from '../sight/colour.ts';
import { type Item, isControl } from './item.ts';

const SHAPES: Record<string, string> = { circle: 'circle', ellipse: 'ellipse', rect: 'rectangle', line: 'line' };
const MAX_TWINS = 1000;
const NOTICEABLY_LARGER = 1.3;

const inDrawing = ({ element }: Item) => element instanceof SVGElement && element.localName !== 'svg';
const hasLook = (item: Item | undefined) =>
  item !== undefined && (isControl(item) || (!item.facts.name && inDrawing(item)));

/** Describes what has no name, and tells apart the controls that have one role and name and no text between them. */
export function looksOf(siblings: readonly Item[]): Map<Item, string> | undefined {
  let looks: Map<Item, string> | undefined;
  for (let start = 0, end = 0; start < siblings.length; start = ++end) {
    while (hasLook(siblings[end])) end++;
    if (end === start || (end - start === 1 && siblings[start]?.facts.name)) continue;
    const unlinked = siblings.slice(start, end).filter(({ facts }) => !facts.href || facts.href.endsWith('#'));
    for (const twins of Map.groupBy(unlinked, ({ facts }) => `${facts.role} ${facts.name ?? ''}`).values()) {
      const [first] = twins;
      if (!first || twins.length > MAX_TWINS) continue;
      const plain =
        FIELD_ROLES.has(first.facts.role) ||
        first.facts.checked !== undefined ||
        (first.facts.name && !(first.element instanceof SVGTextElement));
      if (twins.length === 1 && plain) continue;
      looks ??= new Map();
      for (const [i, look] of describeTwins(twins).entries()) if (look) looks.set(twins[i] as Item, look);
    }
  }
  return looks;
}

function describeTwins(twins: readonly Item[]): string[] {
  const paints = twins.map((twin) => paintOf(twin.element));
  if (twins.length === 1) return paints;
  const drawn = twins.some(inDrawing);
  const showPaint = drawn || new Set(paints).size > 1;
  const boxes = twins.map((twin) => twin.element.getBoundingClientRect());
  const sizes = drawn ? sizesOf(boxes) : [];
  return positionsOf(boxes).map((position, i) =>
    [[sizes[i], showPaint && paints[i]].filter(Boolean).join(' '), position].filter(Boolean).join(', '),
  );
}

function sizesOf(boxes: readonly DOMRect[]): string[] {
  const spans = boxes.map((box) => Math.max(box.width, box.height));
  const [least, most] = [Math.min(...spans), Math.max(...spans)];
  return most < least * NOTICEABLY_LARGER
    ? []
    : spans.map((span) => (span > Math.sqrt(least * most) ? 'large' : 'small'));
}

function positionsOf(boxes: readonly DOMRect[]): string[] {
  const corners = boxes.map(
    (box) => [Math.round(box.top - (boxes[0]?.top ?? 0)), Math.round(box.left - (boxes[0]?.left ?? 0))] as const,
  );
  const stops = (axis: 0 | 1) => [...new Set(corners.map((corner) => corner[axis]))].sort((a, b) => a - b);
  const [rows, columns] = [stops(0), stops(1)];
  const grid =
    rows.length > 1 &&
    columns.length > 1 &&
    (rows.length - 1) * columns.length < boxes.length &&
    new Set(corners.map(String)).size === boxes.length;
  return corners.map(([top, left], i) =>
    grid ? `row ${rows.indexOf(top) + 1}, column ${columns.indexOf(left) + 1}` : `${i + 1} of ${boxes.length}`,
  );
}

/** Gives an element's main colour, with its shape if it is part of a drawing. */
function paintOf(element: Element): string {
  const style = getComputedStyle(element);
  const named = (css: string) =>
    css === 'none' || css === CLEAR || css.startsWith('url') ? '' : colourName(parseColour(css));
  if (element instanceof SVGGraphicsElement && element.localName !== 'svg') {
    const corners = element instanceof SVGPolygonElement ? element.points.length : 0;
    const shape = corners === 3 ? 'triangle' : corners ? 'polygon' : SHAPES[element.localName];
    return [named(style.fill) || named(style.stroke), shape].filter(Boolean).join(' ');
  }
  const only = element.childElementCount === 1 && element.localName !== 'svg' ? element.firstElementChild : null;
  const lettered = element.localName === 'svg' || element.textContent?.trim();
  return (
    (only?.localName !== 'svg' && only && paintOf(only)) ||
    named(style.backgroundColor) ||
    (lettered || only ? named(style.color) : '')
  );
}
