import { composedParent } from '../dom.ts';
import { markedIcon } from '../meaning/icon.ts';
import { statedName, titleOf } from '../meaning/names.ts';
import { isEditor } from '../meaning/roles.ts';
import type { Sight } from '../sight/sight.ts';
import { tidy } from '../strings.ts';
import { type Item, isControl, NO_ITEMS } from '../tree/item.ts';
import { textOf } from './words.ts';

const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const STATED_HEADS = 'thead > tr > *, th[scope=col], [role=columnheader]';
const MAX_COLUMNS = 1000;
const BOLD = 600;

interface Cell {
  element: Element;
  text: string;
}

/** A row with its spans filled in, so that a cell stands in each column that it covers. */
export interface Row {
  element: Element;
  items: Item[];
  cells: (Cell | undefined)[];
}

export interface Table {
  /** The column names, if the table has header rows. */
  headers: string[] | undefined;
  width: number;
  rows: Row[];
}

/** Lays a table or an ARIA grid out in columns. */
export function readTable(table: Item, sight: Sight): Table {
  const rows = layOut(table, sight).filter((row) => row.cells.some((cell) => cell?.text) || row.items.length > 0);
  // A last cell may claim far more columns than there are.
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.indexOf(cells.at(-1)) + 1), 0);
  let depth = rows.findIndex((row, i) => !isHeaderRow(row) || !goesOnHeading(row, rows[i - 1], width));
  if (depth < 0) depth = rows.length;
  // A title across the table, or the label of its first group of rows, names no column.
  while (depth > 1 && isBanner(rows[depth - 1] as Row, width)) depth--;
  if (depth === 0 && rows.length > 1 && isBold(rows[0]) && !isBold(rows[1])) depth = 1;
  const heads = rows.slice(0, depth).filter((row, i) => !isBanner(row, width) && (i === 0 || !isFilters(row)));
  const wording = (row: Row) => row.cells.map((cell) => cell?.text).join('\n');
  const repeats = new Set(heads.map(wording));
  const body = rows.slice(depth).filter((row) => !repeats.has(wording(row)));
  return { headers: heads.length > 0 ? columnNames(heads, width) : undefined, width, rows: body };
}

/** Says whether a row is one cell across the table. */
export function isBanner({ cells }: Row, width: number): boolean {
  return width > 1 && cells[0] !== undefined && cells[0] === cells[width - 1];
}

/** Names each column by the header cells above it. The names are never empty, and all differ. */
export function columnNames(heads: readonly Row[], width: number): string[] {
  const taken = new Set<string>();
  return Array.from({ length: width }, (_, column) => {
    const parts = new Set(heads.flatMap((row) => tidy(row.cells[column]?.text ?? '') || []));
    const wanted = [...parts].join(' / ') || `column ${column + 1}`;
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
    taken.add(name);
    return name;
  });
}

function isHeaderRow({ element, cells }: Row): boolean {
  if (element.parentElement?.localName === 'thead') return true;
  const heads = (cell: Cell | undefined) => cell?.element.matches('th:not([scope=row]), [role=columnheader]');
  return (
    cells.some(heads) &&
    cells.every((cell) => !cell?.text || heads(cell)) &&
    (cells.length === 1 || cells.slice(1).some(heads))
  );
}

/** Tells a further header row from data that is written in header cells, such as a total. */
function goesOnHeading(row: Row, above: Row | undefined, width: number): boolean {
  if (!above || isBanner(row, width) || row.cells.some((cell) => cell?.element.matches(STATED_HEADS))) return true;
  return above.cells.some((cell, column) => cell === above.cells[column + 1] || cell === row.cells[column]);
}

/** Says whether a row of the body starts a table with other columns. A total has numbers, and a header seldom. */
export function isNewHeader(row: Row, below: Row | undefined, width: number): boolean {
  if (row.cells[0]?.element.localName === 'td') return false;
  const names = (cell: Cell | undefined) => cell?.text && (cell.element.matches(STATED_HEADS) || !/\d/.test(cell.text));
  return row.cells.length === width && isHeaderRow(row) && row.cells.every(names) && !!below && !isHeaderRow(below);
}

function isFilters({ cells }: Row): boolean {
  return cells.every((cell) => !cell?.text || cell.element.querySelector('input:not([type=checkbox]), select'));
}

/** Says whether a row is set off as a heading. */
export function standsOut(row: Row): boolean {
  return row.cells[0]?.element.matches('th, [role$=header]') || isBold(row);
}

function isBold(row: Row | undefined): boolean {
  const weight = (element: Element) =>
    Number(getComputedStyle(element.querySelector('b, strong') ?? element).fontWeight);
  return row?.cells.every((cell) => !cell?.text || weight(cell.element) >= BOLD) === true;
}

function rowItems(items: readonly Item[], found = new Map<Element, Item>()): Map<Element, Item> {
  for (const item of items) {
    if (item.facts.role === 'row') found.set(item.element, item);
    else rowItems(item.children, found);
  }
  return found;
}

function layOut(table: Item, sight: Sight): Row[] {
  const items = rowItems(table.children);
  const native = table.element instanceof HTMLTableElement ? [...table.element.rows] : undefined;
  const rows = new Map<Element | number, Row>();
  // For each column, the cell that reaches down into it, and for how many more rows.
  let hanging: { cell: Cell; rows: number }[] = [];
  let section: Element | null = null;
  for (const element of native ?? items.keys()) {
    const item = items.get(element);
    if (!item && !element.checkVisibility()) continue;
    if (native && element.parentElement !== section) [hanging, section] = [[], element.parentElement];
    // A grid with pinned columns draws one row as several elements.
    const key = (!native && Number(element.getAttribute('aria-rowindex'))) || element;
    const row = rows.get(key) ?? { element, items: [], cells: [] };
    rows.set(key, row);
    if (item) row.items.push(item);
    hanging.forEach((above, column) => {
      if (above.rows-- > 0) row.cells[column] = above.cell;
    });
    let column = 0;
    for (const cell of cellsOf(element, item, sight)) {
      while (row.cells[column]) column++;
      column = (Number(cell.element.getAttribute('aria-colindex')) || column + 1) - 1;
      const below = span(cell.element, 'rowspan') - 1;
      for (const end = Math.min(MAX_COLUMNS, column + span(cell.element, 'colspan')); column < end; column++) {
        row.cells[column] = cell;
        if (below > 0) hanging[column] = { cell, rows: below };
      }
    }
  }
  const numbered = [...rows.keys()].every((key) => typeof key === 'number');
  return numbered ? [...rows].sort(([a], [b]) => Number(a) - Number(b)).map(([, row]) => row) : [...rows.values()];
}

function span(cell: Element, attribute: 'rowspan' | 'colspan'): number {
  const stated = cell.getAttribute(attribute) ?? cell.getAttribute(`aria-${attribute}`);
  // A row span of 0 reaches to the end of its group of rows.
  return stated === '0' && attribute === 'rowspan' ? Infinity : Math.max(1, Number.parseInt(stated ?? '', 10) || 1);
}

function cellsOf(row: Element, item: Item | undefined, sight: Sight): Cell[] {
  const content = new Map<Element, Item[]>();
  const addCells = (parent: Element) => {
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      if (row instanceof HTMLTableRowElement ? child instanceof HTMLTableCellElement : child.matches(CELLS))
        content.set(child, []);
      else addCells(child);
    }
  };
  addCells(row);
  const assign = (items: readonly Item[]) => {
    for (const inner of items) {
      let at: Element | null = inner.element;
      while (at && at !== row && !content.has(at)) at = composedParent(at);
      const list = at && content.get(at);
      if (list) list.push(inner);
      else assign(inner.children);
    }
  };
  assign(item?.children ?? NO_ITEMS);
  const cells: Cell[] = [];
  for (const [element, items] of content) {
    if (items.length === 0 && !element.checkVisibility()) continue;
    // A row that is a control has taken its text into its name.
    const folded = items.length === 0 && item && isControl(item);
    const text = folded ? tidy(sight.rawText(sight.viewOf(element), (view) => isEditor(view.element))) : textOf(items);
    cells.push({ element, text: text || (items.length === 0 ? iconIn(element, sight) : '') });
  }
  return cells;
}

/** Names the icon that is all of a cell, such as a tick. */
function iconIn(cell: Element, sight: Sight): string {
  for (let part = cell.firstElementChild; part; part = part.firstElementChild) {
    const name = sight.viewOf(part).seen && (statedName(part, sight) || titleOf(part) || markedIcon(part));
    if (name) return name;
  }
  return '';
}
