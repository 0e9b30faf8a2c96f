// Keeps what type alone says: without it 10³ reads 103, and an old price looks like the present one.
import { composedParent, isElement, isText } from '../dom.ts';
import { isBlank, tidy } from '../strings.ts';
import type { Item } from '../tree/item.ts';

const [LEVEL, RAISED] = ['0123456789+-−', '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻'];
/** How many pieces of text may be hidden before the search for the visible ones ends. */
const MAX_MISSES = 10;

/** Gives a text's words, with raised digits as such and struck ones between `~~`. */
export function withMarks({ element, anchor }: Item, words: string): string {
  // A bare cell's style is not asked for, since a large table has so many.
  if (!element.firstElementChild)
    return element.localName === 'td' && !element.hasAttributes() ? words : marked(words, element);
  const first = isElement(anchor) ? [...anchor.childNodes].find((node) => isText(node) && !isBlank(node.data)) : anchor;
  const pieces = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  if (first) pieces.currentNode = first;
  let [done, rest, misses] = ['', words, 0];
  for (let node = first ?? pieces.nextNode(); node && rest && misses < MAX_MISSES; node = pieces.nextNode()) {
    const piece = tidy(node.textContent ?? '');
    const gap = rest.startsWith(' ') ? ' ' : '';
    if (!piece) continue;
    if (rest.startsWith(piece, gap.length)) {
      const next = marked(piece, node.parentElement);
      const goesOn = done.endsWith('~~') && next !== piece && next.startsWith('~~');
      done = goesOn ? done.slice(0, -2) + gap + next.slice(2) : done + gap + next;
      rest = rest.slice(gap.length + piece.length);
    } else misses++;
  }
  return done + rest;
}

function marked(piece: string, holder: Element | null): string {
  let text = piece;
  for (let at = holder; at; at = composedParent(at)) {
    const style = getComputedStyle(at);
    if (at.localName === 'sup' && /^[+−-]?\d+$/.test(text)) {
      text = text.replace(/./g, (sign) => RAISED.charAt(LEVEL.indexOf(sign)));
    }
    if (style.textDecorationLine.includes('line-through')) return `~~${text}~~`;
    if (style.display !== 'inline') break;
  }
  return text;
}

/** Says whether a link stands against the text on one side of it, as in "Ada's" or in a script without spaces. */
export function abuts({ element, facts }: Item, side: 'previousSibling' | 'nextSibling'): boolean {
  const beside = facts.href ? element[side] : null;
  if (!beside || !isText(beside)) return false;
  const [left, right] = side === 'nextSibling' ? [element, beside] : [beside, element];
  const { display, marginInline, paddingInline } = getComputedStyle(element);
  return (
    /^\S{2}$/.test((left.textContent ?? '').slice(-1) + (right.textContent ?? '').charAt(0)) &&
    `${display} ${marginInline} ${paddingInline}` === 'inline 0px 0px'
  );
}
