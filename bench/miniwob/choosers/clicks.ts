// Tasks that are won by clicking the right thing, which may first have to be uncovered.
import {
  allNamed,
  click,
  counterpart,
  type Family,
  field,
  hover,
  named,
  nodes,
  nth,
  offering,
  submit,
  until,
  withRole,
} from './jev.ts';
import { all, asked, least, one, ordinals, quoted, textOf } from './page.ts';

const clickQuoted = () => click(quoted()[0]);

/** Opens one tab or section after another until the link shows. */
async function findLink(): Promise<void> {
  const [word] = quoted();
  const links = () => allNamed(word).filter((node) => node.evidence);
  for (const tab of withRole('tab')) {
    if (links().length > 0) break;
    if (!tab.selected) await click(tab);
  }
  await click(nth(links(), 0));
}

export const clicks: Family = {
  'click-button': clickQuoted,
  'click-link': clickQuoted,
  'unicode-test': clickQuoted,
  'click-test': () => click(nth(withRole('button'), 0)),
  'click-test-2': () => click('ONE'),
  'click-test-transfer': () => click(asked(/button (\w+)/)[0]),
  'click-button-sequence': () => click('ONE').then(() => click('TWO')),
  'click-dialog': () => click('Close'),
  'click-dialog-2': () => click(quoted()[0] === 'x' ? 'Close' : quoted()[0]),
  'click-tab': () => click(asked(/(Tab #\d)/)[0]),
  'click-tab-2': findLink,
  'click-collapsible-2': findLink,
  'click-collapsible': () => click(/^Section/).then(submit),
  'focus-text': () => click(field(ordinals()[0] ?? 0)),

  'click-widget': () => {
    const controls = nodes().filter((node) => node.kind === 'control' && !node.evidence);
    return click(counterpart(one(`[data-type=${quoted()[0]}]`), all('[data-type]'), controls));
  },

  'click-menu': async () => {
    const path = asked(/Select (.*)/)[0].split('>');
    for (const item of path.slice(0, -1)) await hover(named(item));
    await click(path.at(-1) ?? '');
  },

  'click-menu-2': async () => {
    const icon = all('#query .ui-icon')[0]?.classList[1];
    const item = icon ? textOf(one(`#menu .${icon}`).parentElement) : quoted()[1];
    await click('Menu');
    if (allNamed(item).length === 0) await hover(named('Playback'));
    await click(item);
  },

  'click-pie': async () => {
    await click('+');
    await until(() => allNamed(quoted()[0]).length);
    await clickQuoted();
  },

  'navigate-tree': async () => {
    const [name] = quoted();
    const path: Element[] = [];
    let item = all('#tree span').find((span) => textOf(span) === name)?.parentElement;
    for (; item; item = item.parentElement?.closest('li')) path.unshift(one(':scope > span', item));
    for (const label of path) {
      const namesakes = all('#tree span').filter((span) => span.checkVisibility() && textOf(span) === textOf(label));
      await click(counterpart(label, namesakes, allNamed(textOf(label))));
    }
  },

  'odd-or-even': async () => {
    for (const [i, number] of all('.display-number').entries()) {
      await click(nth(allNamed(Number(textOf(number)) % 2 ? 'Odd' : 'Even'), i));
    }
    await submit();
  },

  'find-greatest': async () => {
    const greatest = least(all('.card'), (card) => -Number(textOf(card)));
    await click(
      counterpart(
        greatest,
        all('.card'),
        offering('click').filter((node) => node !== named('Submit')),
      ),
    );
    await submit();
  },
};
