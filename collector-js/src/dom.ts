/** Gives an element's shadow root. Only the collector's host can open a closed one. */
export type ShadowRootOf = (element: Element) => ShadowRoot | null | undefined;

/** What the DOM does not tell an ordinary script. */
export interface Access {
  shadowRootOf: ShadowRootOf;
  /** The types of event that scripts listen for on the element, which its markup does not show. */
  listenersOf: (element: Element) => readonly string[];
}

export const openShadowRoot: ShadowRootOf = (element) => element.shadowRoot;

// The elements that attachShadow accepts, besides custom ones.
const SHADOW_HOSTS = words('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span');

/** Makes a set of the words in a list. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export function canHostShadow(tag: string): boolean {
  return SHADOW_HOSTS.has(tag) || tag.includes('-');
}

export function isElement(node: Node): node is Element {
  return node.nodeType === Node.ELEMENT_NODE;
}

export function isText(node: Node): node is Text {
  return node.nodeType === Node.TEXT_NODE;
}

/** Gives the element that a node is drawn in: its slot, its parent or its shadow root's host. */
export function composedParent(node: Node, shadowRootOf?: ShadowRootOf): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return null;
  const open = (node as Element | Text).assignedSlot;
  if (open || !shadowRootOf || !canHostShadow(parent.localName)) return open ?? parent;
  const slots = shadowRootOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** Gives the nodes that are drawn in an element, given its shadow root. */
export function composedChildren(element: Element, root: ShadowRoot | undefined): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  for (let child = (root ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** Gives the focused element, inside any shadow roots. */
export function deepActiveElement(shadowRootOf: ShadowRootOf = openShadowRoot): Element | null {
  let active = document.activeElement;
  while (active && canHostShadow(active.localName)) {
    const inner = shadowRootOf(active)?.activeElement;
    if (!inner) break;
    active = inner;
  }
  return active;
}

/** Gives the elements that an attribute such as aria-labelledby lists. */
export function referenced(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute);
  if (!ids) return [];
  const root = element.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
}

// Not classList, which makes an object for each element.
const firstClassOf = (element: Element) => element.getAttribute('class')?.match(/\S+/)?.[0];

/** Says whether two elements look like two entries of one list. */
export function alike(one: Element, other: Element | null): boolean {
  return (
    other !== null &&
    one.localName === other.localName &&
    firstClassOf(one) === firstClassOf(other) &&
    one.firstElementChild?.localName === other.firstElementChild?.localName
  );
}

/** Says whether an element has a neighbour of its own make. */
export function isRepeated(element: Element): boolean {
  return alike(element, element.nextElementSibling) || alike(element, element.previousElementSibling);
}

/** Gives the elements that animations act on. */
export function targetsOf(animations: readonly Animation[]): Set<Element> {
  return new Set(animations.flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target) || []));
}
