// The page's side of a screenshot.
import { isPrivateField } from '../../../collector-js/src/index.ts';
import { descendants, shadowRootOf } from './dom.ts';
import { resolve } from './reader.ts';

/** Animations hide an element without a change to the document, which the page could react to. */
const veils = new Map<Element, Animation>();

const squeezed = (text: string) => text.replace(/[\s+]|%20/gi, '').toLowerCase();

function spellings(text: string): string[] {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(text))).replace(/=+$/, '');
  const forms = [
    text,
    encodeURIComponent(text),
    `${new URLSearchParams({ '': text })}`.slice(1),
    JSON.stringify(text).slice(1, -1),
    base64,
  ];
  return forms.map(squeezed).filter(Boolean);
}

function showsPrivate(element: Element, holds: (text?: string | null) => boolean, anySecret: boolean): boolean {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return (
      (isPrivateField(element) && element.type !== 'password' && element.value !== '') ||
      holds(element.value) ||
      holds(element.placeholder)
    );
  if (!anySecret || element.matches('script, style')) return false;
  if (element instanceof HTMLCanvasElement) return true;
  if (['::before', '::after'].some((pseudo) => holds(getComputedStyle(element, pseudo).content))) return true;
  const own = (parent: ParentNode | null) =>
    [...(parent?.childNodes ?? [])].some((node) => node instanceof Text && holds(node.data));
  if (own(element) || own(shadowRootOf(element))) return true;
  // A text that runs over several children is hidden with the nearest element around it.
  return holds(element.textContent) && ![...element.children].some((child) => holds(child.textContent));
}

/** Hides private fields and whatever shows one of the texts. Gives how many elements it added. */
export function veil(texts: string[]): number {
  const forms = texts.flatMap(spellings);
  const holds = (text?: string | null) => {
    const whole = forms.length && text ? squeezed(text) : '';
    return forms.some((form) => whole.includes(form));
  };
  const before = veils.size;
  const hidden = { opacity: 0, clipPath: 'inset(100%)', filter: 'opacity(0)', visibility: 'hidden' };
  for (const element of descendants(document)) {
    if (!veils.has(element) && showsPrivate(element, holds, forms.length > 0))
      veils.set(element, element.animate([hidden, hidden], { fill: 'both' }));
  }
  return veils.size - before;
}

export function unveil(): void {
  for (const animation of veils.values()) animation.cancel();
  veils.clear();
}

/** Gives an element's box: in the page for the top document, else in its frame. A frame's own is that of its content. */
export function boxOf(ref: string, bringIntoView: boolean) {
  const { element } = resolve(ref);
  if (bringIntoView) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = element.getBoundingClientRect();
  const [left, top] = window === window.top ? [scrollX, scrollY] : [0, 0];
  const [insetX, insetY] = bringIntoView ? [0, 0] : [element.clientLeft, element.clientTop];
  return { x: x + left + insetX, y: y + top + insetY, width: Math.max(1, width), height: Math.max(1, height) };
}

export function pageBox() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return { x: 0, y: 0, width: scrollWidth, height: scrollHeight };
}
