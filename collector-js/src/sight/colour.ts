/** Red, green and blue from 0 to 255, and alpha from 0 to 1. */
export type Colour = readonly [number, number, number, number];

export const CLEAR = 'rgba(0, 0, 0, 0)';
const MAX_REMEMBERED = 2000;
const parsed = new Map<string, Colour>();
let brush: OffscreenCanvasRenderingContext2D | null | undefined;

/** Reads a computed colour of any colour space. */
export function parseColour(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = css.startsWith('rgb')
      ? (css.match(/[\d.]+/g) ?? []).map(Number)
      : painted(css);
    colour = [red, green, blue, alpha];
    if (parsed.size === MAX_REMEMBERED) parsed.clear();
    parsed.set(css, colour);
  }
  return colour;
}

function painted(css: string): number[] {
  brush ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!brush) return [];
  brush.clearRect(0, 0, 1, 1);
  brush.fillStyle = CLEAR;
  brush.fillStyle = css;
  brush.fillRect(0, 0, 1, 1);
  return [...brush.getImageData(0, 0, 1, 1).data].map((channel, i) => (i === 3 ? channel / 255 : channel));
}

/** Gives the colour that results from painting one over another. */
export function blend(over: Colour, under: Colour): Colour {
  const mix = (i: 0 | 1 | 2) => over[i] * over[3] + under[i] * (1 - over[3]);
  return [mix(0), mix(1), mix(2), 1];
}

/** Says whether ink on a ground differs too little from it to be read. */
export function vanishesOn(ink: Colour, ground: Colour): boolean {
  const distance = Math.max(Math.abs(ink[0] - ground[0]), Math.abs(ink[1] - ground[1]), Math.abs(ink[2] - ground[2]));
  return distance * ink[3] < 12;
}

// Each name holds up to that hue, in degrees.
const HUES: readonly (readonly [number, string])[] = [
  [15, 'red'],
  [45, 'orange'],
  [70, 'yellow'],
  [165, 'green'],
  [195, 'cyan'],
  [260, 'blue'],
  [290, 'purple'],
  [320, 'magenta'],
  [345, 'pink'],
  [361, 'red'],
];

/** Gives the everyday name of a colour. */
export function colourName([red, green, blue]: Colour): string {
  const most = Math.max(red, green, blue);
  const spread = most - Math.min(red, green, blue);
  const light = (most - spread / 2) / 255;
  if (spread < 24) return light < 0.15 ? 'black' : light > 0.92 ? 'white' : 'grey';
  const sector =
    most === red ? (green - blue) / spread : most === green ? 2 + (blue - red) / spread : 4 + (red - green) / spread;
  const hue = (sector * 60 + 360) % 360;
  const name = HUES.find(([end]) => hue < end)?.[1] ?? 'red';
  if (name === 'red' && light > 0.75 && hue > 180 && hue < 356) return 'pink';
  if (name === 'orange' && light < 0.36) return 'brown';
  if (name === 'yellow' && light < 0.3) return 'olive';
  if (name === 'magenta' && light < 0.36) return 'purple';
  return light > 0.75 && name !== 'pink' ? `light ${name}` : light < 0.22 ? `dark ${name}` : name;
}
