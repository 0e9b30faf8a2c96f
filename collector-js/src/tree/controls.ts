import { alike, referenced, words } from '../dom.ts';
import type { Signs } from '../meaning/evidence.ts';
import { iconName } from '../meaning/icon.ts';
import { buttonCaption, MAX_NAME, nameControl, placeholderOf, titleOf } from '../meaning/names.ts';
import { FIELD_ROLES, ITEM_ROLES, levelOf } from '../meaning/roles.ts';
import { addControlFacts, type Facts, usualOps } from '../meaning/states.ts';
import type { Sight } from '../sight/sight.ts';
import type { View } from '../sight/view.ts';
import { clip, hasWords, tidy } from '../strings.ts';
import { isLarge } from './drawing.ts';
import { amended, type Item, isControl, itemOf, NO_ITEMS, someItem, wordsOf } from './item.ts';

const SELECTED_CLASS = /(^|\s|is-|--)(selected|checked|active)(\s|$)/;
const MAX_WEAK_PARTS = 30;
const MAX_DELEGATED_TEXT = 100;
const COLLECTIONS = words('list table grid treegrid menu menubar tablist tree listbox radiogroup toolbar');
const NEVER_WEAK = words('form search dialog alertdialog main navigation banner contentinfo tabpanel');

/** An element with what the walk found in it. */
export interface Found {
  view: View;
  role: string;
  signs: Signs | undefined;
  content: readonly Item[];
  sight: Sight;
  /** Receives the other elements that the result was read from. */
  sources: Element[] | undefined;
}

const isBareIcon = ({ facts }: Item) => facts.kind === 'text' && facts.nameFrom === 'icon';
const isWeak = (item: Item) => item.facts.evidence !== undefined;

/** Describes an element that has the role of a control, or evidence in its place. */
export function controlItem(found: Found, evidence?: string): Item {
  const { view, role, signs, sight } = found;
  const { element } = view;
  // The rest of a tree item is its branch.
  const own = role === 'treeitem' ? found.content.filter((item) => item.facts.kind !== 'group') : found.content;
  const shown =
    role === 'listbox' || (view.tag === 'svg' && isLarge(view))
      ? ''
      : buttonCaption(element) || wordsOf(own, MAX_NAME, isWeak) || linkWords(found, evidence);
  const naming = nameControl(element, role, shown, sight);
  found.sources ??= naming.sources;

  const facts: Facts = { kind: 'control', role: role || 'generic' };
  if (naming.name) facts.name = naming.name;
  if (naming.from) facts.nameFrom = naming.from;
  if (shown && !FIELD_ROLES.has(role) && clip(shown, MAX_NAME) !== naming.name) facts.text = clip(shown, MAX_NAME);
  if (evidence) facts.evidence = evidence;
  if (role === 'heading') facts.level = levelOf(element);
  if (evidence && SELECTED_CLASS.test(element.getAttribute('class') ?? '')) facts.selected = true;
  addControlFacts(facts, view, shown, sight);
  const description = descriptionOf(element, facts, sight);
  if (description) facts.description = description;
  const usual = evidence && facts.checked === undefined ? [] : usualOps(facts, element);
  facts.ops = signs ? [...new Set([...usual, ...signs.ops.filter((op) => op !== 'click' || evidence)])] : usual;
  return itemOf(
    element,
    facts,
    facts.private ? NO_ITEMS : keptContent(found, shown),
    facts.private ? undefined : shown,
  );
}

/** Gives the words of a control whose only text lies in a link or button inside it, as in a tab or menu item. */
function linkWords({ role, content }: Found, evidence: string | undefined): string {
  const [only] = content;
  return only && content.length === 1 && !evidence && !FIELD_ROLES.has(role)
    ? wordsOf([only], MAX_NAME, () => true)
    : '';
}

function descriptionOf(element: Element, facts: Facts, sight: Sight): string {
  const notes = referenced(element, 'aria-describedby').map((note) => sight.textOf(note));
  const name = facts.name ?? '';
  const stated = tidy(notes.join(' ')) || tidy(element.getAttribute('aria-description') ?? '');
  const description =
    [stated, titleOf(element), placeholderOf(element)].find((text) => text && text !== name && text !== facts.error) ??
    // A sign such as × is better known by what its markup calls it.
    (name && !hasWords(name) ? iconName(element) : '');
  return clip(description, MAX_NAME);
}

/** Gives the content that says more than the control's name. */
function keptContent({ role, content }: Found, shown: string): readonly Item[] {
  if (content.length === 0 || role === 'listbox') return content;
  const plain = role === 'button' || role === 'link';
  const isPart = (item: Item): boolean => {
    if (!isControl(item)) return item.facts.role === 'frame' || item.children.some(isPart);
    if (shown && item.facts.name === shown)
      return !isWeak(item) && item.facts.role !== 'link' && item.facts.role !== 'button';
    return !plain || item.facts.evidence === undefined || item.facts.evidence === 'listener';
  };
  const texts = content.filter((item) => !isControl(item) && item.facts.role !== 'img');
  const rich =
    shown.length > MAX_NAME ||
    (texts.length > 1 && !FIELD_ROLES.has(role) && role !== 'treeitem') ||
    texts.some((item) => item.facts.level);
  return content.filter((item) => isPart(item) || (rich && !isControl(item)));
}

/**
 * Weighs the signs on an element with no control role. It gives the element as a control, or its content with the
 * entries that it listens for as controls, or nothing where the signs are better explained by a real control inside.
 */
export function weakControl(found: Found, signs: Signs): Item | readonly Item[] | undefined {
  const { view, role, content } = found;
  if (!signs.evidence) {
    return content.length === 0 && signs.ops.includes('hover') && view.seen ? controlItem(found, 'hover') : undefined;
  }
  if (view.tag === 'svg' && content.length > 0 && isLarge(view)) {
    return controlItem({ ...found, content: content.map((item) => delegated(item, signs)) }, signs.evidence);
  }
  if (NEVER_WEAK.has(role) || (view.tag === 'label' && (view.element as HTMLLabelElement).control)) return undefined;
  const listed =
    COLLECTIONS.has(role) ||
    view.tag === 'tbody' ||
    (content.length === 1 && COLLECTIONS.has(content[0]?.facts.role ?? ''));
  if (listed || (!signs.pointer && !ITEM_ROLES.has(role) && !signs.ops.includes('drag') && isSeries(content))) {
    return signs.evidence === 'tabindex' ? undefined : content.map((item) => delegated(item, signs));
  }
  if (content.length === 0) return view.seen ? controlItem(found, signs.evidence) : undefined;
  let parts = 0;
  if (someItem(content, (item) => ++parts > MAX_WEAK_PARTS || NEVER_WEAK.has(item.facts.role))) return undefined;
  if (signs.evidence === 'tabindex' && (view.overflow === 'scrolls' || parts > 3)) return undefined;
  const words = wordsOf(
    content.filter((item) => !item.labels),
    MAX_NAME,
  );
  if (words.length > MAX_NAME && !signs.pointer) return undefined;
  const onlyClicks = signs.ops.every((op) => op === 'click' || op === 'hover');
  if (onlyClicks && someItem(content, isControl) && (!words || signs.evidence === 'tabindex')) return undefined;
  return controlItem(found, signs.evidence);
}

/** Says whether the content is a run of like entries, each in an element of its own. */
function isSeries(content: readonly Item[]): boolean {
  const [first, second] = content;
  if (!first || !second || first.element === second.element) return false;
  return (
    content.every((item) => item.element.localName === first.element.localName) && alike(first.element, second.element)
  );
}

function delegated(item: Item, signs: Signs): Item {
  const { kind, role, name = '' } = item.facts;
  const promote = (called: string, children: readonly Item[]) =>
    amended(
      item,
      {
        kind: 'control',
        role: role === 'text' ? 'generic' : role,
        name: called || undefined,
        evidence: 'delegated',
        ops: signs.ops,
      },
      children,
    );
  if (kind === 'text' && (item.element instanceof SVGGeometryElement || isBareIcon(item)))
    return promote(name, NO_ITEMS);
  if (kind === 'text') return name.length <= MAX_DELEGATED_TEXT && role === 'text' ? promote(name, NO_ITEMS) : item;
  if (kind === 'control' || role === 'frame') return item;
  // The cells of a calendar are its entries; those of a table of records are not.
  const cells = role === 'row' && item.children.every((cell) => (cell.facts.name?.length ?? 0) <= 3);
  if (item.children.some(isBareIcon)) {
    const children = item.children.map((child) => (isBareIcon(child) ? delegated(child, signs) : child));
    // The icon may be a button of its own, or only the bullet or grip of an entry that reacts as a whole.
    const entry = amended(item, {}, children);
    return ITEM_ROLES.has(role) && !cells ? delegated(entry, signs) : entry;
  }
  if (!ITEM_ROLES.has(role) || cells)
    return amended(
      item,
      {},
      item.children.map((child) => delegated(child, signs)),
    );
  const words = wordsOf(item.children, MAX_NAME);
  if (!words || words.length > MAX_NAME || item.children.some((child) => child.facts.role === 'columnheader'))
    return item;
  if (item.children.some((child) => isControl(child) && !isWeak(child))) return item;
  return promote(words, item.children.length > 1 ? item.children : NO_ITEMS);
}
