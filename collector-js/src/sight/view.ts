import type { ScrollRoom } from '../../../schemas/types.gen.ts';
import { type Access, canHostShadow, words } from '../dom.ts';
import { type Area, cutsAll, intersect, NOWHERE, overlaps, pageArea, viewport } from './area.ts';
import { inkShows } from './ink.ts';
import type { Kinship } from './kinship.ts';
import { Traits } from './traits.ts';

const STRICTLY = { opacityProperty: true, visibilityProperty: true };
const FAINTEST = 0.05;
const SMALLEST_TEXT_PX = 3;
const PARKED_PX = 7000;
const FEWEST_ALIKE = 8;
// The overflow property does nothing on these.
const NEVER_CLIPS = words('inline contents table-row table-row-group table-header-group table-footer-group');
const HOLD_NOTHING = words('input img iframe video');
let textRange: Range | undefined;

/** Asks the browser whether display, visibility and opacity let an element show. It is quick, and blind to geometry. */
export function isDrawn(element: Element): boolean {
  return element.checkVisibility(STRICTLY);
}

/** How one element is drawn at this moment. It holds until the page next runs or scrolls. */
export class View {
  readonly element: Element;
  readonly parent: View | undefined;
  readonly tag: string;
  readonly traits: Traits;
  readonly display: string;
  readonly root: ShadowRoot | undefined;
  /** The answer of isDrawn. */
  readonly drawn: boolean;
  /** Nothing inside is laid out. */
  readonly gone: boolean;
  /** Visibility and opacity let it show. */
  readonly painted: boolean = false;
  readonly opacity: number = 1;
  /** It is out of the flow, or cut to a shape, so a style alone can move it out of sight. */
  readonly placed: boolean = false;
  readonly overflow: 'visible' | 'clips' | 'scrolls' = 'visible';
  /** Where the element can be seen, if need be by scrolling. */
  readonly outer: Area = NOWHERE;
  /** The same for its content. */
  readonly inner: Area = NOWHERE;

  /** Its box was asked for and found out of reach, as that of a picture that has not loaded. */
  missed = false;
  private readonly innerOfAbsolute: Area = NOWHERE;
  private readonly cutAway: boolean = false;
  private knownBox: DOMRect | undefined;
  /** It hosts a shadow root or lies under one, where the document's style rules are not the only ones. */
  private readonly shadowed: boolean;

  constructor(element: Element, parent: View | undefined, access: Access, kinship?: Kinship) {
    this.element = element;
    this.parent = parent;
    this.tag = element.localName;
    this.drawn = isDrawn(element);
    this.root = canHostShadow(this.tag) ? (access.shadowRootOf(element) ?? undefined) : undefined;
    this.shadowed = this.root !== undefined || parent?.shadowed === true;
    const shares = kinship && parent && this.drawn && !this.shadowed;
    const traits = shares ? kinship.traitsOf(element, this.tag, parent.traits) : new Traits(element, parent?.traits);
    this.traits = traits;
    this.display = traits.display;
    this.gone = !this.drawn && (parent?.gone === true || (this.display !== 'contents' && !element.checkVisibility()));
    if (this.gone) return;
    const { position, outOfFlow, shape } = traits;
    const above = outOfFlow && element.matches(':modal, :popover-open') ? undefined : parent;
    this.opacity = (above?.opacity ?? 1) * traits.opacity;
    this.painted = this.opacity > FAINTEST && (this.drawn || traits.css.visibility === 'visible');

    this.placed = outOfFlow || shape !== 'none';
    this.cutAway = above?.cutAway === true || (shape !== 'none' && cutsAll(shape, this.box));
    this.outer = this.cutAway ? NOWHERE : this.areaIn(above, position);
    this.inner = this.outer;
    if (
      !NEVER_CLIPS.has(this.display) &&
      !HOLD_NOTHING.has(this.tag) &&
      traits.overflow !== 'visible' &&
      !this.overflowsAsPage()
    ) {
      // Scripted scroll bars hide the overflow and move it on the wheel.
      const wheels = element.hasAttribute('onwheel') || access.listenersOf(element).includes('wheel');
      const scrolls = wheels || /auto|scroll/.test(traits.overflow);
      this.overflow = scrolls ? 'scrolls' : 'clips';
      this.inner = this.areaInside();
    }
    const outside = above?.innerOfAbsolute ?? this.inner;
    const contains = position !== 'static' || outside === this.inner || traits.css.transform !== 'none';
    this.innerOfAbsolute = contains ? this.inner : outside;
  }

  get style(): CSSStyleDeclaration {
    return this.traits.css;
  }

  get box(): DOMRect {
    this.knownBox ??= this.element.getBoundingClientRect();
    return this.knownBox;
  }

  get inline(): boolean {
    return this.display === 'inline' || this.display === 'contents' || this.display.startsWith('ruby');
  }

  /** Says whether a person can see the element's own box. */
  get seen(): boolean {
    return this.painted && this.inReach;
  }

  /** Says whether the box lies where it could be seen. A straight line in a drawing has no width. */
  get inReach(): boolean {
    const { box } = this;
    const line = this.element instanceof SVGGeometryElement && box.width + box.height > 2;
    const extent = line ? { left: box.left - 1, top: box.top - 1, right: box.right + 1, bottom: box.bottom + 1 } : box;
    this.missed = !overlaps(extent, this.outer);
    return !this.missed;
  }

  /** Its text is sure to show with no measuring, which is slow. Finding that out pays where many elements are alike. */
  get plain(): boolean {
    const { traits } = this;
    return (
      traits.uses > FEWEST_ALIKE &&
      this.painted &&
      this.inner.holdsFlow === true &&
      traits.plain &&
      this.element instanceof HTMLElement
    );
  }

  /** Says whether a person can read a text node that is drawn in this element. */
  shows(text: Text): boolean {
    if (!this.painted || this.inner === NOWHERE) return false;
    if (this.plain) return true;
    textRange ??= new Range();
    textRange.selectNodeContents(text);
    const box = textRange.getBoundingClientRect();
    if (box.height <= SMALLEST_TEXT_PX || !overlaps(box, this.inner)) return false;
    const folded =
      this.tag === 'details' ? !this.element.hasAttribute('open') : this.style.contentVisibility === 'hidden';
    return !folded && inkShows(this, box);
  }

  /** Gives the directions in which a scroll area has more to show. */
  get room(): ScrollRoom | undefined {
    if (this.overflow !== 'scrolls') return undefined;
    const { overflowX, overflowY } = this.style;
    return roomIn(
      this.element,
      overflowX !== 'hidden' || overflowY === 'hidden',
      overflowY !== 'hidden' || overflowX === 'hidden',
    );
  }

  private areaIn(parent: View | undefined, position: string): Area {
    if (position === 'fixed') {
      // A transformed ancestor holds a fixed element as it does an absolute one.
      const held = parent && this.element instanceof HTMLElement && this.element.offsetParent;
      return held && held !== document.body ? parent.innerOfAbsolute : viewport();
    }
    if (!parent) return pageArea();
    if (position !== 'absolute') return parent.inner;
    // A page can be scrolled to what is parked far beyond its edge, but nobody does.
    const { left, top } = this.box;
    const parked =
      parent.inner.bottom === Infinity && Math.max(left - parent.box.right, top - parent.box.bottom) > PARKED_PX;
    return parked && parent.display !== 'contents' && parent.box.height > 0 ? NOWHERE : parent.innerOfAbsolute;
  }

  private overflowsAsPage(): boolean {
    return !this.parent || (this.tag === 'body' && this.parent.style.overflow === 'visible');
  }

  private areaInside(): Area {
    const { box, element, outer, style } = this;
    const wide = style.overflowX === 'visible' ? outer : box;
    const tall = style.overflowY === 'visible' ? outer : box;
    const shown = intersect(outer, { left: wide.left, right: wide.right, top: tall.top, bottom: tall.bottom });
    if (this.overflow === 'clips' || shown === NOWHERE) return shown;
    // Reversed and right-to-left areas scroll towards negative offsets, so allow the spare room on both sides.
    const spareX =
      style.overflowX === 'hidden' && style.overflowY !== 'hidden' ? 0 : element.scrollWidth - element.clientWidth;
    const spareY = element.scrollHeight - element.clientHeight;
    const holdsFlow = spareX > 0 || element.scrollWidth <= element.clientWidth;
    return {
      left: box.left - spareX,
      right: box.right + spareX,
      top: box.top - spareY,
      bottom: box.bottom + spareY,
      holdsFlow,
    };
  }
}

/** Gives the directions in which an element can still be scrolled. */
export function roomIn(element: Element, sideways = true, upright = true): ScrollRoom | undefined {
  const spareX = sideways ? element.scrollWidth - element.clientWidth : 0;
  const spareY = upright ? element.scrollHeight - element.clientHeight : 0;
  if (spareX <= 1 && spareY <= 1) return undefined;
  const { direction, flexDirection } = getComputedStyle(element);
  const x = element.scrollLeft + (direction === 'rtl' ? spareX : 0);
  const y = element.scrollTop + (flexDirection === 'column-reverse' ? spareY : 0);
  const room: ScrollRoom = {};
  if (spareY > 1 && y >= 1) room.up = true;
  if (spareY - y > 1) room.down = true;
  if (spareX > 1 && x >= 1) room.left = true;
  if (spareX - x > 1) room.right = true;
  return room;
}
