import { words } from '../dom.ts';
import { clip, hasWords, spell, tidy } from '../strings.ts';

const MAX_PARTS = 8;
const MAX_NAME = 40;
const ICON_CLASS =
  /^(?:fa|bi|mdi|ti|ri|pi|ph|bx|la|ion|lucide|feather|\w*icons?|[\w-]*-icon)[-_]+(.+)$|^(.+?)[-_]*icon$/i;
// Words of markup that say how a thing is drawn, and not what it is.
const FILLER = words(`icon icons ico svg img image png btn button link ui js mui root fa fas far solid regular light
  outline outlined filled fill line round rounded sharp thin only corner all state widget div fw xs sm md lg xl small medium large wrapper wrap
  container inner item active primary secondary default flex inline block relative absolute cursor pointer clickable
  black white px dp font size color inherit`);
// A name that followed these would change, and its ref with it, as the control is used.
const STATE_CLASS = /^(is|has)-|(^|-)(state|hover(ed)?|focus(ed)?|active|selected)(-|$)/;
const IMAGE_PROPERTIES = ['content', 'backgroundImage', 'maskImage'] as const;

/** Names a control that shows only a picture, from the markup of the picture. */
export function iconName(element: Element): string {
  const parts = [element];
  for (const part of parts) {
    for (let child = part.firstElementChild; child && parts.length < MAX_PARTS; child = child.nextElementSibling) {
      if (child.localName === 'use' || child.checkVisibility()) parts.push(child);
    }
  }
  for (const source of [fromAttributes, fromIconClass, fromPicture, fromIdentifiers]) {
    for (const part of source === fromIdentifiers ? [element] : parts) {
      const name = source(part);
      if (name) return clip(name, MAX_NAME);
    }
  }
  return '';
}

/** Names an element whose markup says that it is an icon. */
export function markedIcon(element: Element): string {
  const use = element.localName === 'svg' && element.querySelector('use');
  return clip((use && fromAttributes(use)) || fromAttributes(element) || fromIconClass(element), MAX_NAME);
}

/** Gives the words that a style sheet writes into an element. */
export function generatedText(element: Element): string {
  const texts = ['::before', '::after'].map(
    (pseudo) => /^"(.*?)"/.exec(getComputedStyle(element, pseudo).content)?.[1],
  );
  // Icon fonts use the private area, whose characters mean nothing without the font.
  return tidy(texts.join(' ').replace(/\p{Co}/gu, ''));
}

function meaningful(identifier: string | null | undefined): string {
  const kept = spell(identifier ?? '')
    .split(' ')
    .filter((word) => word.length > 1 && !FILLER.has(word) && !/\d/.test(word));
  // Two letters before the name are a library's prefix.
  return [...new Set(kept)].join(' ').replace(/^(?!up|no)[a-z]{2} /, '');
}

function fromAttributes(part: Element): string {
  if (part.localName === 'use') {
    return meaningful((part.getAttribute('href') ?? part.getAttribute('xlink:href'))?.split('#').pop());
  }
  const testId = part.getAttribute('data-testid');
  return meaningful(
    part.getAttribute('data-icon') ??
      part.getAttribute('data-lucide') ??
      part.getAttribute('icon') ??
      (part.localName.includes('icon') ? part.getAttribute('name') : testId?.endsWith('Icon') ? testId : null),
  );
}

function fromIconClass(part: Element): string {
  for (const token of part.classList) {
    const match = ICON_CLASS.exec(token);
    const name = meaningful(match?.[1] ?? match?.[2]);
    if (name) return name;
  }
  return '';
}

function fromPicture(part: Element): string {
  const style = getComputedStyle(part);
  const drawn = IMAGE_PROPERTIES.map((property) => /^url\("(.*?)"\)/.exec(style[property])?.[1]).find(Boolean);
  const address = drawn ?? part.getAttribute('src');
  if (!address || /^(data|blob):/.test(address)) return '';
  const file = meaningful(/([^/]*?)(\.\w+)*$/.exec(address.replace(/[?#].*/, ''))?.[1]);
  const own = fromIdentifiers(part);
  return own && !file.includes(own) && drawn ? meaningful(`${own} ${file}`) : file;
}

function fromIdentifiers(part: Element): string {
  const classes = [...part.classList].filter((token) => !/\d|:/.test(token) && !STATE_CLASS.test(token));
  const sources = ['data-action', 'data-testid', 'name'].map((attribute) => part.getAttribute(attribute));
  // Many classes are a list of styles, and name nothing.
  sources.push(classes.length <= 3 ? classes.join(' ') : null, part.getAttribute('id'));
  return sources.map(meaningful).find(hasWords) ?? '';
}
