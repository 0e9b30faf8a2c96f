import { canHostShadow, composedChildren, isElement, isRepeated, isText } from '../dom.ts';
import { type Signs, signsOf } from '../meaning/evidence.ts';
import { tiedElements } from '../meaning/names.ts';
import { CONTROL_ROLES, GROUP_ROLES, isEditor, isNativeField, roleOf, TEXT_ROLES } from '../meaning/roles.ts';
import { liveState } from '../meaning/states.ts';
import { NOWHERE } from '../sight/area.ts';
import { OPAQUE, type Sight, standsApart } from '../sight/sight.ts';
import type { View } from '../sight/view.ts';
import { isBlank } from '../strings.ts';
import { controlItem, type Found, weakControl } from './controls.ts';
import { drawingPart } from './drawing.ts';
import { couldBeCard, groupItem, isDropZone, isFramed, scrolling, textItems } from './groups.ts';
import { type Item, itemOf, NO_ITEMS } from './item.ts';
import { type Entry, forget, type Memory } from './memory.ts';
import { Run } from './run.ts';
import { isOperable, labelContent, withHover, withUpload } from './stand-ins.ts';

/** What a walk needs from its collector. */
export interface Surroundings {
  sight: Sight;
  memory: Memory;
  /** Says whether a style sheet reveals something while the pointer is over the element. */
  revealsOnHover: (element: Element) => boolean;
  onShadowRoot: (root: ShadowRoot) => void;
}

/** Reads the document into items, entering only the elements that memory cannot answer for. */
export class Walk {
  private readonly around: Surroundings;
  private readonly out: Item[] = [];
  private readonly run = new Run(this.out);

  constructor(around: Surroundings) {
    this.around = around;
  }

  items(): readonly Item[] {
    this.visit(this.around.memory.entryOf(document.documentElement, undefined), undefined, false);
    this.run.end();
    return this.out;
  }

  private visit(entry: Entry, parent: View | undefined, force: boolean): void {
    const { out, run } = this;
    if (!force && !entry.dirty && entry.items) {
      run.end();
      for (const item of entry.items) out.push(item);
      return;
    }
    const { sight } = this.around;
    const { element } = entry;
    const view = sight.viewIn(parent, element);
    const listeners = sight.access.listenersOf(element);
    const deep = force || entry.deep;
    entry.dirty = entry.deep = false;
    entry.items = entry.probes = entry.tied = entry.sources = undefined;
    entry.drawn = view.drawn;
    entry.listeners = listeners.length;
    this.watch(entry, view);
    if (view.gone || view.tag === 'br') {
      if (!view.gone) run.end();
      this.adopt(entry, undefined);
      return;
    }

    const role = roleOf(element, view.tag) || (view.tag === 'svg' ? 'img' : '');
    const signs = signsOf(view, listeners);
    const hover = this.around.revealsOnHover(element);
    const drawing = element instanceof SVGElement && view.tag !== 'tspan';
    if (view.inline && !role && !signs && !hover && !drawing && view.tag !== 'label') {
      if (standsApart(view, run.text)) run.space();
      this.enter(entry, view, deep, false);
      return;
    }
    run.end();
    const start = out.length;
    this.enter(entry, view, deep, signs?.evidence === 'listener' && !signs.pointer && !CONTROL_ROLES.has(role));
    run.end();
    const content = out.length === start ? NO_ITEMS : out.splice(start);
    const found: Found = { view, role, signs, content, sight, sources: [] };
    let items = this.describe(entry, found);
    if (hover || signs?.ops.includes('hover')) items = withHover(items, element);
    entry.flickers ||= view.missed && view.outer !== NOWHERE;
    if (entry.flickers && !view.placed) entry.watch((now) => now.viewOf(element).inReach, view.inReach, true);
    if (found.sources.length > 0) entry.sources = found.sources;
    if (entry.sources || (role && mayBeTied(view)) || signs) entry.tied = tiedElements(element, sight);
    entry.items = items;
    for (const item of items) out.push(item);
  }

  /** Reads an element's children. With apart set, like children that only spaces part each give their own text. */
  private enter(entry: Entry, view: View, force: boolean, apart: boolean): void {
    if (OPAQUE.has(view.tag) || view.tag === 'canvas' || isEditor(view.element)) {
      this.adopt(entry, undefined);
      return;
    }
    if (view.root) this.around.onShadowRoot(view.root);
    const nodes = composedChildren(view.element, view.root);
    const split =
      apart && nodes.every((node) => (isElement(node) ? isRepeated(node) : !isText(node) || isBlank(node.data)));
    let children: Entry[] | undefined;
    let shown = '';
    for (const node of nodes) {
      if (isText(node)) {
        if (isBlank(node.data)) {
          this.run.space();
        } else if (view.shows(node)) {
          this.run.add(node, view);
          shown += '1';
        } else {
          entry.flickers ||= view.painted && view.inner !== NOWHERE;
          shown += '0';
        }
      } else if (isElement(node)) {
        const child = this.around.memory.entryOf(node, entry);
        children ??= [];
        children.push(child);
        this.visit(child, view, force);
        if (split) this.run.end();
      }
    }
    if (entry.flickers) entry.watch((sight) => textsShown(sight.viewOf(entry.element)), shown, false);
    this.adopt(entry, children);
  }

  private adopt(entry: Entry, children: Entry[] | undefined): void {
    const before = entry.children;
    entry.children = children;
    if (!before || (before.length === children?.length && before.every((child, i) => child === children[i]))) return;
    const kept = new Set(children);
    for (const child of before) if (child.parent === entry && !kept.has(child)) forget(child);
  }

  private describe(entry: Entry, found: Found): readonly Item[] {
    const { view, role, signs } = found;
    const { element } = view;
    if (CONTROL_ROLES.has(role)) {
      return isOperable(found) ? [scrolling(controlItem(found), view)] : found.content;
    }
    if (element instanceof HTMLLabelElement && element.control) return labelContent(found, element.control, entry);
    if (element instanceof SVGElement && !signs?.evidence) found.content = drawingPart(found);
    const weak = signs && weakControl(found, signs);
    if (weak && 'facts' in weak) return withUpload([scrolling(weak, view)], entry);
    if (weak) found.content = weak;
    found.content = withUpload(found.content, entry);
    if (TEXT_ROLES.has(role)) return textItems(found);
    const group = this.groupOf(entry, found, signs);
    return group ? [scrolling(group, view)] : found.content;
  }

  private groupOf(entry: Entry, found: Found, signs: Signs | undefined): Item | undefined {
    const { view, role, content } = found;
    const { element } = view;
    if (GROUP_ROLES.has(role) || role === 'frame' || role === 'canvas' || signs?.drop || view.room || isDropZone(found))
      return groupItem(found);
    if (role || !couldBeCard(view, content)) return undefined;
    const repeated = isRepeated(element);
    entry.watch(() => isRepeated(element), repeated, false);
    return repeated || isFramed(view) ? itemOf(element, { kind: 'group', role: 'card' }, content) : undefined;
  }

  /** Sets the probes for what can change about an element with no mutation and no change to isDrawn. */
  private watch(entry: Entry, view: View): void {
    const { element, tag } = view;
    const { shadowRootOf } = this.around.sight.access;
    const probe = (read: (view: View) => unknown, deep: boolean) =>
      entry.watch((sight) => read(sight.viewOf(element)), read(view), deep);
    if (isNativeField(element)) entry.watch(() => liveState(element), liveState(element), false);
    if (view.gone) {
      // An element that is laid out again but stays transparent can have visible children.
      if (!OPAQUE.has(tag) || isNativeField(element))
        entry.watch(
          () => element.checkVisibility() || getComputedStyle(element).display === 'contents',
          view.display === 'contents',
          true,
        );
      return;
    }
    if (!view.drawn) probe((now) => `${now.gone} ${now.painted}`, true);
    else if (view.opacity < 1 && view.opacity !== view.parent?.opacity) probe((now) => now.painted, true);
    if (view.placed) probe((now) => now.inReach, true);
    if (view.overflow === 'clips') entry.watch(() => clippedPart(element), clippedPart(element), true);
    if (view.overflow === 'scrolls') {
      probe((now) => now.inner === NOWHERE, true);
      probe((now) => JSON.stringify(now.room), false);
    }
    if (element instanceof HTMLSlotElement)
      entry.watch(() => element.assignedNodes().length, element.assignedNodes().length, true);
    if (!view.root && canHostShadow(tag) && (tag.includes('-') || !element.firstChild)) {
      entry.watch(() => Boolean(shadowRootOf(element)), false, true);
    }
  }
}

function mayBeTied({ element }: View): boolean {
  return 'labels' in element || element.hasAttribute('aria-labelledby') || element.hasAttribute('aria-describedby');
}

function textsShown(view: View): string {
  const texts = composedChildren(view.element, view.root).filter(
    (node): node is Text => isText(node) && !isBlank(node.data),
  );
  return texts.map((text) => (view.shows(text) ? '1' : '0')).join('');
}

/** Gives a value that changes when an element that hides its overflow comes to hide another part of it. */
function clippedPart(element: Element): string {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = element;
  const across = scrollWidth > clientWidth ? `${clientWidth} ${scrollWidth} ${element.scrollLeft}` : clientWidth > 1;
  const down = scrollHeight > clientHeight ? `${clientHeight} ${scrollHeight} ${element.scrollTop}` : clientHeight > 1;
  return `${across} ${down}`;
}
