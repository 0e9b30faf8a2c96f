import { type Access, composedChildren, composedParent, isElement, isText, words } from '../dom.ts';
import { isBlank, tidy } from '../strings.ts';
import type { Kinship } from './kinship.ts';
import { View } from './view.ts';

/** Elements whose children are no text of the page. A field's content is its value. */
export const OPAQUE = words(`head script style template noscript input textarea select datalist iframe frame object
  embed video audio img progress meter title desc defs symbol metadata clipPath mask pattern marker`);

/** One look at the page. It remembers what it has worked out, so it must not outlive the script's turn. */
export class Sight {
  readonly access: Access;
  /** What a link's path is relative to, on a web page. */
  readonly origin = /^https?:\/\/[^/]+/.exec(document.baseURI)?.[0];
  private readonly kinship: Kinship | undefined;
  private readonly views = new Map<Element, View>();
  /** The view made last. A walk asks mostly for that element or those around it. */
  private latest: View | undefined;
  private readonly labels = new Map<Node, Map<string, HTMLLabelElement[]>>();

  constructor(access: Access, kinship?: Kinship) {
    this.access = access;
    this.kinship = kinship;
  }

  /** Gives the view of any element. */
  viewOf(element: Element): View {
    for (let near = this.latest; near; near = near.parent) if (near.element === element) return near;
    let view = this.views.get(element);
    if (!view) {
      const parent = composedParent(element, this.access.shadowRootOf);
      view = this.viewIn(parent ? this.viewOf(parent) : undefined, element);
      this.views.set(element, view);
    }
    return view;
  }

  /** Gives the view of a child, for a walk that comes from its parent. */
  viewIn(parent: View | undefined, element: Element): View {
    this.latest = new View(element, parent, this.access, this.kinship);
    return this.latest;
  }

  /** Gives the text that a person reads in an element, on one line. */
  textOf(element: Element): string {
    return tidy(this.rawText(this.viewOf(element)));
  }

  /** Gives the visible text as it is written, with a line break around each block. */
  rawText(view: View, skip?: (view: View) => boolean): string {
    if (view.gone || OPAQUE.has(view.tag)) return '';
    let text = '';
    for (const child of composedChildren(view.element, view.root)) {
      if (isText(child)) {
        if (isBlank(child.data) || view.shows(child)) text += child.data;
      } else if (isElement(child)) {
        const inner = this.viewIn(view, child);
        if (inner.gone || skip?.(inner)) continue;
        const part = inner.tag === 'br' ? '\n' : this.rawText(inner, skip);
        if (inner.inline) text += standsApart(inner, text) ? ` ${part}` : part;
        else text += (text === '' || text.endsWith('\n') ? '' : '\n') + (part.endsWith('\n') ? part : `${part}\n`);
      }
    }
    return text;
  }

  /** Gives a field's labels. The labels property would search the whole document once for each field. */
  labelsOf(field: Element): HTMLLabelElement[] {
    if (!isLabelable(field)) return [];
    const around = field.closest('label');
    const own = around && !around.hasAttribute('for') && around.control === field ? [around] : [];
    const id = field.getAttribute('id');
    if (!id) return own;
    const root = field.getRootNode() as Document | ShadowRoot;
    let byId = this.labels.get(root);
    if (!byId) {
      byId = Map.groupBy(root.querySelectorAll<HTMLLabelElement>('label[for]'), (label) => label.htmlFor);
      this.labels.set(root, byId);
    }
    return [...own, ...(byId.get(id) ?? []).filter((label) => label.control === field)];
  }
}

/** Says whether spacing alone parts an inline element from the text before it, as with two badges. */
export function standsApart(view: View, before: string): boolean {
  if (before === '' || /\s/.test(before.charAt(before.length - 1))) return false;
  const gap = (style: CSSStyleDeclaration, side: 'Left' | 'Right') =>
    Number.parseFloat(style[`margin${side}`]) + Number.parseFloat(style[`padding${side}`]);
  const previous = view.element.previousSibling;
  return (
    gap(view.style, 'Left') + (previous && isElement(previous) ? gap(getComputedStyle(previous), 'Right') : 0) >= 3
  );
}

export function isLabelable(element: Element): boolean {
  return 'labels' in element;
}
