// Tasks that are won by typing one answer.
import {
  type Chooser,
  click,
  type Family,
  field,
  fill,
  named,
  nth,
  offering,
  press,
  scroll,
  submit,
  until,
} from './jev.ts';
import { all, asked, goal, one, ordinals, quoted, textOf, variable } from './page.ts';

/** Types into the page's only input, and submits. */
function answer(text: () => string | number | undefined): Chooser {
  return async () => {
    const input = all('#area input, #area textarea').findIndex((element) => element.matches('input'));
    await fill(field(input), String(text()));
    await submit();
  };
}

const words = (selector: string) => textOf(one(selector)).match(/[a-z]+/gi) ?? [];
const cellAfter = (key: string) => textOf(all('#tab td').find((cell) => textOf(cell) === key)?.nextElementSibling);

function calculate(expression: string): number {
  const [left, operator, right] = expression.split(' ');
  const [a, b] = [Number(left), Number(right)];
  return operator === '+' ? a + b : operator === '-' ? a - b : a * b;
}

function solve(equation: string): number | undefined {
  const [left = '', right] = equation.split(' = ');
  const candidates = Array.from({ length: 240 }, (_, i) => i - 120);
  return candidates.find((x) => calculate(left.replace('x', String(x))) === Number(right));
}

function hexOf(colour: string): string {
  const channels = colour.match(/\d+/g) ?? [];
  return channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('');
}

export const typing: Family = {
  'enter-text': answer(() => quoted()[0]),
  'enter-text-2': answer(() => (goal().includes('upper') ? quoted()[0].toUpperCase() : quoted()[0].toLowerCase())),
  'enter-time': answer(() => asked(/Enter (.*) as/)[0]),
  'enter-date': answer(() => asked(/Enter (.*) as/)[0].replace(/(..).(..).(....)/, '$3-$1-$2')),
  'copy-paste': answer(() => all<HTMLTextAreaElement>('textarea')[ordinals()[0] ?? 0]?.value),
  'find-word': answer(() => words('#area p')[ordinals()[0]]),
  'scroll-text': answer(() => words('textarea').at(-1)),
  'text-transform': answer(() => textOf(one('#captcha'))),
  'read-table': answer(() => cellAfter(textOf(one('#query .bold')))),
  'simple-arithmetic': answer(() => calculate(textOf(one('#math-problem')))),
  'simple-algebra': answer(() => solve(textOf(one('#math-problem')))),
  'visual-addition': answer(() => all('.addition-block').length),
  'use-colorwheel-2': answer(() => hexOf(one('.cc').style.backgroundColor)),
  'use-colorwheel': answer(() =>
    variable<{ colorNameToHex(name: string): string }>('ui_utils')
      .colorNameToHex(asked(/Select (\w+)/)[0])
      .slice(1),
  ),

  'read-table-2': async () => {
    for (const label of all('#form label')) {
      const key = label.dataset.key ?? '';
      await fill(named(key, offering('fill')), cellAfter(key));
    }
    await submit();
  },

  'scroll-text-2': async () => {
    await scroll(nth(offering('scroll'), 0), goal().includes('bottom') ? 'bottom' : 'top');
    await submit();
  },

  'sign-agreement': async () => {
    const [name, button] = quoted();
    if (!name) return click('Cancel');
    await scroll(nth(offering('scroll'), 0), 'bottom');
    await fill(named('Name', offering('fill')), name);
    await click(button);
  },

  terminal: async () => {
    const extension = /extension (\..*)/.exec(goal())?.[1];
    const file = variable<string[]>('currentFiles').find((name) =>
      extension ? name.endsWith(extension) : !name.includes('.'),
    );
    await until(() => offering('fill').length);
    for (const key of [...`rm ${file}`, 'Enter']) await press(key === ' ' ? 'Space' : key);
  },
};
