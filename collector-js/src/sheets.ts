const REVEALING = ['display', 'visibility', 'opacity', 'max-height', 'height', 'left', 'transform'];
// The part of a selector up to a :hover that styles some other element.
const HOVER_HOST = /^(.*?[^\s>+~(]):hover[^\s>+~()]*[\s>+~]+\S/;

/** Follows the style sheets, which scripts can change with no mutation. */
export class Sheets {
  private sizes: unknown[] = [];
  private hoverSelector = '';

  /** Says whether a sheet was added, removed, switched or given more or fewer rules since the last call. */
  changed(roots: readonly (Document | ShadowRoot)[]): boolean {
    const sheets = [...new Set(roots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]))];
    const sizes = sheets.flatMap((sheet) => [sheet, sheet.disabled, rulesOf(sheet)?.length]);
    sizes.push(innerWidth, innerHeight, matchMedia('(prefers-color-scheme: dark)').matches);
    if (sizes.length === this.sizes.length && sizes.every((size, i) => size === this.sizes[i])) return false;
    this.sizes = sizes;
    const hosts = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) =>
      hoverHosts(rulesOf(sheet)),
    );
    this.hoverSelector = hosts.length > 0 ? `:is(${[...new Set(hosts)].join()})` : '';
    return true;
  }

  /** Says whether a rule reveals something while the pointer is over the element. */
  revealsOnHover(element: Element): boolean {
    return this.hoverSelector !== '' && element.matches(this.hoverSelector);
  }
}

function rulesOf(sheet: CSSStyleSheet): CSSRuleList | undefined {
  try {
    return sheet.cssRules;
  } catch {
    // A sheet from another origin does not show its rules.
    return undefined;
  }
}

function hoverHosts(rules: CSSRuleList | undefined): string[] {
  return [...(rules ?? [])].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? hoverHosts(rule.cssRules) : [];
    const { selectorText } = rule;
    if (!selectorText.includes(':hover') || !REVEALING.some((name) => rule.style.getPropertyValue(name))) return [];
    return selectorText.split(',').flatMap((selector) => {
      const host = HOVER_HOST.exec(selector.trim())?.[1];
      return host && CSS.supports(`selector(${host})`) ? host : [];
    });
  });
}
