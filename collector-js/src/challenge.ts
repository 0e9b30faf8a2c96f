import type { Sight } from './sight/sight.ts';
import type { Place } from './tree/outline.ts';

const WIDGETS =
  '[data-sitekey], .g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, #challenge-stage, #px-captcha';
const ANSWERS = '[name$="captcha-response"], [name$="turnstile-response"], [name="fc-token"]';
const CHALLENGE_FRAME = /captcha|turnstile|challenge-platform|arkoselabs|(security|verification) challenge/i;
const SMALLEST_WIDGET_PX = 30;

/** Says whether the page shows a bot challenge that is not solved. A badge or a mention in the text is none. */
export function showsChallenge(frames: readonly Place[], fields: readonly Place[], sight: Sight): boolean {
  if (
    fields.some(
      ({ node }) =>
        !node.value && !node.filled && /captcha/i.test(`${node.name} ${node.hints?.field} ${node.hints?.id}`),
    )
  )
    return true;
  const framed = frames.some(({ node, item }) => {
    const address = item.element.getAttribute('src') ?? '';
    return (
      CHALLENGE_FRAME.test(`${address.replace(/[?#].*/, '')} ${node.name}`) &&
      !/size=invisible|checkbox-invisible/.test(address)
    );
  });
  const isShown = (widget: Element) => {
    if (widget.matches('button, input, [data-size=invisible]')) return false;
    const view = sight.viewOf(widget);
    return view.seen && (view.box.height >= SMALLEST_WIDGET_PX || sight.textOf(widget) !== '');
  };
  if (!framed && ![...document.querySelectorAll(WIDGETS)].some(isShown)) return false;
  const answers = [...document.querySelectorAll<HTMLInputElement>(ANSWERS)];
  return !answers.some((answer) => answer.value);
}
