import { composedParent } from '../dom.ts';
import { tiedElements } from '../meaning/names.ts';
import type { Sight } from '../sight/sight.ts';
import { isDrawn } from '../sight/view.ts';
import type { Item } from './item.ts';

/** Something that can change with no mutation, and how it stood when the element was read. */
interface Probe {
  read: (sight: Sight) => unknown;
  was: unknown;
  /** A change bears on the element's descendants too. */
  deep: boolean;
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
  listeners = 0;
  probes: Probe[] | undefined;
  /** Its labels and notes, and the other elements that it was read from. */
  tied: Element[] | undefined;
  sources: Element[] | undefined;
  /** It or some of its text has been out of sight, so it may be again. */
  flickers = false;

  constructor(element: Element) {
    this.element = element;
  }

  watch(read: Probe['read'], was: unknown, deep: boolean): void {
    this.probes ??= [];
    this.probes.push({ read, was, deep });
  }

  spoil(deep: boolean): void {
    this.deep ||= deep;
    for (let entry: Entry | undefined = this; entry && !entry.dirty; entry = entry.parent) entry.dirty = true;
  }
}

/** Remembers what each element gave, and works out which of that no longer holds. */
export class Memory {
  private readonly entries = new WeakMap<Element, Entry>();
  private animated: Element[] = [];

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
   * It says whether anything must be read again.
   */
  sweep(sight: Sight, roots: readonly (Document | ShadowRoot)[]): boolean {
    const animated = roots.flatMap((root) =>
      root
        .getAnimations()
        .flatMap(
          ({ effect, playState }) => (playState === 'running' && (effect as KeyframeEffect | null)?.target) || [],
        ),
    );
    for (const element of [...this.animated, ...animated]) this.nearest(element)?.spoil(true);
    this.animated = animated;

    const dependants: Entry[] = [];
    const { listenersOf } = sight.access;
    const check = (entry: Entry) => {
      if (entry.deep) return;
      const { element } = entry;
      if (isDrawn(element) !== entry.drawn || listenersOf(element).length !== entry.listeners) return entry.spoil(true);
      if (entry.probes) for (const probe of entry.probes) if (probe.read(sight) !== probe.was) entry.spoil(probe.deep);
      if (entry.tied) dependants.push(entry);
      if (entry.children) for (const child of entry.children) check(child);
    };
    const top = this.entries.get(document.documentElement);
    if (!top) return true;
    check(top);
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

  /** Gives the entry that answers for a node. One left over from before its branch was hidden does not. */
  private nearest(node: Node): Entry | undefined {
    for (let at: Node | null = node instanceof ShadowRoot ? node.host : node; at; at = composedParent(at)) {
      const entry = this.entries.get(at as Element);
      if (entry && (entry.parent || at === document.documentElement)) return entry;
    }
    return undefined;
  }
}

/** Cuts the entries of a branch that the walk no longer enters from the tree. */
export function forget(entry: Entry): void {
  for (const child of entry.children ?? []) if (child.parent === entry) forget(child);
  entry.parent = entry.children = entry.items = undefined;
}
