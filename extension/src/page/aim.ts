// Finds a point at which the pointer reaches an element.
import type { Point } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { movements, noteScroll } from './activity.ts';
import { boxOf, drawnAs } from './areas.ts';
import { elementAt, encloses, isShown, lineage, nextFrame } from './dom.ts';
import { collector, label, nodeOf } from './reader.ts';

const STILL_MS = 1000;
const SHARES = [0.5, 0.25, 0.75, 0.06, 0.94];
/** A sticky header or footer leaves one of these places free. A number is a share of the window's height. */
const PLACES: (Place | undefined)[] = [undefined, 'center', 'end', 'start', 0.2, 0.35, 0.7];
const CONTROLS = `a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox],
  [role=switch], [role=menuitem], [role=option], [role=treeitem], [role=tab]`;

type Place = ScrollLogicalPosition | number;

export interface Aim extends Point {
  scrolled: boolean;
}

function labelsOf(element: Element): Element[] {
  return [...((element as HTMLInputElement).labels ?? [])];
}

/** Gives what a person sees of the element: itself, else the label or wrapper that is drawn in its place. */
export function surfacesOf(element: Element): Element[] {
  const { width, height } = element.getBoundingClientRect();
  const usable = isShown(element) && width > 2 && height > 2;
  const labels = labelsOf(element).filter(isShown);
  if (usable) return [element, ...labels];
  if (labels.length) return labels;
  const standIn =
    [...element.children].find(isShown) ?? (isField(element) && lineage(element).drop(1).take(3).find(isShown));
  return standIn ? [standIn, element] : [element];
}

const isField = (element: Element) => element.matches('input, select, textarea');

/** Tells a field's own placeholder, icon or drawn box from an overlay. */
function decorates(hit: Element, element: Element): boolean {
  if (!isField(element) || hit.closest(CONTROLS)) return false;
  const wrapper = lineage(element)
    .drop(1)
    .take(3)
    .find((outer) => encloses(outer, hit));
  if (!wrapper || wrapper === document.body || wrapper === document.documentElement) return false;
  return wrapper.getBoundingClientRect().height <= Math.max(80, 2 * element.getBoundingClientRect().height);
}

/** Words or an icon that take no pointer leave it to what they are drawn on. A control that takes none is shut off. */
function showsThrough(hit: Element, element: Element): boolean {
  const isPage = hit === document.body || hit === document.documentElement;
  return (
    !isPage &&
    !element.closest(CONTROLS) &&
    encloses(hit, element) &&
    getComputedStyle(element).pointerEvents === 'none'
  );
}

/** Tells whether input that lands on `hit` is input to the element. */
export function reaches(hit: Element | null, element: Element): boolean {
  return (
    !!hit &&
    (surfacesOf(element).some((surface) => encloses(surface, hit)) ||
      decorates(hit, element) ||
      showsThrough(hit, element))
  );
}

/** A click meant for a card must not land on a button inside it. */
function isInnerControl(hit: Element, surface: Element, element: Element): boolean {
  for (const at of lineage(hit)) {
    if (at === surface || at === element) return false;
    if (at.matches(CONTROLS) || nodeOf(at)?.evidence === 'listener') return true;
  }
  return false;
}

/** Gives the button or link that is all that a tab or menu item says. A person clicks that, and not beside it. */
function spokesman(element: Element): Element[] {
  if (element.matches('[aria-label], [aria-labelledby]')) return [];
  const inner = element.querySelector('a[href], button');
  const words = inner?.textContent.trim();
  return inner && words && words === element.textContent.trim() && isShown(inner) ? [inner] : [];
}

function* pointsOn(surface: Element, at?: Point): Generator<Point> {
  if (at) {
    const { left, top, width, height } = boxOf(surface);
    const inside = (share: number, size: number) => Math.min(Math.max(share * size, 0.5), size - 0.5);
    yield { x: left + inside(at.x, width), y: top + inside(at.y, height) };
    return;
  }
  for (const box of surface instanceof HTMLAreaElement ? [boxOf(surface)] : surface.getClientRects()) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) continue;
    for (const y of SHARES) for (const x of SHARES) yield { x: left + x * width, y: top + y * height };
  }
}

export async function still(element: Element): Promise<void> {
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const deadline = performance.now() + STILL_MS;
  for (let same = 0, last = place(); same < 2 && performance.now() < deadline; ) {
    await nextFrame();
    const now = place();
    same = now === last ? same + 1 : 0;
    last = now;
  }
}

function bring(element: Element, place: Place): boolean {
  const before = boxOf(element);
  const block = typeof place === 'number' ? 'center' : place;
  drawnAs(element).scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
  if (typeof place === 'number') {
    const { x, y, width, height } = boxOf(element);
    scrollBy({ left: x + (width - innerWidth) / 2, top: y + height / 2 - place * innerHeight, behavior: 'instant' });
  }
  const after = boxOf(element);
  return before.x !== after.x || before.y !== after.y;
}

function covered(element: Element, cover: Element | undefined): Fault {
  if (!cover) return new Fault('covered', `${label(element)} cannot be brought into view`);
  const outer = [...lineage(cover)].filter((at) => !encloses(at, element));
  const known = outer.find((at) => collector().refOf(at));
  const named = outer.find((at) => label(at).startsWith('"')) ?? cover;
  return new Fault('covered', `${label(element)} is covered by ${label(named)}`, known && collector().refOf(known));
}

export async function aim(element: Element, at?: Point): Promise<Aim> {
  if (movements().some((moving) => encloses(moving.element, element))) await still(element);
  let scrolled = false;
  let cover: Element | undefined;
  for (const surface of [...(at ? [] : spokesman(element)), ...surfacesOf(element)]) {
    for (const place of PLACES) {
      if (place && bring(surface, place)) scrolled = true;
      let inner: Point | undefined;
      for (const point of pointsOn(surface, at)) {
        const hit = elementAt(point.x, point.y);
        if (!hit) continue;
        if (!reaches(hit, element)) cover ??= place && !encloses(hit, element) ? hit : undefined;
        else if (at || !isInnerControl(hit, surface, element)) return { ...point, scrolled };
        else inner ??= point;
      }
      if (inner && place) return { ...inner, scrolled };
    }
  }
  throw covered(element, cover);
}

/** Gives the element's place even where something lies over it, as the dragged item does. */
export function locate(element: Element, at: Point = { x: 0.5, y: 0.5 }, scroll = true): Point & { inSight: boolean } {
  const surface = surfacesOf(element)[0] ?? element;
  const point = () => pointsOn(surface, at).next().value as Point;
  const inSight = () =>
    document
      .elementsFromPoint(point().x, point().y)
      .some((hit) => encloses(surface, hit) || hit.shadowRoot?.contains(surface));
  if (scroll && !inSight() && bring(surface, 'center')) noteScroll();
  return { ...point(), inSight: inSight() };
}

/** Turns a point in a frame's viewport into one in this document's, and brings it into view. */
export function project(frame: Element, inner: Point): Aim {
  const point = (): Point => {
    const box = frame.getBoundingClientRect();
    const style = getComputedStyle(frame);
    const scale = box.width / (frame as HTMLElement).offsetWidth;
    return {
      x: box.left + scale * (frame.clientLeft + Number.parseFloat(style.paddingLeft) + inner.x),
      y: box.top + scale * (frame.clientTop + Number.parseFloat(style.paddingTop) + inner.y),
    };
  };
  const centre = () => {
    scrollBy({ left: point().x - innerWidth / 2, top: point().y - innerHeight / 2, behavior: 'instant' });
  };
  let cover: Element | undefined;
  for (const move of [
    undefined,
    () => bring(frame, 'center'),
    centre,
    () => bring(frame, 'end'),
    () => bring(frame, 'start'),
  ]) {
    move?.();
    const hit = elementAt(point().x, point().y);
    if (hit === frame) return { ...point(), scrolled: move !== undefined };
    cover = hit ?? cover;
  }
  throw covered(frame, cover);
}
