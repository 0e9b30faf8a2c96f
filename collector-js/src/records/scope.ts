import { composedParent } from '../dom.ts';

/** The parts of a page that a CSS selector or a ref names. */
export class Scope {
  /** The matches that lie in no other match. */
  readonly parts: Element[];
  private readonly partByElement = new Map<Element, Element | undefined>();

  constructor(elements: readonly Element[]) {
    const matches = new Set(elements);
    this.parts = [...matches].filter((match) => {
      let outer = composedParent(match);
      while (outer && !matches.has(outer)) outer = composedParent(outer);
      return !outer;
    });
    for (const part of this.parts) this.partByElement.set(part, part);
  }

  /** Gives the part that an element lies in. */
  partOf(element: Element | null): Element | undefined {
    if (!element) return undefined;
    if (!this.partByElement.has(element)) this.partByElement.set(element, this.partOf(composedParent(element)));
    return this.partByElement.get(element);
  }
}
