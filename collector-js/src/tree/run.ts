import type { Facts } from '../meaning/states.ts';
import type { View } from '../sight/view.ts';
import { clip, isBlank, tidy } from '../strings.ts';
import { type Item, NO_ITEMS } from './item.ts';

const MAX_TEXT = 100_000;

/** Joins the text nodes of one stretch of inline content into one item. */
export class Run {
  /** The latest piece of the text. */
  last = '';
  private text = '';
  private first: Element | Text | undefined;
  private holder: View | undefined;
  private readonly out: Item[];

  constructor(out: Item[]) {
    this.out = out;
  }

  add(text: string, anchor: Element | Text, view: View): void {
    if (isBlank(text)) {
      if (text) this.space();
      return;
    }
    this.text += text;
    this.last = text;
    this.first ??= anchor;
    this.holder = this.holder ? commonAncestor(this.holder, view) : view;
  }

  space(): void {
    if (this.first) this.text += ' ';
    this.last = '';
  }

  end(): void {
    if (!this.first || !this.holder) return;
    const name = tidy(this.text);
    let holder = this.holder;
    while (holder.display === 'contents' && holder.parent) holder = holder.parent;
    const { element } = holder;
    if (name) {
      const facts: Facts = { kind: 'text', role: 'text', name: clip(name, MAX_TEXT) };
      if (name.length > MAX_TEXT) facts.partial = true;
      const anchor = this.first;
      this.out.push({
        element,
        anchor,
        facts,
        children: NO_ITEMS,
        shown: undefined,
        labels: undefined,
        place: undefined,
      });
    }
    this.text = this.last = '';
    this.first = this.holder = undefined;
  }
}

function commonAncestor(one: View, other: View): View {
  for (let outer: View | undefined = one; outer; outer = outer.parent) {
    for (let inner: View | undefined = other; inner; inner = inner.inline ? inner.parent : undefined) {
      if (inner === outer) return outer;
    }
  }
  return one;
}
