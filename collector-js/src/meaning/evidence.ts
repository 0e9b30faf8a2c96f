import type { Op } from '../../../schemas/types.gen.ts';
import { words } from '../dom.ts';
import type { View } from '../sight/view.ts';

const OP_BY_EVENT = new Map<string, Op>([
  ['click', 'click'],
  ['mousedown', 'click'],
  ['mouseup', 'click'],
  ['pointerdown', 'click'],
  ['pointerup', 'click'],
  ['dblclick', 'double_click'],
  ['contextmenu', 'right_click'],
  ['mouseenter', 'hover'],
  ['mouseover', 'hover'],
  ['pointerenter', 'hover'],
  ['pointerover', 'hover'],
  ['dragstart', 'drag'],
]);
const DRAG_CURSORS = /^(grab|grabbing|move|all-scroll|.*-resize)$/;
const PRESS_EVENTS = words('mousedown pointerdown');
// Attributes by which a handler at the top of the page knows its targets.
const BINDS_CLICK = /^data-(\w+-)?(action|toggle|dismiss|click|href)$/;
const DROP_EVENTS = words('drop dragover');
// A framework listens for every kind of event at its root, which says nothing about that element.
const MOST_OWN_EVENTS = 20;

/** What suggests that an element reacts to a pointer. */
export interface Signs {
  /** The strongest reason to take an element with no role for a control. */
  evidence?: 'listener' | 'pointer' | 'delegated' | 'tabindex';
  ops: Op[];
  /** Things can be dropped on it. */
  drop: boolean;
  /** It has a pointer cursor of its own. */
  pointer: boolean;
}

/** Gathers the signs that an element reacts, given the events that scripts listen for on it. */
export function signsOf(view: View, listeners: readonly string[]): Signs | undefined {
  const { element, parent } = view;
  const { cursor } = view.traits;
  if (!parent || view.tag === 'body') return undefined;
  const ownCursor = cursor !== parent.traits.cursor;
  let events = listeners.length > MOST_OWN_EVENTS ? [] : listeners;
  let focusable = false;
  let draggable = ownCursor && DRAG_CURSORS.test(cursor);
  let scripted = false;
  let bound = false;
  if (element.hasAttributes()) {
    for (const name of element.getAttributeNames()) {
      if (name.startsWith('on')) events = [...events, name.slice(2)];
      else if (name === 'tabindex') focusable = Number(element.getAttribute(name)) >= 0;
      else if (name === 'draggable') draggable ||= element.getAttribute(name) === 'true';
      else if (name === 'aria-roledescription')
        draggable ||= /sortable|draggable/i.test(element.getAttribute(name) ?? '');
      else if (name === 'aria-haspopup' || name === 'aria-expanded' || name === 'aria-sort') scripted = true;
      else if (BINDS_CLICK.test(name)) bound = true;
    }
  }
  const pointer = ownCursor && cursor === 'pointer';
  if (events.length === 0 && !pointer && !focusable && !draggable && !scripted && !bound) return undefined;

  const ops = new Set(events.flatMap((event) => OP_BY_EVENT.get(event) ?? []));
  if (draggable || (events.some((event) => PRESS_EVENTS.has(event)) && movesWhenPressed(view, events))) ops.add('drag');
  const listens = [...ops].some((op) => op !== 'hover');
  // A click on a menu's entry may choose it, where the pointer's rest opens its submenu.
  if (element.role === 'menuitem' && element.hasAttribute('aria-haspopup')) ops.add('hover');
  if (pointer || scripted || bound || (focusable && !listens)) ops.add('click');
  const marked = bound ? 'delegated' : focusable || scripted ? 'tabindex' : undefined;
  const evidence = listens ? 'listener' : pointer ? 'pointer' : marked;
  const drop = events.some((event) => DROP_EVENTS.has(event));
  return ops.size > 0 || drop ? { evidence, ops: [...ops].sort(), drop, pointer } : undefined;
}

function movesWhenPressed({ element, style }: View, events: readonly string[]): boolean {
  if (style.touchAction === 'none' || events.includes('touchmove') || events.includes('dragover')) return true;
  // A shape that minds the press and not the click, or anything that also follows the pointer, is there to be pulled.
  const follows = events.includes('mousemove') || events.includes('pointermove');
  if (!events.includes('click') && (follows || element instanceof SVGGeometryElement)) return true;
  return /drag|sortable|slider|resiz/i.test(element.getAttribute('class') ?? '');
}
