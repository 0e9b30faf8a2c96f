import type { PageRecord, PageRecords } from '../../../schemas/types.gen.ts';
import { words } from '../dom.ts';
import { isEditor } from '../meaning/roles.ts';
import type { Sight } from '../sight/sight.ts';
import { hasWords, tidy } from '../strings.ts';
import { type Item, itemOf, someItem } from '../tree/item.ts';
import { isRecord, isTable, titleOf, twinAround } from './cards.ts';
import type { Scope } from './scope.ts';
import { columnNames, isBanner, isNewHeader, readTable, standsOut } from './table.ts';
import { isLeaf, type Line, linesOf, linksOf, textOf, textOfLine, wordsIn } from './words.ts';

const FURNITURE = words('navigation banner contentinfo search menubar toolbar tablist');
const MAX_LABEL = 80;
const PARTIAL = 'a list or table draws only some of its entries at a time; scroll it for the rest';

/** One document's records. */
export interface Extract extends Required<Pick<PageRecords, 'records' | 'headers' | 'limitations' | 'incomplete'>> {
  /** The frames that lie in what was read. */
  frames: Element[];
}

/** Reads items as records. */
export class Extractor {
  private readonly extract: Extract = { records: [], headers: [], limitations: [], incomplete: false, frames: [] };
  private readonly sight: Sight;
  private readonly scope: Scope | undefined;
  private readonly partsRead = new Set<Element | undefined>();
  /** The headings above the place being read, by level. */
  private headings: string[] = [];
  /** The latest heading, while no record stands under it. */
  private bare: { level: number; record: PageRecord } | undefined;
  /** The names from a table that has no rows, for a body that is a table of its own. */
  private spareHeaders: string[] | undefined;

  constructor(sight: Sight, scope: Scope | undefined) {
    this.sight = sight;
    this.scope = scope;
  }

  read(items: readonly Item[]): Extract {
    const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (window === window.top && load && load.responseStatus >= 400) {
      this.lacks(`the server answered with HTTP ${load.responseStatus}, so this may be an error page`);
    }
    this.siblings(items, undefined);
    this.endHeading(1);
    // A part inside a sentence or a row has no item of its own.
    for (const part of this.scope?.parts ?? []) {
      if (this.partsRead.has(part) || part.closest('[contenteditable]')) continue;
      const text = tidy(this.sight.rawText(this.sight.viewOf(part), (view) => isEditor(view.element)));
      const links = part instanceof HTMLAnchorElement && part.href ? [{ text, href: part.href }] : undefined;
      if (text) this.extract.records.push({ kind: 'text', text, links });
    }
    return this.extract;
  }

  private lacks(limitation: string): void {
    if (!this.extract.limitations.includes(limitation)) this.extract.limitations.push(limitation);
    this.extract.incomplete = true;
  }

  private wanted(element: Element): boolean {
    const part = this.scope?.partOf(element);
    if (part) this.partsRead.add(part);
    return !this.scope || part !== undefined;
  }

  private add(record: PageRecord, ...inner: (string | undefined)[]): void {
    record.section = this.section(inner);
    this.extract.records.push(record);
    this.bare = undefined;
  }

  private section(inner: (string | undefined)[] = []): string | undefined {
    return [...this.headings, ...inner].filter(Boolean).join(' > ') || undefined;
  }

  /** Makes a record of a heading that no section will name. */
  private endHeading(level: number): void {
    if (this.bare && this.bare.level >= level) this.extract.records.push(this.bare.record);
    this.bare = undefined;
  }

  private siblings(all: readonly Item[], holder: Element | undefined): void {
    const items = this.inCards(all, holder);
    const byRole = Map.groupBy(items, (item) => item.facts.role);
    let loose: Item[] = [];
    const entries: PageRecord[] = [];
    for (const item of items) {
      const { facts, element } = item;
      if (isLeaf(item) && !facts.level && facts.role !== 'listitem') {
        if (this.wanted(element)) loose.push(item);
        continue;
      }
      this.paragraphs(loose);
      loose = [];
      if (facts.partial && facts.kind === 'group' && this.wanted(element)) this.lacks(PARTIAL);
      if (facts.level) this.heading(item, facts.level);
      else
        this.group(
          item,
          (byRole.get(facts.role)?.length ?? 0) > 1 ||
            (this.scope?.partOf(element) === element && this.scope.parts.length > 1),
          entries,
        );
    }
    this.paragraphs(loose);
    // The entries of one list are of one kind, though some have only a line.
    if (entries.some(({ kind }) => kind === 'card')) for (const entry of entries) entry.kind = 'card';
  }

  /** Makes a card of each part of the scope, or each like block, that the walk has not grouped. */
  private inCards(items: readonly Item[], holder: Element | undefined): Item[] {
    const { scope } = this;
    const known = new Map<Element, Element | undefined>();
    const blockOf = ({ element }: Item) => {
      const part = scope && scope.parts.length > 1 ? scope.partOf(element) : undefined;
      if (part && !this.partsRead.has(part)) return part;
      const twin = twinAround(element, holder, known);
      return twin && (!scope || scope.partOf(twin)) ? twin : undefined;
    };
    return [...Map.groupBy(items, (item) => blockOf(item) ?? item)].flatMap(([part, members]) =>
      part instanceof Element && members.length > 1 ? itemOf(part, { kind: 'group', role: 'card' }, members) : members,
    );
  }

  private heading(item: Item, level: number): void {
    this.endHeading(level);
    this.headings = this.headings.slice(0, level);
    const links = linksOf([item]);
    // A heading that leads elsewhere, or that the scope picks out, is an entry in its own right.
    const picked = this.scope?.partOf(item.element) === item.element;
    const leads = links?.some(({ href }) => !href.startsWith(`${location.href.split('#')[0]}#`));
    if (this.wanted(item.element)) {
      if (leads || picked) this.add({ kind: 'item', text: item.facts.name, links });
      else this.bare = { level, record: { kind: 'text', text: item.facts.name, section: this.section() } };
    }
    this.headings[level] = item.facts.name ?? '';
  }

  private group(item: Item, repeated: boolean, entries: PageRecord[]): void {
    const { facts, element, children } = item;
    const wanted = this.wanted(element);
    if (facts.role === 'frame' && wanted) this.extract.frames.push(element);
    if (FURNITURE.has(facts.role) && !this.scope) {
      for (const child of children) if (child.facts.level === 1) this.heading(child, 1);
      return;
    }
    if (isTable(item) && this.table(item)) return;
    if (wanted && facts.role !== 'row' && isRecord(item, repeated)) {
      this.card(item, entries);
      return;
    }
    const [outside, bare] = [[...this.headings], this.bare];
    this.siblings(children, element);
    // A section's headings end with it, but the page's title does not.
    if (facts.role === 'main' || children.some((child) => child.facts.level === 1)) return;
    this.headings = outside;
    if (this.bare !== bare) this.endHeading(1);
  }

  private card(item: Item, entries: PageRecord[]): void {
    const text = textOf([item]);
    const title = titleOf([item]);
    const links = linksOf(title ? [title, item] : [item]);
    const plain = item.facts.role === 'listitem' && !title?.facts.level && !text.includes('\n');
    if (!text && !links) return;
    const entry: PageRecord = plain
      ? { kind: 'item', text, links }
      : { kind: 'card', title: title?.facts.name, text, links };
    this.add(entry);
    entries.push(entry);
  }

  private paragraphs(leaves: readonly Item[]): void {
    let term: Line | undefined;
    const lines = linesOf(leaves);
    const reads = (item: Item) => item.facts.kind === 'text' || item.element.localName === 'summary';
    for (const [i, line] of lines.entries()) {
      const { block, items } = line;
      const lead = term && block.localName === 'dd' ? `${textOfLine(term).replace(/:$/, '')}: ` : '';
      if (block.localName === 'dt' && lines[i + 1]?.block.localName === 'dd') {
        term = line;
      } else if (lead || items.some((item) => reads(item) && hasWords(wordsIn(item)))) {
        const kind = lead || block.localName === 'li' ? 'item' : 'text';
        this.add({ kind, text: lead + textOfLine(line), links: linksOf(items) });
      } else {
        for (const item of items) {
          const [text, links] = [wordsIn(item), linksOf([item])];
          if (links || (text && (item.facts.evidence || this.scope))) this.add({ kind: 'item', text, links });
        }
      }
    }
  }

  /** Reads a table's rows, or says that it only lays out other content. */
  private table(item: Item): boolean {
    const laysOut = (inner: Item) => isTable(inner) || inner.facts.level !== undefined || inner.facts.role === 'frame';
    const { headers, width, rows } = readTable(item, this.sight);
    if (width === 0 || (!headers && (width === 1 || someItem(item.children, laysOut)))) return false;
    let names = headers ?? (this.spareHeaders?.length === width ? this.spareHeaders : columnNames([], width));
    this.spareHeaders = rows.length === 0 ? headers : undefined;
    let table: number | undefined;
    let label: string | undefined;
    const grouped = rows[0] !== undefined && isBanner(rows[0], width);
    rows.forEach((row, i) => {
      const [above, below] = [rows[i - 1], rows[i + 1]];
      const wanted = this.wanted(row.element);
      const text = row.cells[0]?.text;
      const group = row.element.parentElement;
      const native = row.element instanceof HTMLTableRowElement;
      if (native && above && above.element.parentElement !== group && !isBanner(above, width)) label = undefined;
      if (isBanner(row, width)) {
        // A cell across the table heads the rows below it, unless it is a remark, as on the row above.
        const short = text && text.length <= MAX_LABEL;
        const heads = short && below && !isBanner(below, width) && (grouped || standsOut(row));
        if (heads) label = text;
        else if (wanted && text) this.add({ kind: 'text', text, links: linksOf(row.items) }, item.facts.name);
      } else if (headers && isNewHeader(row, below, width)) {
        [names, table] = [columnNames([row], width), undefined];
      } else if (wanted) {
        table ??= this.extract.headers.push(names) - 1;
        const cells = names.map((_, column) => row.cells[column]?.text ?? '');
        const links = linksOf(row.items);
        if (links || cells.some(Boolean)) this.add({ kind: 'row', cells, table, links }, item.facts.name, label);
      }
    });
    return true;
  }
}
