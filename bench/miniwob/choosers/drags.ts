// Tasks that are won by dragging one node to another.
import {
  counterpart,
  drag,
  type Family,
  type Node,
  named,
  nodes,
  nth,
  offering,
  outOfReach,
  submit,
  withRole,
} from './jev.ts';
import { all, asked, centre, goal, least, one, ordinals, quoted, textOf } from './page.ts';
import { kindOf } from './shapes.ts';

const DIRECTIONS: Record<string, [number, number]> = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };

/** Gives the observed text, button or canvas that lies best, judged by the way to it from an element. */
function landmark(from: Element, cost: (dx: number, dy: number) => number): Node {
  const marks = all('#query, #area button, #reward-display label, #click-canvas');
  const best = least(marks, (mark) => cost(centre(mark).x - centre(from).x, centre(mark).y - centre(from).y));
  return best instanceof HTMLCanvasElement ? nth(withRole('canvas'), 0) : named(textOf(best), nodes());
}

function furthest(direction: string): Node {
  const [x, y] = DIRECTIONS[direction] ?? [0, 0];
  return landmark(document.body, (dx, dy) => -(dx * x + dy * y));
}

const items = () => all('#sortable li').map(textOf);
const move = (item: string, place: number) =>
  drag(named(item, offering('drag')), named(items()[place] ?? '', offering('drag')));

function placeInList(from: number): number {
  if (/by one/.test(goal())) return from + (/ up /.test(goal()) ? -1 : 1);
  return /the top/.test(goal()) ? 0 : /the bottom/.test(goal()) ? 4 : ordinals()[0];
}

function placeInGrid(from: number): number {
  const [dx, dy] = DIRECTIONS[/(\w+) by one/.exec(goal())?.[1] ?? ''] ?? [];
  if (dx !== undefined && dy !== undefined) return from + dx + 3 * dy;
  const third = (first: string, last: string) => (goal().includes(first) ? 0 : goal().includes(last) ? 2 : 1);
  return 3 * third(' top', ' bottom') + third(' left', ' right');
}

function reorder(place: (from: number) => number): Promise<void> {
  const item = items().find((name) => goal().startsWith(`Drag ${name} `)) ?? '';
  return move(item, place(items().indexOf(item)));
}

async function sortShapes(): Promise<void> {
  const [wanted] = asked(/all (\w+)/);
  const pieces = all('svg > :not(#shape-container)');
  const boxes = withRole('img').filter((node) => node.kind === 'text');
  for (const piece of pieces) {
    const fits = wanted === `${kindOf(piece)}s` || wanted === piece.getAttribute('fill');
    if (fits || goal().includes('right box'))
      await drag(counterpart(piece, pieces, offering('drag')), nth(boxes, fits ? 0 : 1));
  }
  await submit();
}

const nudge = () => drag(nth(offering('drag'), 0), furthest(asked(/ (\w+) then/)[0])).then(submit);

export const drags: Family = {
  'draw-circle': outOfReach('a drag is a straight line'),
  'drag-cube': () =>
    quoted()[0] === textOf(one('.active')) ? submit() : outOfReach('nothing shows that the cube turns')(),
  'highlight-text': outOfReach('no operation selects plain text'),
  'drag-box': () => drag(named('s', offering('drag')), named('L', nodes())).then(submit),
  'drag-circle': nudge,
  'drag-single-shape': nudge,
  'drag-items': () => reorder(placeInList),
  'drag-items-grid': () => reorder(placeInGrid),
  'drag-shapes': sortShapes,

  'drag-sort-numbers': async () => {
    const sorted = items().toSorted((a, b) => Number(a) - Number(b));
    for (const [place, item] of sorted.entries()) if (items()[place] !== item) await move(item, place);
    await submit();
  },

  'draw-line': async () => {
    const slant = (dx: number, dy: number) => Math.abs(goal().includes('vertical') ? dx : dy);
    await drag(nth(offering('drag').reverse(), 0), landmark(one('circle'), slant));
    await submit();
  },

  'resize-textarea': async () => {
    const [side, size] = asked(/the (width|height) is (\w+)/);
    const corner = counterpart(one('.ui-resizable-se'), all('.ui-resizable-handle'), offering('drag'));
    // The middle of the box is nearer to its top left than its corner is.
    const to = size === 'smaller' ? nth(offering('fill'), 0) : furthest(side === 'width' ? 'right' : 'down');
    await drag(corner, to);
    await submit();
  },
};
