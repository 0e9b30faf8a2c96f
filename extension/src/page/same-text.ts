const fold = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\u200b-\u200d\ufeff]/g, '');
const AMOUNT = /^\p{Sc}?(-?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?)[\p{Sc}%]?$/u;
const MAX_AFFIX = 5;
const SEPARATORS = /[-()/]/g;
const NUMERIC = /^[\d\-()/.,:+]*$/;

const amount = (text: string) => Number(AMOUNT.exec(text)?.[1]?.replaceAll(',', ''));

/**
 * Tells whether a field shows the typed text, allowing for a mask's formatting. With `affixes`, the field may
 * also have put letters or digits of its own around it, such as a country code.
 */
export function showsText(shown: string, typed: string, affixes: boolean): boolean {
  const [got, want] = [fold(shown), fold(typed)];
  if (got === want) return true;
  if (!want) return !/[\p{L}\p{N}]/u.test(got) || affixes;
  if (!Number.isNaN(amount(got) + amount(want))) return amount(got) === amount(want);

  const needed = [...(NUMERIC.test(want) ? want.replace(/\D/g, '') : want.replace(SEPARATORS, ''))];
  let matched = 0;
  let added = 0;
  for (const character of got) {
    if (character === needed[matched]) matched++;
    else if (/[\p{L}\p{N}]/u.test(character)) added++;
  }
  return needed.length > 0 && matched === needed.length && added <= (affixes ? MAX_AFFIX : 0);
}
