// Zero-width and tag characters draw nothing, so they could carry words that no person sees.
const UNDRAWN = /[\u00ad\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;
const UNTIDY = /[^\x21-\x7e ]| {2}|^ | $/;

/** Gives text on one line, with single spaces. */
export function tidy(text: string): string {
  return UNTIDY.test(text) ? text.replace(UNDRAWN, '').replace(/\s+/g, ' ').trim().toWellFormed() : text;
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** Cuts text to a length, and marks the cut. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Turns an identifier such as cardNumber or card_number into lower-case words. */
export function spell(identifier: string): string {
  return identifier
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ')
    .trim()
    .toLowerCase();
}
