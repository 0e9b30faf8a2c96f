// Picks from native selects, and finds the options of custom ones.
import { nameOf } from '../../../collector-js/src/index.ts';
import { Fault } from '../shared/fault.ts';
import { begin, changeCount, noteScroll, quiet, stir } from './activity.ts';
import { aim } from './aim.ts';
import {
  announceChange,
  descendants,
  encloses,
  focused,
  isDisabled,
  isShown,
  lineage,
  nextFrame,
  shadowRootOf,
  textOf,
} from './dom.ts';
import { collector, label, quote, resolve } from './reader.ts';

const OPTIONS = '[role=option], [role^=menuitem], [role=treeitem], [role=radio]';
const MAX_LISTED = 12;
/** "10.5" does not hold the word "10", nor "C#" the word "C". */
const WORD = /(?:[\p{L}\p{N}]|(?<=\d)[.,](?=\d))+(?:(?<=\p{L})[+#]+)?/gu;
/** What comes before the wanted words in "Not started" or "No results for Bern". */
const DENIAL = /^ (no|nothing) \p{L}| (no|not|non|never|without)$/u;
const QUOTES = /['“”„‘’«»]/g;

const fold = (text: string) => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

/** Gives the item with that label, else the only one that holds it as whole words, and neither denies nor quotes it. */
function choose<T>(items: T[], wanted: string, textsOf: (item: T) => string[]): T | undefined {
  const want = fold(wanted);
  const words = (text: string) => ` ${text.match(WORD)?.join(' ') ?? ''} `;
  const where = (test: (text: string) => boolean) => items.filter((item) => textsOf(item).some(test));
  const exact = where((text) => text === wanted)[0] ?? where((text) => fold(text) === want)[0];
  if (exact || !words(want).trim()) return exact;
  const partial = where((text) => {
    const [before, after] = words(fold(text)).split(words(want));
    const echoes = fold(text).replace(QUOTES, '"').includes(`"${want}"`);
    return after !== undefined && !echoes && !DENIAL.test(before ?? '');
  });
  return partial.length === 1 ? partial[0] : undefined;
}

function noSuchOption(owner: string, wanted: string, labels: string[]): Fault {
  const more = labels.length > MAX_LISTED ? ` and ${labels.length - MAX_LISTED} more` : '';
  const listed = labels.slice(0, MAX_LISTED).map(quote);
  const offers = labels.length ? `: it offers ${listed.join(', ')}${more}` : '';
  return new Fault('value_rejected', `${owner} has no one option ${JSON.stringify(wanted)}${offers}`);
}

let custom: { owner: Element; name: string; shownBefore: Set<Element>; changes?: number } | undefined;

/** Picks in a native select at once. For a custom one it says whether the list is still to be opened. */
export async function startSelect(
  wanted: string,
  option: string,
  patient: boolean,
): Promise<{ ref: string; state: 'picked' | 'refused' | 'lacking' | 'typed' | 'open' | 'closed' }> {
  const { element, ref } = resolve(wanted);
  const select = element instanceof HTMLLabelElement ? element.control : element;
  if (isDisabled(select ?? element)) throw new Fault('disabled', `${label(element)} is disabled`, ref);
  begin(element);
  // The browser draws these suggestions outside the page.
  if (select instanceof HTMLInputElement && select.list) return { ref, state: 'typed' };
  if (!(select instanceof HTMLSelectElement)) {
    const shownBefore = new Set(
      descendants(document).filter((it) => it.checkVisibility({ visibilityProperty: true, opacityProperty: true })),
    );
    custom = { owner: element, name: label(element), shownBefore };
    // Several controls can share one list, which is then open for another of them.
    const open = element.ariaExpanded ? element.ariaExpanded === 'true' : ownOptions(element).length > 0;
    return { ref, state: open ? 'open' : 'closed' };
  }
  const enabled = [...select.options].filter((it) => !it.matches(':disabled') && !it.hidden);
  const chosen = choose(enabled, option, (it) => [it.label]) ?? enabled.find((it) => it.value === option);
  if (!chosen && patient) return { ref, state: 'lacking' };
  if (!chosen)
    throw noSuchOption(
      label(select),
      option,
      enabled.map((it) => it.label),
    );
  await aim(select);
  select.focus({ preventScroll: true });
  if (chosen.selected) return { ref, state: 'picked' };
  const before = select.value;
  chosen.selected = true;
  announceChange(select);
  const { leaving } = await quiet();
  const now = leaving ? undefined : select.isConnected ? select : collector().revisit(ref)?.element;
  return { ref, state: now instanceof HTMLSelectElement && refuses(now, chosen.value, before) ? 'refused' : 'picked' };
}

/** A select that serves as a menu goes back to its empty option, or drops the chosen one, and has taken the choice. */
function refuses(select: HTMLSelectElement, chosen: string, before: string): boolean {
  const options = [...select.options].filter(({ value }) => value === chosen);
  if (!options.length || options.some(({ selected }) => selected)) return false;
  return select.value !== '' && (select.value === before || select.selectedIndex > 0);
}

const isOption = (element: Element) =>
  element.matches(OPTIONS) || (element instanceof HTMLLabelElement && !!element.control?.matches('[type=radio]'));

/** Gives the options inside the control, or in the list that it names as its own. */
function ownOptions(owner: Element): Element[] {
  const named = [owner, ...owner.querySelectorAll('[aria-controls], [aria-owns]')]
    .flatMap((it) => `${it.getAttribute('aria-controls') ?? ''} ${it.getAttribute('aria-owns') ?? ''}`.split(' '))
    .flatMap((id) => (id && (owner.getRootNode() as Document).getElementById?.(id)) || []);
  return [owner, ...named].flatMap((list) => [...descendants(list)]).filter((it) => isOption(it) && isShown(it));
}

/** A list that was only clipped or out of sight while it was closed lies close to its control. */
function beside(owner: Element): Element[] {
  const within = (outer: Element) =>
    [...outer.querySelectorAll(`${OPTIONS}, li`)].filter((it) => isShown(it) && !it.contains(owner));
  return (
    lineage(owner)
      .take(2)
      .filter((it) => it !== document.body)
      .map(within)
      .find((found) => found.length) ?? []
  );
}

/** Where the markup names no list, the options are what has appeared since the control was clicked. */
function offered(): Element[] {
  if (!custom) return [];
  const { owner, shownBefore } = custom;
  const own = ownOptions(owner);
  if (own.length) return own;
  const appeared = [...descendants(document)].filter((it) => !shownBefore.has(it) && isShown(it));
  const marked = appeared.filter((it) => it.matches(OPTIONS));
  if (marked.length) return marked;
  const hasText = (it: Element) => [...it.childNodes].some((node) => node instanceof Text && node.data.trim());
  const items = appeared.filter((it) => it.matches('li') || (hasText(it) && !it.closest('[aria-live], [role=status]')));
  const listed = items.filter((it) => !encloses(it, focused()) || it === focused());
  return listed.length ? listed : beside(owner);
}

const labelsOf = (option: Element) => [textOf(option), option.ariaLabel ?? ''];

export function findOption(wanted: string): Element | undefined {
  const options = offered();
  const innermost = options.filter(
    (it) =>
      it.matches(OPTIONS) ||
      !options.some((inner) => inner !== it && it.contains(inner) && textOf(inner) === textOf(it)),
  );
  return choose(innermost, wanted, labelsOf);
}

export interface Listing {
  found: boolean;
  /** The option's label is the wanted one, and does not merely hold it. */
  exact: boolean;
  /** The list draws only some of its options. */
  virtual: boolean;
  /** The option is already picked, and a click would unpick it. */
  held: boolean;
  /** The focus is in a field that filters the list. */
  searchable: boolean;
  /** The control says that it is open, or shows options. */
  open: boolean;
}

/** Tells how the list stands, once it has settled. It waits that much longer for the option to come. */
export async function listing(wanted: string, patienceMs = 0): Promise<Listing> {
  await quiet();
  const deadline = performance.now() + patienceMs;
  while (!findOption(wanted) && (await stir(deadline - performance.now()))) await nextFrame();
  const option = findOption(wanted);
  if (custom) custom.changes = changeCount();
  const toggles = option?.closest('[aria-multiselectable=true]') || option?.role === 'menuitemcheckbox';
  const exact = !!option && labelsOf(option).some((text) => fold(text) === fold(wanted));
  return {
    found: option !== undefined,
    exact,
    virtual: !exact && isVirtual(offered()),
    held: !!toggles && (option?.ariaSelected ?? option?.ariaChecked) === 'true',
    searchable: focused()?.matches('input:read-write') ?? false,
    open: custom?.owner.ariaExpanded === 'true' || offered().length > 0,
  };
}

function scrollerOf(option: Element | undefined): Element | undefined {
  const scrolls = (it: Element) =>
    it.scrollHeight > it.clientHeight + 1 && /auto|scroll|hidden/.test(getComputedStyle(it).overflowY);
  return lineage(option).find((it) => it !== document.body && it !== document.documentElement && scrolls(it));
}

function isVirtual(options: Element[]): boolean {
  const list = scrollerOf(options[0]);
  const [first, last] = [options[0], options.at(-1)].map((option) => option?.getBoundingClientRect());
  return !!list && !!first && !!last && list.scrollHeight - (last.bottom - first.top) > list.clientHeight;
}

/** Moves a list that draws only some of its options. Tells whether it moved. */
export function scrollOptions(fromTop: boolean): boolean {
  const list = scrollerOf(offered()[0]);
  if (!list) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: fromTop ? 0 : before + list.clientHeight, behavior: 'instant' });
  noteScroll();
  return fromTop || list.scrollTop !== before;
}

/** Tells whether the click on an option has changed nothing, though the option says that it is not picked. */
export async function isIgnored(wanted: string): Promise<boolean> {
  await quiet();
  return custom?.changes === changeCount() && findOption(wanted)?.ariaSelected === 'false';
}

export function rejectOption(wanted: string): never {
  throw noSuchOption(
    custom?.name ?? 'the list',
    wanted,
    offered()
      .map((it) => nameOf(it, shadowRootOf))
      .filter(Boolean),
  );
}

export function forgetOptions(): void {
  custom = undefined;
}
