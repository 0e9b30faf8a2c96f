// Tasks with a library's widget.
import {
  allNamed,
  click,
  counterpart,
  type Family,
  field,
  fill,
  named,
  nodes,
  nth,
  offering,
  press,
  pressTimes,
  submit,
  tick,
  until,
  withRole,
} from './jev.ts';
import { all, asked, goal, one, ordinals, quoted, textOf, variable } from './page.ts';

const shownMonth = () => new Date(`1 ${textOf(one('.ui-datepicker-title'))}`).getMonth() + 1;

/** Picks a day, written month first, from the calendar of the page's last field. */
export async function pickDate(date: string): Promise<void> {
  const [month = 0, day] = date.split('/').map(Number);
  await click(nth(withRole('textbox').reverse(), 0));
  while (shownMonth() !== month) await click(shownMonth() > month ? /Prev/ : /Next/);
  await click(String(day));
}

export async function pickSuggestion(box: number, start: string, fits: (text: string) => boolean): Promise<void> {
  const suggestions = () => offering('click').filter((node) => !node.inputType && fits(node.name ?? ''));
  await fill(field(box), start);
  await until(() => suggestions().length);
  await click(nth(suggestions(), 0));
}

/** Moves a slider by its keys, for as long as they bring it closer. */
async function slide(index: number, wanted: number): Promise<void> {
  const value = () => Number(textOf(all('[id^=val]')[index]));
  const handle = nth(allNamed('slider handle'), index);
  for (const [up, down] of [
    ['PageUp', 'PageDown'],
    ['ArrowUp', 'ArrowDown'],
  ] as const) {
    for (let gap = Infinity; value() !== wanted && Math.abs(value() - wanted) < gap; ) {
      gap = Math.abs(value() - wanted);
      await press(value() < wanted ? up : down, handle);
    }
  }
}

const wantedNumber = () => Number(asked(/Select (-?\d+)/)[0]);

async function selectInEditor(words: string): Promise<void> {
  const editor = nth(withRole('textbox'), 0);
  if (words === 'everything') return press('Control+a', editor);
  const before = ` ${textOf(one('.ql-editor'))} `.indexOf(` ${words} `);
  await press('Control+Home', editor);
  await pressTimes('ArrowRight', before);
  await pressTimes('Shift+ArrowRight', words.length);
}

export const widgets: Family = {
  'choose-date': () => pickDate(asked(/Select (\S+)/)[0]).then(submit),
  'use-slider': () => slide(0, wantedNumber()).then(submit),

  'use-slider-2': async () => {
    for (const [i, value] of asked(/\[(.*)\]/)[0]
      .split(',')
      .entries())
      await slide(i, Number(value));
    await submit();
  },

  'form-sequence': async () => {
    await slide(0, wantedNumber());
    await tick(nth(withRole('checkbox'), ordinals()[0]));
    await submit();
  },

  'use-spinner': async () => {
    const wanted = wantedNumber();
    const arrow = nth(withRole('button'), wanted > 0 ? 0 : 1);
    for (let i = 0; i < Math.abs(wanted); i++) await click(arrow);
    await submit();
  },

  'use-autocomplete': async () => {
    const [start, end] = quoted();
    await pickSuggestion(0, start, (text) => text.startsWith(start) && text.endsWith(end ?? '') && text !== 'Submit');
    await submit();
  },

  'text-editor': async () => {
    const [words = '', style = ''] = all('#query .bold').map(textOf);
    await selectInEditor(words);
    if (goal().includes('the color')) {
      await click(
        nth(
          nodes().filter((node) => node.kind === 'control'),
          0,
        ),
      );
      const swatch = one(
        `.ql-picker-item[data-value="${variable<Record<string, string[]>>('COLOR_MAP')[style]?.[0]}"]`,
      );
      await click(counterpart(swatch, all('.ql-picker-item'), allNamed(/picker/).slice(1)));
    } else {
      await click(named(new RegExp(style.slice(0, 4))));
    }
    await submit();
  },
};
