// Tasks about colours and drawn shapes.
import { click, counterpart, type Family, type Node, named, offering, outOfReach, roleless, submit } from './jev.ts';
import { all, asked, least, one, textOf } from './page.ts';

const NEEDS_A_POINT = outOfReach('the answer is a point that no element marks');
const FIGURES: Record<string, string> = { rect: 'rectangle', circle: 'circle', polygon: 'triangle' };

/** Gives the node of a part of the drawing. The drawing itself, if it listens too, comes before its parts. */
export function part(element: Element | undefined, selector = 'svg > *'): Node {
  const parts = all(selector);
  const observed = roleless().filter((node) => !roleless().some((inner) => inner.parent === node.ref));
  return counterpart(element, parts, observed);
}

export function kindOf(shape: Element): string {
  return FIGURES[shape.localName] ?? (/\d/.test(textOf(shape)) ? 'digit' : 'letter');
}

/** Gives the shapes that fit words such as "small red digit". */
function described(words: string): SVGGraphicsElement[] {
  return all<SVGGraphicsElement>('svg > *').filter((shape) => {
    const isText = shape.localName === 'text';
    const size = isText ? Number.parseInt(shape.getAttribute('font-size') ?? '', 10) : shape.getBBox().width;
    const traits = [
      'item',
      size > 15 ? 'large' : 'small',
      shape.getAttribute('fill'),
      kindOf(shape),
      isText ? textOf(shape) : 'shape',
    ];
    return words.split(' ').every((word) => traits.includes(word));
  });
}

export const shapes: Family = {
  'bisect-angle': NEEDS_A_POINT,
  'find-midpoint': NEEDS_A_POINT,
  'right-angle': NEEDS_A_POINT,
  'hot-cold': NEEDS_A_POINT,
  'click-shape': () => click(part(described(asked(/on a (.*)/)[0])[0])),
  'count-shape': () =>
    click(
      named(
        String(described(asked(/many (.*)s are/)[0]).length),
        offering('click').filter((node) => node.role === 'button'),
      ),
    ),
  'identify-shape': () => click(textOf(one(`[data-type=${kindOf(one('svg > *'))}]`))),
  'grid-coordinate': () => click(part(one(`[id="${asked(/(\(.*\))/)[0]}"]`), 'circle')),
  'click-color': () => click(part(one(`#area [data-color=${asked(/the (\w+) colored/)[0]}]`), '.color')),
  'circle-center': () => click(part(one('circle'))).then(submit),

  'click-shades': async () => {
    for (const shade of all(`[data-color=${asked(/of (\w+)/)[0]}]`)) await click(part(shade, '#area span'));
    await submit();
  },

  'ascending-numbers': async () => {
    await click('1');
    while (all('rect').length > 1) await click(part(one('rect')));
    await click(part(one('rect')));
  },

  // The drawing is on a canvas, so the sides are counted from its pixels.
  'count-sides': () => {
    const { data, width } =
      one<HTMLCanvasElement>('#c').getContext('2d')?.getImageData(0, 0, 150, 100) ?? new ImageData(1, 1);
    let [ink, distance] = [0, 0];
    for (let i = 0; i < data.length / 4; i++) {
      const alpha = data[4 * i + 3] ?? 0;
      ink += alpha;
      distance += alpha * Math.hypot((i % width) - 74.5, Math.floor(i / width) - 49.5) ** 2;
    }
    // The mean square distance of a regular polygon's outline from its centre, plus that across the stroke.
    const expected = (sides: number) =>
      35 ** 2 * (Math.cos(Math.PI / sides) ** 2 + Math.sin(Math.PI / sides) ** 2 / 3) + 2.25;
    return click(String(least([3, 4, 5, 6, 7], (sides) => Math.abs(expected(sides) - distance / ink))));
  },
};
