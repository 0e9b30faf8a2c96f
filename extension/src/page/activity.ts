// Follows what an action, or loading, sets going in this document, and waits for it to end.
import { Signal, within } from '../shared/signal.ts';
import { encloses, nextFrame, nextTask, renderedText } from './dom.ts';
import { probe } from './probe.ts';

const REQUEST_MS = 3000;
/** A request that a page starts as it loads may be a long poll, so a page that looks ready waits less. */
const READY_PAGE_REQUEST_MS = 1000;
const PARSE_MS = 6000;
const BREATH_MS = 25;
const ANIMATION_MS = 700;
/** A page that changes in every task is not going to stop. */
const CHURN_MS = 250;
const REVEALING =
  /^(opacity|visibility|display|transform|translate|scale|(max)?(height|width)|top|left|right|bottom|margin|grid|clip)/i;
const BUSY = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])';

export interface Settled {
  /** The action caused something here. */
  changed: boolean;
  /** The document has asked to be replaced, or for a download. */
  leaving?: 'page' | 'download';
  /** A hidden frame was sent to an address, which is a way to start a download. */
  hiddenLoad?: boolean;
  /** A script or style sheet was added. */
  addedCode?: boolean;
}

interface Watch extends Settled {
  since: number;
  loading?: boolean;
  target?: Element;
  scrolled?: boolean;
  /** The page has queued a task, which has to run before it is read. */
  queued?: boolean;
}

const stirred = new Signal();
let ticks = 0;
let watch: Watch | undefined = {
  changed: false,
  loading: true,
  since: 0,
};

function tick(): void {
  ticks++;
  stirred.raise();
}

export function noteWork(): void {
  if (watch) watch.queued = true;
  tick();
}

export function noteMutation(): void {
  if (watch) watch.changed = true;
  tick();
}

export function noteRecords(records: MutationRecord[]): void {
  const loads = ({ target, attributeName }: MutationRecord) =>
    attributeName === 'src' && target instanceof HTMLIFrameElement && !target.checkVisibility();
  const { head, body } = document;
  const addsCode = ({ target, addedNodes }: MutationRecord) =>
    (target === head || target === body) && [...addedNodes].some(({ nodeName }) => /^(SCRIPT|LINK)$/.test(nodeName));
  if (watch && !watch.loading) {
    watch.hiddenLoad ||= records.some(loads);
    watch.addedCode ||= records.some(addsCode);
  }
  noteMutation();
}

/** Scroll handlers and observers run with the next frame. */
export function noteScroll(): void {
  if (watch) watch.scrolled = true;
}

export function watchDocument(): void {
  for (const type of ['input', 'change', 'toggle', 'submit', 'invalid', 'play', 'pause', 'hashchange', 'copy']) {
    addEventListener(type, noteMutation, true);
  }
  for (const type of ['formdata', 'beforetoggle']) addEventListener(type, noteWork, true);
  addEventListener('load', noteWork);
  document.addEventListener('readystatechange', noteWork);
  navigation.addEventListener('navigate', (event) => {
    const current = watch;
    noteMutation();
    noteWork();
    if (!current || event.destination.sameDocument) return;
    current.leaving = event.downloadRequest === null ? 'page' : 'download';
    // A router that takes the navigation over keeps the document.
    const stay = () => {
      current.leaving = undefined;
    };
    navigation.addEventListener('currententrychange', stay, { once: true });
    event.signal.addEventListener('abort', () => event.defaultPrevented && stay());
  });
}

export function begin(target?: Element): void {
  if (!watch || watch.loading) {
    watch = { changed: false, since: performance.now() };
    probe.begin();
  }
  watch.target ??= target;
}

export function end(): void {
  watch = undefined;
  probe.end();
  stirred.raise();
}

/** Gives a number that grows with every sign of change. */
export const changeCount = (): number => ticks;

/** Waits for any sign that the document may read differently. */
export function stir(ms: number): Promise<boolean> {
  const seen = ticks;
  return stirred.until(() => ticks !== seen, ms);
}

/** Lets a field answer one key before the next, without waiting out its debounce. */
export async function breathe(): Promise<void> {
  await nextTask();
  await stirred.until(() => !probe.timers, BREATH_MS);
}

/** Gives the running animations that will end soon and that move, show or hide something. */
export function movements(): { animation: Animation; element: Element }[] {
  return document.getAnimations().flatMap((animation) => {
    const { effect, playState, currentTime, timeline } = animation;
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || timeline !== document.timeline) return [];
    const left = Number(effect.getComputedTiming().endTime) - Number(currentTime);
    const reveals = () => effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => REVEALING.test(key)));
    const { target: element, pseudoElement } = effect;
    return element && !pseudoElement && left <= ANIMATION_MS && reveals() ? [{ animation, element }] : [];
  });
}

/** A dialog that closes slowly still takes clicks, and would take the one meant for the page behind it. */
export function isFadingOut(element: Element): boolean {
  return document.getAnimations().some((animation) => {
    if (!(animation instanceof CSSTransition) || animation.transitionProperty !== 'opacity') return false;
    const effect = animation.effect as KeyframeEffect;
    const fades =
      Number(animation.currentTime) >= Number(effect.getTiming().delay) &&
      effect.getKeyframes().at(-1)?.opacity === '0';
    return fades && !effect.pseudoElement && effect.target && encloses(effect.target, element);
  });
}

/** A ripple or a floating label changes nothing that is read. */
function revealingAnimations(since: number, target?: Element): Animation[] {
  const matters = (element: Element) =>
    !element.closest('label, legend') &&
    !(target && encloses(target, element)) &&
    (element.textContent.trim() || element.querySelector('input, button, a, iframe'));
  return movements()
    .filter(({ animation, element }) => Number(animation.startTime ?? since) >= since - 20 && matters(element))
    .map(({ animation }) => animation);
}

/** After input Chrome holds tasks back until it has drawn a frame, so the wait for one needs a reason. */
function mayHaveQueued({ queued, loading, target }: Watch): boolean {
  // A form in a shadow root submits unseen, and a details element tells of its toggle a task later.
  const plain = target?.getRootNode() === document && !target.closest('summary');
  return !!queued || !!loading || !plain || probe.session === undefined;
}

function looksUnready(): boolean {
  const text = renderedText(document.body ?? document.documentElement).trim();
  return !text || document.querySelector(BUSY) !== null || /^\s*loading\b.{0,24}$/im.test(text);
}

/** Waits until what has been set going is over. Gives at once where nothing is watched. */
export async function quiet(limitMs = REQUEST_MS): Promise<Settled> {
  const current = watch;
  if (!current) return { changed: false };
  const over = () => watch !== current || current.leaving !== undefined;
  if (current.loading)
    await stirred.until(() => over() || document.readyState !== 'loading', limitMs < REQUEST_MS ? limitMs : PARSE_MS);

  const start = performance.now();
  const left = (ms: number) => Math.min(ms, limitMs) - (performance.now() - start);
  const idle = () =>
    over() || (!probe.requests && !probe.timers && (!current.loading || document.readyState === 'complete'));
  // A document that was loaded long before its first reading has nothing more to wait for.
  const age = current.loading && document.readyState === 'complete' && !probe.requests ? start : 0;
  let churn = 0;
  while (!over() && left(REQUEST_MS) > 0 && churn < CHURN_MS && age < PARSE_MS) {
    if (current.scrolled) {
      current.scrolled = false;
      await nextFrame();
    }
    const patience = current.loading ? READY_PAGE_REQUEST_MS : REQUEST_MS;
    if (!(await stirred.until(idle, left(patience)))) {
      if (!current.loading || !looksUnready() || !(await stirred.until(idle, left(REQUEST_MS)))) break;
    }
    const [seen, before] = [ticks, performance.now()];
    if (mayHaveQueued(current)) await nextTask();
    churn += performance.now() - before;
    if (seen !== ticks || !idle()) continue;
    const animations = over() ? [] : revealingAnimations(current.since, current.target);
    if (!animations.length) break;
    await within(ANIMATION_MS, Promise.allSettled(animations.map(({ finished }) => finished)));
    await nextFrame();
    current.since = Number.POSITIVE_INFINITY;
  }
  current.changed ||= probe.started > 0;
  // A request that has had its time is not waited for again within the action.
  if (watch === current && probe.requests) probe.begin();
  return {
    changed: current.changed,
    hiddenLoad: current.hiddenLoad,
    addedCode: current.addedCode,
    leaving: window.closed ? 'page' : current.leaving,
  };
}
