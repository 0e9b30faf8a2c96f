import type { Document as Observed, Node as ObservedNode } from '../../schemas/types.gen.ts';
import { showsChallenge } from './challenge.ts';
import { type Access, composedParent, deepActiveElement, targetsOf } from './dom.ts';
import { notePasswords } from './meaning/privacy.ts';
import { rebind, successorOf } from './rebind.ts';
import { Extractor } from './records/records.ts';
import { Scope } from './records/scope.ts';
import { Sheets } from './sheets.ts';
import { Kinship } from './sight/kinship.ts';
import { Sight } from './sight/sight.ts';
import { roomIn } from './sight/view.ts';
import type { Item } from './tree/item.ts';
import { Memory } from './tree/memory.ts';
import { Outline, type Place } from './tree/outline.ts';
import { Walk } from './tree/walk.ts';
import { Versions } from './versions.ts';

export interface CollectorOptions extends Access {
  /** Starts every ref, so that no two documents share one. */
  refPrefix: string;
}

/** The fields of a document that the DOM knows. */
export type Reading = Omit<Observed, 'id' | 'url' | 'origin' | 'host'>;

export interface Target {
  element: Element;
  ref: string;
}

const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
const SMALLEST_CANVAS_PX = 40;
const CANVAS = 'what is drawn on a canvas cannot be read';
const EMBEDDED_FILE = 'an embedded file, such as a PDF, cannot be read';

/** Reads the document that it runs in. */
export class Collector {
  private readonly access: Access;
  private readonly memory = new Memory();
  private readonly sheets = new Sheets();
  private readonly versions = new Versions();
  private readonly outline: Outline;

  private readonly observer = new MutationObserver((records) => this.note(records));
  private readonly shadowRoots = new Set<ShadowRoot>();
  private readonly disposed = new AbortController();
  private readonly hosts = new WeakSet<Element>();
  private readonly subscribers = new Set<(records: MutationRecord[]) => void>();
  private items: readonly Item[] = [];
  private byRole = new Map<string, Place[]>();

  constructor(options: CollectorOptions) {
    this.access = options;
    this.outline = new Outline(options.refPrefix);

    this.follow(document);
  }

  /** Reads the document, as edits to the version base. With fresh set it trusts nothing that it remembers. */
  read({ base = 0, fresh = false }: { base?: number; fresh?: boolean } = {}): Reading {
    if (fresh) this.invalidate();
    const sight = this.refresh();
    const reading: Reading = this.versions.since(base);
    const active = deepActiveElement(this.access.shadowRootOf);
    const focus = active && (active !== document.body || this.refOf(active)) ? this.nearest(active) : undefined;
    if (focus) reading.focus = focus.ref;
    const scroll = document.scrollingElement && roomIn(document.scrollingElement);
    if (scroll) reading.scroll = scroll;
    if (showsChallenge(this.withRole('frame'), this.withRole('textbox'), sight)) reading.challenge = true;
    const canvases = this.withRole('canvas').filter(({ item }) => item.element.clientHeight >= SMALLEST_CANVAS_PX);
    const unread = new Set(canvases.map(({ item }) => (item.element.localName === 'canvas' ? CANVAS : EMBEDDED_FILE)));
    if (unread.size > 0) reading.limitations = [...unread];
    return reading;
  }

  /**
   * Reads the document as records, with the refs of the frames among them. It throws a SyntaxError for a malformed
   * scope.
   */
  records({ scope, ref, limit = Infinity }: { scope?: string; ref?: string; limit?: number } = {}) {
    const sight = this.refresh();
    const matches = ref
      ? [this.element(ref) ?? []].flat()
      : scope && [document, ...this.shadowRoots].flatMap((root) => [...root.querySelectorAll(scope)]);
    const parts = matches ? new Scope(matches) : undefined;
    const { records, frames, ...rest } = new Extractor(sight, parts).read(this.items);
    return {
      ...rest,
      records: records.slice(0, limit),
      omitted: Math.max(0, records.length - limit),
      frames: frames.flatMap((frame) => this.refOf(frame) ?? []),
    };
  }

  /** Gives the element of a ref in the last read. */
  element(ref: string): Element | undefined {
    return this.outline.current(ref)?.item.element;
  }

  /** Gives the element that a ref last stood for, whatever has become of it. */
  lastElement(ref: string): Element | undefined {
    return this.outline.find(ref)?.item.element;
  }

  /** Gives the node of a ref in the last read. */
  node(ref: string): ObservedNode | undefined {
    return this.outline.current(ref)?.node;
  }

  /** Gives the ref of an element in the last read. */
  refOf(element: Element): string | undefined {
    return this.outline.placeOf(element)?.node.ref;
  }

  /** Gives the first words of the record that an element acted on in the last read. */
  subjectOf(element: Element): string | undefined {
    return this.outline.placeOf(element)?.subject;
  }

  /** Gives the node of an element in the last read, or else of its nearest ancestor that has one. */
  nearest(element: Element): ObservedNode | undefined {
    for (let at: Element | null = element; at; at = composedParent(at)) {
      const place = this.outline.placeOf(at);
      if (place) return place.node;
    }
    return undefined;
  }

  /** Reads again, and gives the element of a ref, or its one equivalent in the same context. */
  resolve(ref: string): Target | undefined {
    // A target is known by itself and its row, so on a page with no mutation the rest need not be looked over.
    const known = this.outline.current(ref);
    this.refresh(known && (known.record ?? known.item).element);
    const place = rebind(this.outline, ref);
    return place && targetOf(place);
  }

  /** As resolve, but the record may have gained words. That is good for reading a state back, and too loose to act on. */
  revisit(ref: string): Target | undefined {
    const found = this.resolve(ref);
    const place = found ? undefined : successorOf(this.outline, ref);
    return place ? targetOf(place) : found;
  }

  /** Gives the visible frames of the last read. */
  frames(): Target[] {
    return this.withRole('frame').map(targetOf);
  }

  /** Reports changes to the markup, also inside the shadow roots read so far. It gives the way to stop. */
  onMutation(callback: (records: MutationRecord[]) => void): () => void {
    this.subscribers.add(callback);
    return () => this.subscribers.delete(callback);
  }

  /** Makes the next read a fresh one. */
  invalidate(): void {
    this.memory.spoilAll();
    this.sheets.forgetRules();
  }

  dispose(): void {
    this.observer.disconnect();
    this.disposed.abort();
    this.subscribers.clear();
  }

  private withRole(role: 'frame' | 'canvas' | 'textbox'): readonly Place[] {
    return this.byRole.get(role) ?? [];
  }

  private follow(root: Document | ShadowRoot): void {
    this.observer.observe(root, OBSERVED);
    // An animation can start and end between two reads.
    const spoil = ({ target }: Event) => target instanceof Element && this.memory.spoil(target);
    for (const type of ['transitionend', 'animationend']) {
      root.addEventListener(type, spoil, { capture: true, signal: this.disposed.signal });
    }
  }

  private note(records: MutationRecord[]): void {
    if (records.length === 0) return;
    notePasswords(records);

    for (const record of records) this.memory.note(record, (element) => this.hosts.has(element));
    for (const subscriber of this.subscribers) subscriber(records);
  }

  private refresh(within?: Element): Sight {
    const { memory, outline, sheets, shadowRoots } = this;
    this.note(this.observer.takeRecords());
    for (const root of shadowRoots) if (!root.isConnected) shadowRoots.delete(root);
    const roots = [document, ...shadowRoots];
    if (sheets.changed(roots)) memory.spoilAll();
    const animations = roots.flatMap((root) => root.getAnimations());
    const sight = new Sight(this.access, new Kinship(() => sheets.rules(), targetsOf(animations)));

    if (document.documentElement && !memory.sweep(sight, animations, within)) return sight;

    const walk = new Walk({
      sight,
      memory,
      revealsOnHover: (element) => sheets.revealsOnHover(element),
      onShadowRoot: (root) => {
        if (!shadowRoots.has(root)) this.follow(root);
        shadowRoots.add(root);
        this.hosts.add(root.host);
      },
    });
    this.items = document.documentElement ? walk.items() : [];
    outline.draw(this.items);
    if (shadowRoots.size >= roots.length) sheets.changed([document, ...shadowRoots]);

    this.versions.add(outline.places.map((place) => place.node));
    const notable = outline.places.filter(
      ({ node: { role } }) => role === 'frame' || role === 'canvas' || role === 'textbox',
    );
    this.byRole = Map.groupBy(notable, (place) => place.node.role);
    return sight;
  }
}

function targetOf(place: Place): Target {
  return { element: place.item.element, ref: place.node.ref };
}

export function createCollector(options: CollectorOptions): Collector {
  return new Collector(options);
}
