import { isRepeated } from '../dom.ts';
import { CONTROL_ROLES, GROUP_ROLES, TEXT_ROLES } from '../meaning/roles.ts';
import { areaItems } from './areas.ts';
import { controlItem, type Found, weakControl } from './controls.ts';
import { drawingPart } from './drawing.ts';
import { couldBeCard, groupItem, isCalledCard, isDropZone, scrolling, textItems } from './groups.ts';
import { type Item, itemOf } from './item.ts';
import type { Entry } from './memory.ts';
import { makesADialog } from './modal.ts';
import { BACKDROP, LABELLED, LABELLED_STATE, OVERLAID, REPEATED } from './probes.ts';
import { isOperable, labelContent, withUpload } from './stand-ins.ts';

/** Decides what an element is, given its content: a control, a text, a group, or only a wrapper. */
export function describe(entry: Entry, found: Found): readonly Item[] {
  const { view, role, signs } = found;
  if (view.tag === 'img' && view.element.hasAttribute('usemap')) found.content = areaItems(entry, found);
  if (CONTROL_ROLES.has(role)) return isOperable(found) ? [scrolling(controlItem(found), view)] : found.content;
  const field = view.tag === 'label' && labelledField(entry);
  if (field) return labelContent(found, field);
  const dialog = unmarkedDialog(entry, found);
  if (dialog) return [dialog];

  if (view.element instanceof SVGElement && !signs?.evidence) found.content = drawingPart(found);
  const weak = signs && weakControl(found, signs);
  if (weak && 'facts' in weak) return withUpload([scrolling(weak, view)], entry);
  found.content = withUpload(weak ?? found.content, entry);
  if (TEXT_ROLES.has(role)) return textItems(found);
  const group = isGroup(found) ? groupItem(found) : card(entry, found);
  return group ? [scrolling(group, view)] : found.content;
}

function labelledField(entry: Entry): Element | null {
  const field = LABELLED.read(entry.element);
  entry.watch(LABELLED, field);
  if (field?.matches('[type=checkbox], [type=radio], [type=file]')) {
    entry.watch(LABELLED_STATE, LABELLED_STATE.read(entry.element));
  }
  return field;
}

function unmarkedDialog(entry: Entry, found: Found): Item | undefined {
  const { view, role, content, sight } = found;
  if (role ? !role.endsWith('dialog') : view.traits.position !== 'fixed') return undefined;
  const veiled = BACKDROP.read(view.element, sight);
  entry.watch(BACKDROP, veiled);
  if (view.tag === 'dialog') entry.watch(OVERLAID, OVERLAID.read(view.element));
  return veiled && !role && makesADialog(content) ? groupItem({ ...found, role: 'dialog' }) : undefined;
}

function isGroup(found: Found): boolean {
  const { view, role, signs } = found;
  if (GROUP_ROLES.has(role) || role === 'frame' || role === 'canvas') return true;
  return signs?.drop === true || view.room !== undefined || isDropZone(found);
}

function card(entry: Entry, { view, role, content }: Found): Item | undefined {
  if (role || !couldBeCard(view, content)) return undefined;
  const { element } = view;
  const repeated = isRepeated(element);
  entry.watch(REPEATED, repeated);
  const setOff = repeated || view.traits.framed || isCalledCard(element);
  return setOff ? itemOf(element, { kind: 'group', role: 'card' }, content) : undefined;
}
