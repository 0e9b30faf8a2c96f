import type { Point } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { begin, noteMutation, noteScroll } from './activity.ts';
import { locate } from './aim.ts';
import { elementAt, lineage } from './dom.ts';
import { listenersOf } from './probe.ts';
import { resolve } from './reader.ts';

/** One move leaves some of the last view in sight, so that a sticky header hides nothing for good. */
const PAGE_SHARE = 0.8;
const FAR = 1e9;
const MOVES: Record<string, [x: number, y: number]> = {
  up: [0, -PAGE_SHARE],
  down: [0, PAGE_SHARE],
  left: [-PAGE_SHARE, 0],
  right: [PAGE_SHARE, 0],
  top: [0, -FAR],
  bottom: [0, FAR],
};

function scrolls(element: Element, sideways: boolean): boolean {
  const room = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (room <= 1) return false;
  if (element === document.scrollingElement) return true;
  return /auto|scroll/.test(getComputedStyle(element)[sideways ? 'overflowX' : 'overflowY']);
}

const takesWheel = (element: Element) =>
  listenersOf(element).includes('wheel') && getComputedStyle(element).overflow !== 'visible';

export interface Wheel {
  at: Point;
  deltaX: number;
  deltaY: number;
}

/** The page itself, else the pane in the middle of it, as in an application whose frame stands still. */
function mainArea(sideways: boolean): Element | undefined {
  const candidates = [
    document.scrollingElement,
    ...lineage(elementAt(innerWidth / 2, innerHeight / 2)),
    ...document.querySelectorAll('*'),
  ];
  return candidates.find((it): it is Element => !!it && scrolls(it, sideways));
}

/** Scrolls, or gives the turn of the wheel that an area with scrolling of its own needs. */
export function scroll(ref: string | undefined, direction: string | undefined): Wheel | undefined {
  const element = ref ? resolve(ref).element : undefined;
  const move = MOVES[direction || 'down'];
  if (!move) throw new Fault('unsupported', `the direction must be one of ${Object.keys(MOVES).join(', ')}`);
  begin();
  noteScroll();
  if (element && !direction) {
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    noteMutation();
    return undefined;
  }
  const [x, y] = move;
  const area = lineage(element).find((it) => scrolls(it, x !== 0) || takesWheel(it)) ?? mainArea(x !== 0);
  if (!area) return undefined;
  const { scrollLeft, scrollTop } = area;
  const within = (distance: number, size: number) => Math.max(-size, Math.min(size, distance));
  const left = within(x * Math.min(area.clientWidth, innerWidth), area.scrollWidth);
  const top = within(y * Math.min(area.clientHeight, innerHeight), area.scrollHeight);
  if (!scrolls(area, x !== 0)) return { at: locate(area), deltaX: left, deltaY: top };
  area.scrollBy({ left, top, behavior: 'instant' });
  if (area.scrollLeft !== scrollLeft || area.scrollTop !== scrollTop) noteMutation();
  return undefined;
}
