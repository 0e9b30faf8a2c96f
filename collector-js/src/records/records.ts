import type { PageRecord, PageRecords } from '../../../schemas/types.gen.ts';
import { words } from '../dom.ts';
import { isEditor } from '../meaning/roles.ts';
import type { Sight } from '../sight/sight.ts';
import { hasWords, tidy } from '../strings.ts';
import { type Item, itemOf, someItem } from '../tree/item.ts';
import { isRecord, isTable, titleOf } from './cards.ts';
import type { Scope } from './scope.ts';
import { columnNames, isBanner, readTable } from './table.ts';
import { isLeaf, type Line, linesOf, linksOf, textOf, textOfLine, wordsIn } from './words.ts';

const FURNITURE = words('navigation banner contentinfo search menubar toolbar tablist');
const PARTIAL = 'a list or table draws only some of its entries at a time; scroll it for the rest';

/** One document's records. */
export interface Extract extends Required<Pick<PageRecords, 'records' | 'headers' | 'limitations'>> {
  /** The frames that lie in what was read. */
  frames: Element[];
}

/** Reads items as records. */
export class Extractor {
  private readonly extract: Extract = { records: [], headers: [], limitations: [], frames: [] };
  private readonly sight: Sight;
  private readonly scope: Scope | undefined;
  private readonly partsRead = new Set<Element | undefined>();
  /** The headings above the place being read, by level. */
  private headings: string[] = [];
  /** The names from a table that has no rows, for a body that is a table of its own. */
  private spareHeaders: string[] | undefined;

  constructor(sight: Sight, scope: Scope | undefined) {
    this.sight = sight;
    this.scope = scope;
  }

  read(items: readonly Item[]): Extract {
    this.siblings(items);
    // A part inside a sentence or a row has no item of its own.
    for (const part of this.scope?.parts ?? []) {
      if (this.partsRead.has(part) || part.closest('[contenteditable]')) continue;
      const text = tidy(this.sight.rawText(this.sight.viewOf(part), (view) => isEditor(view.element)));
      const links = part instanceof HTMLAnchorElement && part.href ? [{ text, href: part.href }] : undefined;
      if (text) this.extract.records.push({ kind: 'text', text, links });
    }
    return this.extract;
  }

  private wanted(element: Element): boolean {
    const part = this.scope?.partOf(element);
    if (part) this.partsRead.add(part);
    return !this.scope || part !== undefined;
  }

  private add(record: PageRecord, ...inner: (string | undefined)[]): void {
    record.section = [...this.headings, ...inner].filter(Boolean).join(' > ') || undefined;
    this.extract.records.push(record);
  }

  private siblings(all: readonly Item[]): void {
    const items = this.scope && this.scope.parts.length > 1 ? this.byPart(all, this.scope) : all;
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
      if (facts.partial && facts.kind === 'group' && this.wanted(element)) this.extract.limitations = [PARTIAL];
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

  /** Makes a card of each part that the page itself does not group. */
  private byPart(items: readonly Item[], scope: Scope): Item[] {
    return [...Map.groupBy(items, (item) => scope.partOf(item.element) ?? item)].flatMap(([part, members]) =>
      part instanceof Element && members.length > 1 && !this.partsRead.has(part)
        ? itemOf(part, { kind: 'group', role: 'card' }, members)
        : members,
    );
  }

  private heading(item: Item, level: number): void {
    this.headings = this.headings.slice(0, level);
    const links = linksOf([item]);
    // A heading that leads elsewhere, or that the scope picks out, is an entry in its own right.
    const picked = this.scope?.partOf(item.element) === item.element;
    const leads = links?.some(({ href }) => !href.startsWith(`${location.href.split('#')[0]}#`));
    if (this.wanted(item.element) && (leads || picked)) this.add({ kind: 'item', text: item.facts.name, links });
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
    const outside = [...this.headings];
    this.siblings(children);
    // A section's headings end with it, but the page's title does not.
    if (facts.role !== 'main' && !children.some((child) => child.facts.level === 1)) this.headings = outside;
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
    for (const line of linesOf(leaves)) {
      const { block, items } = line;
      if (block.localName === 'dt') {
        term = line;
      } else if (items.some((item) => item.facts.kind === 'text' && hasWords(wordsIn(item)))) {
        const lead = term && block.localName === 'dd' ? `${textOfLine(term).replace(/:$/, '')}: ` : '';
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
    const names = headers ?? (this.spareHeaders?.length === width ? this.spareHeaders : columnNames([], width));
    this.spareHeaders = rows.length === 0 ? headers : undefined;
    let table: number | undefined;
    let label: string | undefined;
    rows.forEach((row, i) => {
      const wanted = this.wanted(row.element);
      const text = row.cells[0]?.text;
      if (row.element.parentElement?.localName === 'tfoot') label = undefined;
      if (isBanner(row, width)) {
        // A cell across the table heads the rows below it. A long one, or one with no row below, is a remark.
        const heads = text && text.length <= 80 && i + 1 < rows.length;
        if (heads) label = text;
        else if (wanted && text) this.add({ kind: 'text', text, links: linksOf(row.items) }, item.facts.name);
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
