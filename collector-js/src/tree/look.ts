import { CLEAR, colourName, parseColour } from '../sight/colour.ts';
import { type Item, isControl } from './item.ts';

const SHAPES: Record<string, string> = { circle: 'circle', ellipse: 'ellipse', rect: 'rectangle', line: 'line' };
const MAX_TWINS = 1000;

/** Tells apart the controls that have one role and name, and no text between them. */
export function looksOf(siblings: readonly Item[]): Map<Item, string> | undefined {
  let looks: Map<Item, string> | undefined;
  for (let start = 0, end = 0; start < siblings.length; start = ++end) {
    while (end < siblings.length && isControl(siblings[end] as Item)) end++;
    const lone = end - start === 1 && siblings[start]?.facts.name;
    if (end === start || lone) continue;
    const sets = Map.groupBy(
      siblings.slice(start, end),
      ({ facts }) => facts.href ?? `${facts.role} ${facts.name ?? ''}`,
    );
    for (const twins of sets.values()) {
      const [first] = twins;
      if (!first || first.facts.href || twins.length > MAX_TWINS) continue;
      if (twins.length === 1 && (first.facts.name || first.facts.inputType)) continue;
      looks ??= new Map();
      for (const [i, look] of describeTwins(twins).entries()) if (look) looks.set(twins[i] as Item, look);
    }
  }
  return looks;
}

function describeTwins(twins: readonly Item[]): string[] {
  const boxes = twins.map((twin) => twin.element.getBoundingClientRect());
  const paints = twins.map((twin) => paintOf(twin.element));
  const showPaint = twins.length === 1 || twins[0]?.element instanceof SVGElement || new Set(paints).size > 1;
  const stops = (side: 'top' | 'left') => [...new Set(boxes.map((box) => Math.round(box[side])))].sort((a, b) => a - b);
  const [rows, columns] = [stops('top'), stops('left')];
  const grid = rows.length > 1 && columns.length > 1 && rows.length * columns.length < twins.length + columns.length;
  return boxes.map((box, i) => {
    const position = grid
      ? `row ${rows.indexOf(Math.round(box.top)) + 1}, column ${columns.indexOf(Math.round(box.left)) + 1}`
      : `${i + 1} of ${twins.length}`;
    return [showPaint && paints[i], twins.length > 1 && position].filter(Boolean).join(', ');
  });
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
  const inner = element.childElementCount === 1 && element.firstElementChild ? paintOf(element.firstElementChild) : '';
  return inner || named(style.backgroundColor) || (element.textContent?.trim() ? named(style.color) : '');
}
