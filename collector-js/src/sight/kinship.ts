// Reading computed styles is most of what a large page costs. Two elements have the same ones if their parents do,
// their markup is the same wherever a selector could look, and they match the same irregular selectors.
import { words } from '../dom.ts';
import type { Rules } from './rules.ts';
import { Traits } from './traits.ts';

/** Below this, reading the rules would cost more than it saves. */
const FEWEST_ELEMENTS = 300;
// The browser's own styles for these depend on a state or a position.
const UNIQUE_TAGS = words('dialog summary details video');
// The browser's own styles do not depend on the values of these.
const NEUTRAL = /^(id|href|src|alt|title|name|value|for|placeholder|data-.*|aria-.*|on.*)$/;

/** The children of like parents that have like markup. */
interface Family {
  first: Element;
  firstTraits: Traits;
  /** The irregular selectors that could match, each and as one list. They are worked out for the second member. */
  selectors?: string[];
  anySelector: string;
  byMatches: Map<string, Traits>;
}

/** Gives like elements the same Traits. It must not outlive the script's turn. */
export class Kinship {
  private readonly readRules: () => Rules;
  private readonly animated: ReadonlySet<Element>;
  private readonly families = new Map<Traits, Map<string, Family>>();
  private rules: Rules | undefined;
  private count = 0;

  constructor(readRules: () => Rules, animated: ReadonlySet<Element>) {
    this.readRules = readRules;
    this.animated = animated;
  }

  /** Gives the traits of an element that neither hosts a shadow root nor lies under one. */
  traitsOf(element: Element, tag: string, parent: Traits): Traits {
    if (++this.count === FEWEST_ELEMENTS) this.rules = this.readRules();
    const { rules } = this;
    const key =
      rules?.complete && !UNIQUE_TAGS.has(tag) && !this.animated.has(element) && markupOf(element, tag, rules);
    if (!key) return new Traits(element, parent);
    let families = this.families.get(parent);
    if (!families) {
      families = new Map();
      this.families.set(parent, families);
    }
    const family = families.get(key);
    if (family) return memberTraits(family, element, rules);
    const firstTraits = new Traits(element, parent);
    families.set(key, { first: element, firstTraits, selectors: undefined, anySelector: '', byMatches: new Map() });
    return firstTraits;
  }
}

/** Gives all of an element's markup that a style could depend on, or nothing if it stands alone. */
function markupOf(element: Element, tag: string, rules: Rules): string | undefined {
  if (!element.hasAttributes()) return tag;
  let key = tag;
  for (const name of element.getAttributeNames()) {
    if (name === 'popover' || (name === 'id' && rules.ids.has(element.getAttribute(name)?.toLowerCase() ?? '')))
      return undefined;
    key += NEUTRAL.test(name) && !rules.compared.has(name) ? `\0${name}` : `\0${name}=${element.getAttribute(name)}`;
  }
  return key;
}

function memberTraits(family: Family, element: Element, rules: Rules): Traits {
  if (!family.selectors) {
    family.selectors = possibleSelectors(element, rules);
    family.anySelector = `:is(${family.selectors.join()})`;
    family.byMatches.set(matchesOf(family, family.first), family.firstTraits);
  }
  const matches = matchesOf(family, element);
  let traits = family.byMatches.get(matches);
  if (traits) {
    traits.uses++;
  } else {
    traits = new Traits(element, family.firstTraits.parent);
    family.byMatches.set(matches, traits);
  }
  return traits;
}

function matchesOf({ selectors, anySelector }: Family, element: Element): string {
  if (!selectors?.length || !element.matches(anySelector)) return '';
  return selectors.length === 1
    ? '1'
    : selectors.map((selector) => Number(element.matches(`:is(${selector})`))).join('');
}

function possibleSelectors(element: Element, rules: Rules): string[] {
  if (rules.irregular.size === 0) return [];
  const classesOf = (at: Element) => at.getAttribute('class')?.toLowerCase().split(/\s+/) ?? [];
  const inherited = new Set<string>();
  for (let at: Element | null = element; at; at = at.parentElement)
    for (const name of classesOf(at)) inherited.add(name);
  const tag = element.localName.toLowerCase();
  const possible = ['', ...classesOf(element)]
    .flatMap((name) => rules.irregular.get(name) ?? [])
    .filter((rule) => (rule.tag ?? tag) === tag && rule.classes.every((name) => inherited.has(name)));
  return [...new Set(possible.map((rule) => rule.selector))];
}
