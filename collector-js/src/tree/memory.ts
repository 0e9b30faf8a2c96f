import { composedParent, targetsOf } from '../dom.ts';
import { tiedElements } from '../meaning/names.ts';
import type { Sight } from '../sight/sight.ts';
import { isDrawn } from '../sight/view.ts';
import type { Item } from './item.ts';

/** Reads something that can change with no mutation. */
export interface Probe {
  read: (element: Element, sight: Sight) => unknown;
  /** A change bears on the element's descendants too. */
  deep: boolean;
  /** Only a mutation within the element's parent can change it. */
  ofSiblings?: boolean;
}

/** What is remembered of one element. */
export class Entry {
  readonly element: Element;
  parent: Entry | undefined;
  children: Entry[] | undefined;
  /** What it gave, unless its text runs on into its parent's. */
  items: readonly Item[] | undefined;
  /** It, or something in it, must be read again. */
  dirty = true;
  /** All in it must be read again. */
  deep = true;
  drawn = false;
  /** It only wraps drawn elements, which vanish when it does. */
  bare = false;
  listeners = 0;
  /** Its probes, each with what it gave when the element was read. */
  probes: { probe: Probe; was: unknown }[] | undefined;
  /** Its labels and notes, and the other elements that it was read from. */
  tied: Element[] | undefined;
  sources: Element[] | undefined;
  /** It or some of its text has been out of sight, so it may be again. */
  flickers = false;

  constructor(element: Element) {
    this.element = element;
  }

  watch(probe: Probe, was: unknown): void {
    if (this.probes) this.probes.push({ probe, was });
    else this.probes = [{ probe, was }];
  }

  /** Clears what an earlier reading left. */
  renew(drawn: boolean, listeners: number): void {
    this.dirty = this.deep = this.bare = false;
    this.items = this.probes = this.tied = this.sources = undefined;
    this.drawn = drawn;
    this.listeners = listeners;
  }

  spoil(deep: boolean): void {
    this.deep ||= deep;
    for (let entry: Entry | undefined = this; entry && !entry.dirty; entry = entry.parent) entry.dirty = true;
  }
}

/** Remembers what each element gave, and works out which of that no longer holds. */
export class Memory {
  // Not a WeakMap, which slows every garbage collection. An entry is dropped when the walk no longer meets it.
  private readonly entries = new Map<Element, Entry>();
  /** How far each animation had run at the last read. */
  private progress = new Map<Animation, number>();

  entryOf(element: Element, parent: Entry | undefined): Entry {
    let entry = this.entries.get(element);
    if (!entry) {
      entry = new Entry(element);
      this.entries.set(element, entry);
    }
    if (entry.parent !== parent) entry.dirty = entry.deep = true;
    entry.parent = parent;
    return entry;
  }

  /** Gives an entry its children, and drops the branches that it had before and has no more. */
  adopt(entry: Entry, children: Entry[] | undefined): void {
    const before = entry.children;
    entry.children = children;
    if (!before || (before.length === children?.length && before.every((child, i) => child === children[i]))) return;
    const kept = new Set(children);
    for (const child of before) {
      if (child.parent !== entry || kept.has(child)) continue;
      this.adopt(child, undefined);
      this.entries.delete(child.element);
    }
  }

  /** Has an element and all in it read again. */
  spoil(element: Element): void {
    this.nearest(element)?.spoil(true);
  }

  spoilAll(): void {
    if (document.documentElement) this.entries.get(document.documentElement)?.spoil(true);
  }

  /** Takes in a change to the markup. */
  note(record: MutationRecord, isHost: (element: Element) => boolean): void {
    const { target } = record;
    if (record.type === 'attributes') {
      this.nearest(record.attributeName === 'slot' ? (target.parentNode ?? target) : target)?.spoil(true);
      return;
    }
    const holder = record.type === 'characterData' ? target.parentNode : target;
    if (!holder) return;
    const slotted = holder instanceof ShadowRoot || (holder instanceof Element && isHost(holder));
    this.nearest(holder)?.spoil(slotted);
    for (const node of record.addedNodes) {
      const moved = this.entries.get(node as Element);
      if (moved) moved.dirty = moved.deep = true;
    }
  }

  /**
   * Finds what changed with no mutation: through hover, focus, a value, a sibling selector, an animation or a script.
   * It says whether anything must be read again. With `within`, it looks further only once something has changed.
   */
  sweep(sight: Sight, animations: readonly Animation[], within?: Element): boolean {
    const before = this.progress;
    this.progress = new Map(
      animations.map((animation) => [animation, Number.parseFloat(String(animation.currentTime))]),
    );
    const moved = [...before.keys(), ...animations].filter((it) => !Object.is(before.get(it), this.progress.get(it)));
    for (const element of targetsOf(moved)) this.spoil(element);

    const dependants: Entry[] = [];
    const { listenersOf } = sight.access;
    const check = (entry: Entry) => {
      if (entry.deep) return;
      const { element } = entry;
      if ((!entry.bare && isDrawn(element) !== entry.drawn) || listenersOf(element).length !== entry.listeners)
        return entry.spoil(true);
      if (entry.probes) {
        for (const { probe, was } of entry.probes) {
          const mayDiffer = !probe.ofSiblings || entry.parent?.dirty;
          if (mayDiffer && probe.read(element, sight) !== was) entry.spoil(probe.deep);
        }
      }
      if (entry.tied) dependants.push(entry);
      if (entry.children) for (const child of entry.children) check(child);
    };
    const top = this.entries.get(document.documentElement);
    if (!top) return true;
    const part = within && !top.dirty && this.entries.get(within);
    if (part) check(part);
    if (!part || top.dirty) check(top);
    if (!top.dirty) return false;
    for (const entry of dependants.filter((dependant) => this.sourcesChanged(dependant, sight))) entry.spoil(false);
    return true;
  }

  private sourcesChanged({ element, tied = [], sources = [] }: Entry, sight: Sight): boolean {
    const now = tiedElements(element, sight);
    if (now.length !== tied.length || now.some((source, i) => source !== tied[i])) return true;
    return [...tied, ...sources].some((source) => {
      let entry = this.nearest(source);
      if (!entry || entry.dirty) return true;
      while (entry && !entry.deep) entry = entry.parent;
      return entry !== undefined;
    });
  }

  /** Gives the entry of a node, or of its nearest ancestor that the walk has met. */
  private nearest(node: Node): Entry | undefined {
    for (let at: Node | null = node instanceof ShadowRoot ? node.host : node; at; at = composedParent(at)) {
      const entry = this.entries.get(at as Element);
      if (entry) return entry;
    }
    return undefined;
  }
}
