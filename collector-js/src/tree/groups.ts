import { words } from '../dom.ts';
import { formOf } from '../meaning/form.ts';
import { iconName } from '../meaning/icon.ts';
import { MAX_NAME, statedName, titleOf, unseenName } from '../meaning/names.ts';
import { ITEM_ROLES, levelOf } from '../meaning/roles.ts';
import { addStates, type Facts } from '../meaning/states.ts';
import { NOWHERE } from '../sight/area.ts';
import type { View } from '../sight/view.ts';
import { clip, tidy } from '../strings.ts';
import type { Found } from './controls.ts';
import { amended, type Item, isControl, itemOf, someItem, wordsOf } from './item.ts';
import { isOnBackdrop, isOverlaid } from './modal.ts';

const CAPTIONS: Record<string, string> = { fieldset: 'legend', table: 'caption', figure: 'figcaption' };
const NEVER_CARDS = words('html body td th tbody thead tfoot p label dt dd svg g');
const MAX_CARD_PARTS = 60;

/** Describes an element that keeps its content together. It gives nothing for one that would say nothing. */
export function groupItem(found: Found): Item | undefined {
  const { view, role, signs, content, sight } = found;
  const { element } = view;
  const marked = element.hasAttributes();
  const caption = CAPTIONS[view.tag] && element.querySelector(`:scope > ${CAPTIONS[view.tag]}`);
  const name = (marked && (statedName(element, sight) || titleOf(element))) || (caption ? sight.textOf(caption) : '');
  const standsAlone =
    role === 'frame' || role === 'canvas' || signs?.drop || isDropZone(found) || (name && !ITEM_ROLES.has(role));
  if (content.length === 0 && !(standsAlone && view.seen)) return undefined;

  const facts: Facts = { kind: 'group', role: role || 'generic' };
  if (name) facts.name = clip(name, MAX_NAME);
  const called = !name && content.length === 0 && role !== 'frame' ? iconName(element) : '';
  if (called) Object.assign(facts, { name: called, nameFrom: 'icon' });
  if (marked) addStates(facts, element);
  if ((role === 'dialog' || role === 'alertdialog') && !isOverlaid(element)) {
    if (element.matches(':modal, [aria-modal=true]') || isOnBackdrop(element, sight)) facts.modal = true;
  }
  if (element instanceof HTMLFormElement) facts.form = formOf(element);
  if (marked && !ITEM_ROLES.has(role) && holdsFewerThanStated(element, content)) facts.partial = true;
  return itemOf(element, facts, content);
}

/** Finds an empty place for things that are dragged with the pointer, such as a column of a board. */
export function isDropZone({ view, role, signs, content }: Found): boolean {
  if (content.length > 0) return false;
  const markup = `${view.element.getAttribute('class')} ${view.element.getAttribute('id')}`;
  return (role === 'list' && signs !== undefined) || /drop(?!-?(down|up|shadow))(?<!backdrop)|sortable/i.test(markup);
}

function holdsFewerThanStated(element: Element, content: readonly Item[]): boolean {
  const stated = Number(element.getAttribute('aria-rowcount') ?? content[0]?.element.getAttribute('aria-setsize'));
  if (!stated) return false;
  let shown = 0;
  someItem(content, (item) => ITEM_ROLES.has(item.facts.role) && ++shown >= stated);
  return stated < 0 || Math.max(shown, content.length) < stated;
}

/** Adds the room of a scroll area, and marks a virtual list: one that leaves long stretches empty. */
export function scrolling(item: Item, view: View): Item {
  const scroll = view.room;
  if (!scroll || !view.painted || view.inner === NOWHERE) return item;
  const { element, box } = view;
  const edge = (end: 0 | -1) => {
    let last = item.children.at(end);
    while (last?.children.length) last = last.children.at(end);
    return last?.element.getBoundingClientRect();
  };
  const [first, last] = [edge(0), edge(-1)];
  const empty = first && last ? element.scrollHeight - (last.bottom - first.top) : 0;
  const virtual = item.children.length > 0 && first?.top !== last?.top && empty > box.height;
  return amended(item, { scroll, ops: [...(item.facts.ops ?? []), 'scroll'], ...(virtual && { partial: true }) });
}

/** Says whether an element with no role holds what a card would. It is one if it is also repeated or framed. */
export function couldBeCard(view: View, content: readonly Item[]): boolean {
  if (content.length < 2 || content.length > MAX_CARD_PARTS || NEVER_CARDS.has(view.tag)) return false;
  return (
    content.some(
      (item) => (item.facts.kind === 'text' && !item.labels) || (isControl(item) && item.children.length > 0),
    ) || new Set(content.filter((item) => !item.labels).map((item) => item.facts.role)).size > 1
  );
}

/** Knows a card by its class, since a list of one has nothing to compare it with. */
export function isCalledCard(element: Element): boolean {
  return /(^|[\s_-])(card|tile|item|entry|result|product|post|listing)(\s|$)/i.test(
    element.getAttribute('class') ?? '',
  );
}

/** Describes a heading, header cell, image or gauge. */
export function textItems({ view, role, content, sight }: Found): readonly Item[] {
  const { element } = view;
  const facts: Facts = { kind: 'text', role };
  if (role === 'img' || role === 'progressbar' || role === 'meter') {
    if (someItem(content, isControl) || !view.seen) return content;
    const name =
      statedName(element, sight) ||
      tidy(element.getAttribute('alt') ?? '') ||
      titleOf(element) ||
      (view.tag === 'svg' ? unseenName(element, sight) : '');
    const value = role === 'img' ? null : (element.getAttribute('aria-valuenow') ?? element.getAttribute('value'));
    if (name) facts.name = clip(name, MAX_NAME);
    if (value) facts.value = clip(tidy(value), MAX_NAME);
    return name || role !== 'img' ? [itemOf(element, facts), ...content] : content;
  }
  const name = wordsOf(content, Infinity, () => true);
  if (!name) return content;
  const controls = content.filter((item) => item.facts.kind !== 'text');
  if (role !== 'heading' && controls.length > 0) return content;
  facts.name = name;
  if (role === 'heading') facts.level = levelOf(element);
  return [itemOf(element, facts, controls)];
}
