import { composedChildren, isElement, isRepeated, isText } from '../dom.ts';
import { type Signs, signsOf } from '../meaning/evidence.ts';
import { markedIcon } from '../meaning/icon.ts';
import { tiedElements } from '../meaning/names.ts';
import { CONTROL_ROLES, isEditor, roleOf } from '../meaning/roles.ts';
import { NOWHERE } from '../sight/area.ts';
import { isLabelable, OPAQUE, type Sight, standsApart } from '../sight/sight.ts';
import type { View } from '../sight/view.ts';
import { isBlank } from '../strings.ts';
import type { Found } from './controls.ts';
import { describe } from './describe.ts';
import { type Item, itemOf, NO_ITEMS } from './item.ts';
import type { Entry, Memory } from './memory.ts';
import { watchElement } from './probes.ts';
import { Run } from './run.ts';
import { withHover } from './stand-ins.ts';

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
  /** An ancestor listens for clicks, so a bare icon may be a control. */
  private delegating = false;

  constructor(around: Surroundings) {
    this.around = around;
  }

  items(): readonly Item[] {
    this.visit(this.around.memory.entryOf(document.documentElement, undefined), undefined, false);
    this.run.end();
    return this.out;
  }

  private visit(entry: Entry, parent: View | undefined, force: boolean): void {
    if (!force && !entry.dirty && entry.items) {
      this.put(entry.items);
      return;
    }
    const { sight, memory } = this.around;
    const view = sight.viewIn(parent, entry.element);
    const listeners = sight.access.listenersOf(entry.element);
    const deep = force || entry.deep || entry.drawn !== view.drawn;
    entry.renew(view.drawn, listeners.length);
    if (view.gone) memory.adopt(entry, undefined);
    else if (view.tag === 'br') this.run.end();
    else this.read(entry, view, signsOf(view, listeners), deep);
    watchElement(entry, view);
  }

  private put(items: readonly Item[]): void {
    this.run.end();
    for (const item of items) this.out.push(item);
  }

  private read(entry: Entry, view: View, signs: Signs | undefined, deep: boolean): void {
    const { out, run } = this;
    const { sight } = this.around;
    const { element, tag } = view;
    const role = roleOf(element, tag) || (tag === 'svg' ? 'img' : '');
    const hover = this.around.revealsOnHover(element);
    const icon =
      this.delegating && !signs && (tag === 'svg' || (!role && !element.hasChildNodes())) && markedIcon(element);
    const onlyStyles = view.inline && tag !== 'label' && (tag === 'tspan' || element instanceof HTMLElement);
    if (onlyStyles && !role && !signs && !hover && !icon) {
      if (standsApart(view, run.last)) run.space();
      this.enter(entry, view, deep, false);
      return;
    }
    run.end();
    const start = out.length;
    const outside = this.delegating;
    const listens = signs?.evidence === 'listener' && !signs.pointer && !CONTROL_ROLES.has(role);
    this.delegating = listens || (outside && !CONTROL_ROLES.has(role) && tag !== 'label');
    this.enter(entry, view, deep, listens);
    this.delegating = outside;
    run.end();
    const content = out.length === start ? NO_ITEMS : out.splice(start);
    const found: Found = { view, role, signs, content, sight, sources: undefined };
    let items = describe(entry, found);
    if (icon && items.length === 0 && view.seen) {
      items = [itemOf(element, { kind: 'text', role: 'img', name: icon, nameFrom: 'icon' })];
    }
    if (hover || signs?.ops.includes('hover')) items = withHover(items, element);
    entry.sources = found.sources;
    if (found.sources || ((role || signs) && mayBeTied(view))) entry.tied = tiedElements(element, sight);
    entry.bare &&= items === content && !role;
    entry.items = items;
    this.put(items);
  }

  /** Reads an element's children. With apart set, like children that only spaces part each give their own text. */
  private enter(entry: Entry, view: View, force: boolean, apart: boolean): void {
    const { element, tag, root } = view;
    if (root) this.around.onShadowRoot(root);
    const open = !OPAQUE.has(tag) && tag !== 'canvas' && !isEditor(element);
    // Reaching a text node makes an object for it, which adds up on a large page.
    const onlyText = open && !element.firstElementChild && view.plain;
    if (onlyText) this.run.add(element.textContent, element, view);
    this.around.memory.adopt(entry, open && !onlyText ? this.readChildren(entry, view, force, apart) : undefined);
  }

  private readChildren(entry: Entry, view: View, force: boolean, apart: boolean): Entry[] | undefined {
    const { element } = view;
    const nodes = composedChildren(element, view.root);
    const split =
      apart && nodes.every((node) => (isElement(node) ? isRepeated(node) : !isText(node) || isBlank(node.data)));
    let children: Entry[] | undefined;
    let texts = 0;
    for (const node of nodes) {
      if (isElement(node)) {
        const child = this.around.memory.entryOf(node, entry);
        if (children) children.push(child);
        else children = [child];
        this.visit(child, view, force);
        if (split) this.run.end();
        continue;
      }
      if (!isText(node)) continue;
      if (isBlank(node.data)) {
        if (node.data) this.run.space();
      } else if (view.shows(node)) {
        // Tied to its element, a text keeps its ref when a script writes the same words again.
        this.run.add(node.data, texts++ === 0 ? element : node, view);
      } else {
        texts++;
        entry.flickers ||= view.painted && view.inner !== NOWHERE;
      }
    }
    entry.bare = view.drawn && texts === 0 && children?.length === 1 && children[0]?.drawn === true;
    return children;
  }
}

function mayBeTied({ element }: View): boolean {
  return isLabelable(element) || element.hasAttribute('aria-labelledby') || element.hasAttribute('aria-describedby');
}
