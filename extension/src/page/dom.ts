import { canHostShadow, composedParent, deepActiveElement } from '../../../collector-js/src/index.ts';
import { within } from '../shared/signal.ts';

/** A frame that is out of sight draws nothing, so no wait for a frame may last longer. */
const FRAME_TIMEOUT_MS = 100;

export function shadowRootOf(element: Element): ShadowRoot | null {
  if (element.shadowRoot) return element.shadowRoot;
  if (!(element instanceof HTMLElement) || !canHostShadow(element.localName)) return null;
  return chrome.dom.openOrClosedShadowRoot(element) ?? null;
}

/** Gives the element and everything that it is drawn within, innermost first. */
export function* lineage(element: Element | null | undefined): Generator<Element> {
  for (let at = element; at; at = composedParent(at, shadowRootOf)) yield at;
}

export function encloses(outer: Element, inner: Element | null | undefined): boolean {
  return lineage(inner).some((at) => at === outer);
}

/** Gives every element under the root, in shadow roots too. */
export function* descendants(root: ParentNode): Generator<Element> {
  const own = root instanceof Element && shadowRootOf(root);
  if (own) yield* descendants(own);
  for (const element of root.querySelectorAll('*')) {
    yield element;
    const shadow = shadowRootOf(element);
    if (shadow) yield* descendants(shadow);
  }
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = shadowRootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() === hit.getRootNode()) break;
    hit = inner;
  }
  return hit;
}

export const focused = (): Element | null => deepActiveElement(shadowRootOf);

export function isShown(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

export function isDisabled(element: Element): boolean {
  const root = element.getRootNode();
  if (element.matches(':disabled') || element.closest('[aria-disabled=true]')) return true;
  return root instanceof ShadowRoot && isDisabled(root.host);
}

export function renderedText(element: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text must be left out, and line breaks kept
  return element instanceof HTMLElement ? element.innerText : element.textContent;
}

export const textOf = (element: Element): string => renderedText(element).replace(/\s+/g, ' ').trim();

export function nextFrame(): Promise<unknown> {
  return within(FRAME_TIMEOUT_MS, new Promise(requestAnimationFrame));
}

/** Lets the tasks that are already queued run. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

/** Fires what a change by the user fires. */
export function announceChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}
