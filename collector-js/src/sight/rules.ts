/** A selector whose match does not follow from the markup of an element and its ancestors alone. */
export interface Irregular {
  selector: string;
  /** The tag that its subject must have, if any. */
  tag: string | undefined;
  /** Classes that the subject or its ancestors must have. */
  classes: string[];
}

const ESCAPE = /\\([\da-f]{1,6}\s?|.)/gi;
const NAME = String.raw`((?:\\(?:[\da-f]{1,6}\s?|.)|[\w\P{ASCII}-])+)`;
const IDS = new RegExp(`#${NAME}`, 'giu');
const COMPARED_ATTRIBUTES = new RegExp(String.raw`\[(?:[\w*]*\|(?!=))?${NAME}[~|^$*]?=`, 'giu');
const PSEUDO_ELEMENT = /::|:(before|after|first-line|first-letter)\b/;
const BEYOND_MARKUP = /[+~]|:(?!(not|is|where)\(|root\b)/;

/** Gives a sheet's rules, unless it comes from another origin. */
export function rulesOf(sheet: CSSStyleSheet | null): CSSRuleList | undefined {
  try {
    return sheet?.cssRules;
  } catch {
    return undefined;
  }
}

/** What the document's style rules can tell apart. */
export class Rules {
  /** Every rule could be read, and selects by a plain selector. */
  complete = true;
  /** The ids that selectors name, in lower case. */
  readonly ids = new Set<string>();
  /** The attributes whose values selectors compare. */
  readonly compared = new Set<string>();
  /** Irregular selectors, by a class that their subject must have, in lower case. The rest are under ''. */
  readonly irregular = new Map<string, Irregular[]>();

  constructor(sheets: readonly CSSStyleSheet[]) {
    for (const sheet of sheets) this.addRules(rulesOf(sheet), undefined);
  }

  private addRules(rules: CSSRuleList | undefined, outer: string | undefined): void {
    this.complete &&= rules !== undefined;
    for (const rule of rules ?? []) {
      if (!this.complete) return;
      if (rule instanceof CSSStyleRule) {
        const list = outer
          ? rule.selectorText.replace(/\\.|&/g, (part) => (part === '&' ? `:is(${outer})` : part))
          : rule.selectorText;
        if (/[#[:+~]/.test(list)) this.addSelectors(list);
        if (rule.cssRules.length > 0) this.addRules(rule.cssRules, list);
      } else if (rule instanceof CSSImportRule) {
        this.addRules(rulesOf(rule.styleSheet), undefined);
      } else if (rule instanceof CSSContainerRule || rule instanceof CSSScopeRule || rule instanceof CSSNamespaceRule) {
        this.complete = false;
      } else if (rule instanceof CSSGroupingRule) {
        this.addRules(rule.cssRules, outer);
      }
    }
  }

  private addSelectors(list: string): void {
    for (const [, id = ''] of list.matchAll(IDS)) this.ids.add(unescaped(id));
    for (const [, name = ''] of list.matchAll(COMPARED_ATTRIBUTES)) this.compared.add(unescaped(name));
    // Blanking keeps each character's position, so that a place in one string is the same place in all.
    const blank = (part: string) => '_'.repeat(part.length);
    const bare = list
      .replace(ESCAPE, blank)
      .replace(/"[^"]*"/g, blank)
      .replace(/\[[^\]]*\]/g, (part) => '='.repeat(part.length));
    let flat = bare;
    while (/\([^()]*\)/.test(flat)) flat = flat.replace(/\([^()]*\)/g, (part) => '='.repeat(part.length));
    for (const { 0: part, index } of flat.matchAll(/[^,\s][^,]*/g)) {
      const end = index + part.length;
      if (PSEUDO_ELEMENT.test(part) || !BEYOND_MARKUP.test(bare.slice(index, end))) continue;
      const subject = part.search(/[^\s>+~]*$/);
      const ancestry = part.search(/[^+~]*$/);
      const classes = [...part.matchAll(/\.[^\s>+~.#:=]+/g)]
        .filter((found) => found.index >= ancestry)
        .map((found) => ({
          own: found.index >= subject,
          name: unescaped(list.substr(index + found.index + 1, found[0].length - 1)),
        }));
      const key = classes.find(({ own }) => own)?.name ?? '';
      const bucket = this.irregular.get(key) ?? [];
      this.irregular.set(key, bucket);
      bucket.push({
        selector: list.slice(index, end),
        tag: /^[a-z][a-z\d-]*(?![\w\P{ASCII}-])/u.exec(part.slice(subject))?.[0],
        classes: classes.map(({ name }) => name),
      });
    }
  }
}

function unescaped(name: string): string {
  const character = (_: string, code: string) =>
    /^[\da-f]/i.test(code) ? String.fromCodePoint(Number.parseInt(code, 16)) : code;
  return name.replace(ESCAPE, character).toLowerCase();
}
