// An area of an image map has no box of its own, though the pointer hits it.
import { imageOf } from '../../../collector-js/src/index.ts';

/** Gives the picture of an area, and any other element as it is. */
export function drawnAs(element: Element): Element {
  return (element instanceof HTMLAreaElement && imageOf(element.closest('map'))) || element;
}

/** Gives the box around an element, or around an area's shape. */
export function boxOf(element: Element): DOMRect {
  const drawn = drawnAs(element);
  const box = drawn.getBoundingClientRect();
  if (!(element instanceof HTMLAreaElement) || element.shape.toLowerCase() === 'default') return box;
  const numbers = element.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(element.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [corners.filter((_, i) => i % 2 === 0), corners.filter((_, i) => i % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const scale = box.width / (drawn as HTMLElement).offsetWidth;
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  return ys.length ? new DOMRect(box.x + scale * left, box.y + scale * top, scale * width, scale * height) : box;
}
