// Tasks with native fields.
import {
  allNamed,
  attempt,
  click,
  type Family,
  field,
  fill,
  named,
  nodes,
  nth,
  offering,
  select,
  submit,
  tick,
  withRole,
} from './jev.ts';
import { all, asked, one, ordinals, quoted, textOf, variable } from './page.ts';

const listed = (pattern: RegExp) => asked(pattern)[0].split(', ');

async function tickAll(names: string[]): Promise<void> {
  for (const name of names) if (name !== 'nothing') await tick(named(name, offering('set_checked')));
  await submit();
}

async function signIn(): Promise<void> {
  for (const [i, text] of quoted().entries()) {
    const box = () => nth(withRole('textbox'), i);
    // A notice may open as the field takes the focus, and disable the form.
    await attempt('click', box());
    if (allNamed('Cancel').length > 0) await click('Cancel');
    await fill(box(), text);
  }
  await click(/^(Login|OK)$/);
}

export const forms: Family = {
  'click-checkboxes': () => tickAll(listed(/Select (.*) and click/)),
  'click-option': () => tickAll(listed(/Select (.*) and click/)),
  'login-user': signIn,
  'choose-list': () => select(nth(offering('select'), 0), asked(/Select (.*) from/)[0]).then(submit),

  'click-checkboxes-soft': () => {
    const wanted = listed(/similar to (.*) and click/);
    const alike = variable<string[][]>('SYNONYMS').filter((group) => group.some((word) => wanted.includes(word)));
    return tickAll(
      all('label')
        .map(textOf)
        .filter((label) => alike.flat().includes(label)),
    );
  },

  'click-scroll-list': async () => {
    const [wanted] = asked(/Select (.*) from/);
    const list = nth(offering('select'), 0);
    for (const option of list.options ?? []) if (`, ${wanted}, `.includes(`, ${option}, `)) await select(list, option);
    await submit();
  },

  'number-checkboxes': async () => {
    const pattern = variable<number[][][]>('PATTERNS')[Number(quoted()[0])]?.flat() ?? [];
    for (const [i, on] of pattern.entries()) if (on) await tick(nth(withRole('checkbox'), i));
    await submit();
  },

  'enter-password': async () => {
    const [password] = quoted();
    for (const box of withRole('textbox')) await fill(box, password);
    await submit();
  },

  'form-sequence-2': async () => {
    const [radio, box] = ordinals();
    await tick(nth(withRole('radio'), radio));
    await fill(field(box), quoted()[0]);
    await submit();
  },

  'form-sequence-3': async () => {
    await click(
      nth(
        nodes().filter((node) => node.kind === 'control'),
        0,
      ),
    );
    await click(asked(/Choose (.*) from/)[0]);
    await click(quoted()[0]);
  },

  multi: async () => {
    const [genre, director, year] = asked(/for (.*) movies directed by (.*) from year (\d+)/);
    for (const [i, input] of all('#area input').entries()) {
      const label = textOf(input.closest('p, tr, .row, .field, .ui-entry'));
      await fill(field(i), /Genre/.test(label) ? genre : /Director/.test(label) ? director : year);
    }
    await click(textOf(one('#area button, .final, .ui-submit')));
  },
};
