// Pages often hide a native input and draw something else in its place. These rules tie the two together.
import { words } from '../dom.ts';
import { isNativeField, roleOf } from '../meaning/roles.ts';
import { takesKeys } from '../meaning/states.ts';
import type { View } from '../sight/view.ts';
import { controlItem, type Found } from './controls.ts';
import { amended, type Item, isControl, NO_ITEMS, withOp } from './item.ts';
import type { Entry } from './memory.ts';

const STYLED_INPUTS = words('checkbox radio file');
const MAX_HOVER_TEXT = 60;

/** Says whether a person can work a control at its own place in the page. */
export function isOperable({ view, content, sight }: Found): boolean {
  if ((content.length > 0 && view.painted) || view.seen) return true;
  const { element } = view;
  if (!isNativeField(element) || view.style.visibility !== 'visible') return false;
  if (STYLED_INPUTS.has(element.type) && sight.labelsOf(element).some((label) => sight.viewOf(label).seen))
    return false;
  return liesOverItsPicture(view) || feedsAnEditor(view) || (takesKeys(element) && !STYLED_INPUTS.has(element.type));
}

/** Finds a transparent input on top of the box that is drawn for it. A transparent text field is a trap for robots. */
function liesOverItsPicture(view: View): boolean {
  const { element, parent } = view;
  if (!parent?.painted) return false;
  if (element.getAttribute('role') === 'combobox') return parent.seen || parent.parent?.seen === true;
  if (element instanceof HTMLSelectElement) return view.inReach && view.style.pointerEvents !== 'none';
  const { type } = element as HTMLInputElement;
  if (!STYLED_INPUTS.has(type) && type !== 'range') return false;
  // A slider's thumb or a drawn tick box holds its input, cut down to nothing.
  return view.inReach || (type !== 'file' && parent.seen && parent.box.height <= 48 && parent.box.width <= 64);
}

/** Finds the unseen text area through which a code editor or terminal takes its keys. */
function feedsAnEditor(view: View): boolean {
  if (view.tag !== 'textarea' || (view.element as HTMLTextAreaElement).tabIndex < 0) return false;
  const frame = view.parent?.seen ? view.parent : view.parent?.parent;
  return frame?.seen === true && frame.tag !== 'body' && /mono|courier|consol|menlo/i.test(frame.style.fontFamily);
}

/** Gives a label's content. It stands for a tick box or file input that cannot be seen. */
export function labelContent(found: Found, field: Element): readonly Item[] {
  const { view, sight } = found;
  const content = found.content.map((item) =>
    item.facts.role === 'text' ? { ...item, place: undefined, labels: field } : item,
  );

  if (!(field instanceof HTMLInputElement) || !STYLED_INPUTS.has(field.type)) return content;
  const labels = sight.labelsOf(field);
  found.sources = [field, ...labels];
  const input = sight.viewOf(field);
  if (input.seen || labels.find((label) => sight.viewOf(label).seen) !== view.element) return content;
  const control = controlItem({ ...found, view: input, role: roleOf(field), signs: undefined, content: NO_ITEMS });
  // What is drawn in the label is the control's picture.
  const isPicture = (item: Item) =>
    item.facts.evidence === 'pointer' || (item.facts.evidence && item.element.contains(field));
  return [control, ...content.filter((item) => !isPicture(item))];
}

/** Offers upload on the control beside a hidden file input, which most likely opens it. */
export function withUpload(items: readonly Item[], entry: Entry): readonly Item[] {
  if (!items.some(isControl)) return items;
  const input = entry.children?.find(
    ({ element }) => element instanceof HTMLInputElement && element.type === 'file',
  )?.element;
  if (!input || items.some((item) => item.element === input)) return items;
  const buttons = items.filter((item) => isControl(item) && (item.facts.role === 'button' || item.facts.evidence));
  const beside = (way: 'nextElementSibling' | 'previousElementSibling') =>
    buttons.find((item) => input[way]?.contains(item.element) && !item.facts.submits);
  const opener =
    beside('nextElementSibling') ??
    beside('previousElementSibling') ??
    buttons.find((item) => item.element === entry.element);
  return items.map((item) => (item === opener ? withOp(item, 'upload') : item));
}

/** Offers hover on what shows of an element that reacts to the pointer. */
export function withHover(items: readonly Item[], element: Element): readonly Item[] {
  const [first, ...rest] = items;
  if (!first || (first.element !== element && rest.length > 3)) return items;
  const { kind, role, name = '' } = first.facts;
  if (kind !== 'text') return [withOp(first, 'hover'), ...rest];
  if (name.length > MAX_HOVER_TEXT) return items;
  return [
    amended(first, { kind: 'control', role: role === 'text' ? 'generic' : role, evidence: 'hover', ops: ['hover'] }),
    ...rest,
  ];
}
