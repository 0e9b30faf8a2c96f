/** A rectangle in viewport coordinates. */
export interface Area {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  /** Scrolling reaches all that the plain flow lays out in it. */
  readonly holdsFlow?: boolean;
}

export const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };

/** Says whether more than a sliver of the box lies in the area. Screen-reader text sits in a box of one pixel. */
export function overlaps(box: Area, area: Area, least = 1): boolean {
  return (
    Math.min(box.right, area.right) - Math.max(box.left, area.left) > least &&
    Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) > least
  );
}

export function intersect(one: Area, other: Area): Area {
  const left = Math.max(one.left, other.left);
  const top = Math.max(one.top, other.top);
  const right = Math.min(one.right, other.right);
  const bottom = Math.min(one.bottom, other.bottom);
  return right - left > 1 && bottom - top > 1 ? { left, top, right, bottom } : NOWHERE;
}

export function viewport(): Area {
  return { left: 0, top: 0, right: document.scrollingElement?.clientWidth ?? innerWidth, bottom: innerHeight };
}

/** Gives what scrolling can bring into the viewport. */
export function pageArea(): Area {
  const root = document.scrollingElement ?? document.documentElement;
  const styles = [document.documentElement, document.body ?? root].map((element) => getComputedStyle(element));
  // A page that hides its vertical overflow is most often only locked while a dialog is open.
  const sideways = !styles.some((style) => style.overflowX === 'hidden' || style.overflowX === 'clip');
  const spare = sideways ? Math.max(0, root.scrollWidth - innerWidth) : 0;
  const left = -scrollX - (styles[1]?.direction === 'rtl' ? spare : 0);
  return {
    left,
    top: -scrollY,
    right: Math.max(innerWidth, left + innerWidth + spare),
    bottom: Infinity,
    holdsFlow: sideways,
  };
}

/** Says whether a computed clip or clip-path leaves nothing of a box. */
export function cutsAll(shape: string, box: DOMRect): boolean {
  const [, kind, inside = ''] = /^(\w+)\((.*?)(?: round .*| at .*)?\)/.exec(shape) ?? [];
  const parts = inside.split(/[\s,]+/);
  const length = (part: string | undefined, whole: number) =>
    Number.parseFloat(part ?? '') * (part?.endsWith('%') ? whole / 100 : 1);
  const [first, second = first, third = first, fourth = second] = parts;
  switch (kind) {
    case 'rect':
      return length(third, 0) - length(first, 0) <= 1 || length(second, 0) - length(fourth, 0) <= 1;
    case 'inset':
      return (
        box.height - length(first, box.height) - length(third, box.height) <= 1 ||
        box.width - length(second, box.width) - length(fourth, box.width) <= 1
      );
    case 'circle':
    case 'ellipse':
      return length(first, box.width) <= 1 || length(second, box.height) <= 1;
    case 'polygon':
      return [box.width, box.height].some((whole, axis) => {
        const stops = parts.filter((_, i) => i % 2 === axis).map((part) => length(part, whole));
        return Math.max(...stops) - Math.min(...stops) <= 1;
      });
    default:
      return false;
  }
}
