import { Rules, rulesOf } from './sight/rules.ts';

// The part of a selector up to a :hover that styles some other element.
const HOVER_HOST = /^(.*?[^\s>+~(]):hover[^\s>+~()]*[\s>+~]+\S/;
const LAST_CLASS = /\.([\w-]+)$/;
const MAX_REMEMBERED = 5000;

/** Follows the style sheets, which scripts can change with no mutation. */
export class Sheets {
  private readonly dark = matchMedia('(prefers-color-scheme: dark)');
  private state: unknown[] = [];
  private knownRules: Rules | undefined;
  /** The selectors of elements that reveal something on hover, by the class that they end in. */
  private hosts = new Map<string, string[]>();
  private readonly hostsOfRules = new WeakMap<CSSRule, string[]>();
  private readonly selectorByClasses = new Map<string, string>();

  /** Says whether the window's size, a sheet or its number of rules changed since the last call. */
  changed(roots: readonly (Document | ShadowRoot)[]): boolean {
    const sheets = [...new Set(roots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]))];
    const state: unknown[] = sheets.flatMap((sheet) => [sheet, sheet.disabled, rulesOf(sheet)?.length]);
    state.push(innerWidth, innerHeight, this.dark.matches);
    if (state.length === this.state.length && state.every((part, i) => part === this.state[i])) return false;
    this.state = state;
    this.knownRules = undefined;
    const hosts = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) =>
      this.hostsIn(rulesOf(sheet)),
    );
    this.hosts = Map.groupBy(new Set(hosts), (host) => LAST_CLASS.exec(host)?.[1] ?? '');
    this.selectorByClasses.clear();
    return true;
  }

  rules(): Rules {
    this.knownRules ??= new Rules([...document.styleSheets, ...document.adoptedStyleSheets]);
    return this.knownRules;
  }

  /** Drops what is known of the rules, since a script can edit one in place. */
  forgetRules(): void {
    this.knownRules = undefined;
  }

  /** Says whether a rule reveals something while the pointer is over the element. */
  revealsOnHover(element: Element): boolean {
    if (this.hosts.size === 0) return false;
    const classes = element.getAttribute('class') ?? '';
    let selector = this.selectorByClasses.get(classes);
    if (selector === undefined) {
      selector = [...new Set(['', ...classes.split(/\s+/)])].flatMap((name) => this.hosts.get(name) ?? []).join();
      if (this.selectorByClasses.size === MAX_REMEMBERED) this.selectorByClasses.clear();
      this.selectorByClasses.set(classes, selector);
    }
    return selector !== '' && element.matches(selector);
  }

  private hostsIn(rules: CSSRuleList | undefined): string[] {
    return [...(rules ?? [])].flatMap((rule) => {
      let hosts = this.hostsOfRules.get(rule);
      if (!hosts) {
        hosts =
          rule instanceof CSSStyleRule
            ? hoverHosts(rule)
            : rule instanceof CSSGroupingRule
              ? this.hostsIn(rule.cssRules)
              : [];
        this.hostsOfRules.set(rule, hosts);
      }
      return hosts;
    });
  }
}

function hoverHosts({ selectorText, style }: CSSStyleRule): string[] {
  if (!selectorText.includes(':hover')) return [];
  const reveals =
    (style.display && style.display !== 'none') || style.visibility === 'visible' || style.opacity === '1';
  if (!reveals && !style.maxHeight && !style.left) return [];
  return selectorText.split(',').flatMap((selector) => {
    const host = HOVER_HOST.exec(selector.trim())?.[1];
    return host && CSS.supports(`selector(${host})`) ? host : [];
  });
}
