// A searchable select is a bare input inside a bordered box, which also shows what has been picked.
import type { Sight } from '../sight/sight.ts';
import type { View } from '../sight/view.ts';
import { hasWords, tidy } from '../strings.ts';

const MAX_LEVELS = 4;
const TALLEST_PX = 160;
const SHOWS_CHOICE = ['value', 'select', 'chip', 'tag', 'token', 'placeholder']
  .map((word) => `[class*=${word} i]:not(input)`)
  .join();
const NOT_PICKED = 'button, label, legend, [role=button], [role=listbox], [class*=placeholder i], [id*=placeholder i]';

/** Gives the box that is drawn as the field, if the element is the input of a searchable select. */
export function shellOf(element: Element, sight: Sight): View | undefined {
  if (element.localName !== 'input' || element.getAttribute('role') !== 'combobox') return undefined;
  let view: View | undefined = sight.viewOf(element);
  if (view.traits.framed) return undefined;
  for (let level = 0; level < MAX_LEVELS && view && !view.traits.framed; level++) view = view.parent;
  if (!view?.traits.framed || view.box.height > TALLEST_PX) return undefined;
  const alone = view.element.querySelectorAll('input:not([type=hidden])').length === 1;
  // Other text in the box, such as "From", is a label.
  return alone && view.element.querySelector(SHOWS_CHOICE) ? view : undefined;
}

/** Gives the choices that a shell shows as picked. */
export function pickedIn(shell: View, sight: Sight): string {
  const text = sight.rawText(shell, ({ element }) => element.matches(NOT_PICKED));
  return text.split('\n').map(tidy).filter(hasWords).join(', ');
}
