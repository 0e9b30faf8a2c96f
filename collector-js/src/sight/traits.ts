import { blend, type Colour, parseColour, vanishesOn } from './colour.ts';

const SMALLEST_PLAIN_FONT_PX = 5;
const PLAIN_MARGINS_PX = [-20, 1000] as const;

/** The computed styles that bear on what is seen. Elements that are styled alike share one, and each is read once. */
export class Traits {
  readonly css: CSSStyleDeclaration;
  readonly parent: Traits | undefined;
  readonly display: string;
  readonly position: string = 'static';
  readonly opacity: number = 1;
  /** The clip or clip path, or none. */
  readonly shape: string = 'none';
  /** How many elements have taken it. */
  uses = 1;
  private knownOverflow: string | undefined;
  private knownCursor: string | undefined;
  private knownGround: Colour | null | undefined;
  private knownInk: boolean | undefined;
  private knownFlow: boolean | undefined;
  private knownPlain: boolean | undefined;
  private knownFrame: boolean | undefined;

  constructor(element: Element, parent: Traits | undefined) {
    const css = getComputedStyle(element);
    this.css = css;
    this.parent = parent;
    this.display = css.display;
    if (this.display === 'contents' || this.display === 'none') return;
    this.position = css.position;
    this.opacity = css.filter.includes('opacity(0)') ? 0 : Number(css.opacity);
    this.shape = this.outOfFlow && css.clip !== 'auto' ? css.clip : css.clipPath;
  }

  get outOfFlow(): boolean {
    return this.position === 'absolute' || this.position === 'fixed';
  }

  get overflow(): string {
    this.knownOverflow ??= this.css.overflow;
    return this.knownOverflow;
  }

  get cursor(): string {
    this.knownCursor ??= this.css.cursor;
    return this.knownCursor;
  }

  /** A border or shadow sets it off from the page. */
  get framed(): boolean {
    const { css } = this;
    this.knownFrame ??= css.boxShadow !== 'none' || (css.borderTopWidth !== '0px' && css.borderLeftWidth !== '0px');
    return this.knownFrame;
  }

  /** Its text colour differs from the background colour behind it. */
  get contrasts(): boolean {
    if (this.knownInk === undefined) {
      const ink = parseColour(this.css.webkitTextFillColor);
      const ground = this.ground;
      this.knownInk = ink[3] >= 0.05 && !(ground && vanishesOn(ink, ground));
    }
    return this.knownInk;
  }

  /** Its text has a readable size and colour, and no style moves it from where the flow puts it. */
  get plain(): boolean {
    const { css } = this;
    this.knownPlain ??=
      this.inFlow &&
      this.contrasts &&
      Number.parseFloat(css.fontSize) >= SMALLEST_PLAIN_FONT_PX &&
      css.textIndent === '0px' &&
      css.contentVisibility === 'visible';
    return this.knownPlain;
  }

  private get inFlow(): boolean {
    const { css } = this;
    const small = (length: string) =>
      Number.parseFloat(length) >= PLAIN_MARGINS_PX[0] && Number.parseFloat(length) <= PLAIN_MARGINS_PX[1];
    this.knownFlow ??=
      (this.parent?.inFlow ?? true) &&
      (this.position === 'static' || (this.position === 'relative' && css.inset === '0px')) &&
      [css.transform, css.translate, css.scale, css.rotate].every((change) => change === 'none') &&
      [css.marginLeft, css.marginTop, css.marginRight, css.marginBottom, css.textIndent].every(small) &&
      css.zoom === '1' &&
      css.direction === 'ltr';
    return this.knownFlow;
  }

  /** The background colour that it and its ancestors paint, or null where that is unknown. */
  private get ground(): Colour | null {
    if (this.knownGround === undefined) {
      const own = parseColour(this.css.backgroundColor);
      const under = own[3] === 1 ? own : this.parent ? this.parent.ground : canvasColour(this.css);
      this.knownGround = own[3] === 0 ? under : under && blend(own, under);
    }
    return this.knownGround;
  }
}

function canvasColour({ colorScheme }: CSSStyleDeclaration): Colour | null {
  // The embedding page shows through a frame.
  if (window !== window.top) return null;
  const dark =
    colorScheme.includes('dark') &&
    (!colorScheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}
