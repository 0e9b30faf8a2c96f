// What can change about an element with no mutation and no change to isDrawn.
import { canHostShadow, composedChildren, isRepeated, isText } from '../dom.ts';
import { isNativeField, type NativeField } from '../meaning/roles.ts';
import { liveState } from '../meaning/states.ts';
import { NOWHERE } from '../sight/area.ts';
import { OPAQUE } from '../sight/sight.ts';
import type { View } from '../sight/view.ts';
import { isBlank } from '../strings.ts';
import type { Entry, Probe } from './memory.ts';
import { isOnBackdrop, isOverlaid } from './modal.ts';

interface ViewProbe extends Probe {
  of: (view: View) => unknown;
}

function viewProbe(of: ViewProbe['of'], deep: boolean): ViewProbe {
  return { of, deep, read: (element, sight) => of(sight.viewOf(element)) };
}

const PAINTED = viewProbe((view) => (view.gone ? undefined : view.painted), true);
const IN_REACH = viewProbe((view) => view.inReach, true);
const SHUT = viewProbe((view) => view.inner === NOWHERE, true);
const ROOM = viewProbe((view) => JSON.stringify(view.room), false);
const TEXTS = viewProbe((view) => {
  const nodes = composedChildren(view.element, view.root);
  return nodes.map((node) => (isText(node) && !isBlank(node.data) ? Number(view.shows(node)) : '')).join('');
}, false);

const FIELD = { deep: false, read: (element: Element) => liveState(element as NativeField) };
const SLOT = { deep: true, read: (element: Element) => (element as HTMLSlotElement).assignedNodes().length };
const CLIPPED = { deep: true, read: clippedPart };
// An element that is laid out again but stays transparent can have visible children.
const LAID_OUT = {
  deep: true,
  read: (element: Element) => element.checkVisibility() || getComputedStyle(element).display === 'contents',
};
const SHADOW: Probe = { deep: true, read: (element, sight) => Boolean(sight.access.shadowRootOf(element)) };
export const BACKDROP = { deep: false, read: isOnBackdrop };
export const OVERLAID = { deep: false, read: isOverlaid };
export const REPEATED = { deep: false, ofSiblings: true, read: isRepeated };
export const LABELLED = { deep: false, read: (element: Element) => (element as HTMLLabelElement).control };

// A label can stand for a field that the walk never meets.
export const LABELLED_STATE = {
  deep: false,
  read: (element: Element) => {
    const field = LABELLED.read(element);
    return field && isNativeField(field) && !field.checkVisibility() ? liveState(field) : '';
  },
};

/** Sets the probes that an element needs, once it has been read. */
export function watchElement(entry: Entry, view: View): void {
  const { element, tag } = view;
  const field = isNativeField(element);
  if (field) entry.watch(FIELD, FIELD.read(element));
  if (view.gone) {
    if (field || !OPAQUE.has(tag)) entry.watch(LAID_OUT, view.display === 'contents');
    return;
  }
  if (!view.drawn || view.traits.opacity < 1) entry.watch(PAINTED, PAINTED.of(view));
  entry.flickers ||= view.missed && view.outer !== NOWHERE;
  if (view.placed || entry.flickers) entry.watch(IN_REACH, IN_REACH.of(view));
  if (entry.flickers) entry.watch(TEXTS, TEXTS.of(view));
  if (view.overflow === 'clips' && !field) entry.watch(CLIPPED, clippedPart(element));
  if (view.overflow === 'scrolls') {
    entry.watch(SHUT, SHUT.of(view));
    entry.watch(ROOM, ROOM.of(view));
  }
  if (tag === 'slot' && element instanceof HTMLSlotElement) entry.watch(SLOT, SLOT.read(element));
  if (!view.root && canHostShadow(tag) && (tag.includes('-') || !element.hasChildNodes())) entry.watch(SHADOW, false);
}

/** Gives a value that changes when an element that hides its overflow comes to hide another part of it. */
function clippedPart(element: Element): string {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = element;
  const across = scrollWidth > clientWidth ? `${clientWidth} ${scrollWidth} ${element.scrollLeft}` : clientWidth > 1;
  const down = scrollHeight > clientHeight ? `${clientHeight} ${scrollHeight} ${element.scrollTop}` : clientHeight > 1;
  return `${across} ${down}`;
}
