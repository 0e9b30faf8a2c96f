// Many dialogs do not say that they are modal, or even that they are dialogs. A backdrop shows that they are.

import { viewport } from '../sight/area.ts';
import { parseColour } from '../sight/colour.ts';
import type { Sight } from '../sight/sight.ts';
import type { View } from '../sight/view.ts';

import { type Item, isControl, someItem } from './item.ts';

const NEARLY_ALL = 0.95;

/** Says whether an element lies on a veil over the page, or is one. */
export function isOnBackdrop(element: Element, sight: Sight): boolean {
  const view = sight.viewOf(element);
  const layers = element.matches('dialog, [role=dialog], [role=alertdialog]')
    ? [view, view.parent, view.parent?.parent]
    : [view];
  return layers.some((layer) => {
    if (!layer?.traits.outOfFlow) return false;
    const before = layer.element.previousElementSibling;
    return isBackdrop(layer) || (before !== null && isBackdrop(sight.viewOf(before)));
  });
}

/** Says whether another modal dialog element was opened over this one. The backdrop of the last takes the pointer. */
export function isOverlaid(element: Element): boolean {
  const root = element.getRootNode() as Document | ShadowRoot;
  if (!element.matches('dialog:modal') || root.querySelectorAll('dialog:modal').length < 2) return false;
  return (root.elementFromPoint(0, 0)?.closest('dialog:modal') ?? element) !== element;
}

/** Says whether content has something to answer with, and is no dialog already. */
export function makesADialog(content: readonly Item[]): boolean {
  return someItem(content, isControl) && !someItem(content, ({ facts }) => facts.role.endsWith('dialog'));
}

function isBackdrop(view: View): boolean {
  if (view.traits.position !== 'fixed' || !view.painted) return false;
  const { right, bottom } = viewport();
  if (view.box.width < NEARLY_ALL * right || view.box.height < NEARLY_ALL * bottom) return false;
  const alpha = parseColour(view.style.backgroundColor)[3] * view.opacity;
  return (alpha > 0 && alpha < 1) || view.style.backdropFilter !== 'none';
}
