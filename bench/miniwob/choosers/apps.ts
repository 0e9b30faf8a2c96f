// Tasks that imitate an application over several screens.
import {
  allNamed,
  click,
  counterpart,
  drag,
  type Family,
  field,
  fill,
  nth,
  offering,
  submit,
  until,
  withRole,
} from './jev.ts';
import { all, asked, goal, least, one, ordinals, quoted, textOf, variable } from './page.ts';
import { pickDate, pickSuggestion } from './widgets.ts';

/** Clicks the element, which is one of those that the selector finds and that are observed under the name. */
async function clickAmong(element: Element | undefined, selector: string, name: string | RegExp): Promise<void> {
  // An icon shows once its picture has loaded.
  await until(() => allNamed(name).length === all(selector).length);
  await click(counterpart(element, all(selector), allNamed(name)));
}

interface Inbox {
  emails: { name: string }[];
  expectedDetails: { action: string; email: { name: string }; reply?: string; forward?: string };
}

async function mail(): Promise<void> {
  // Two mails can have one sender, and only the data of the page's handler says which is meant.
  const jQuery = variable<{ _data(element: Element, key: 'events'): { click: [{ data: Inbox }] } }>('$');
  const { emails, expectedDetails } = jQuery._data(one('.email-thread'), 'events').click[0].data;
  const { action, email, reply, forward } = expectedDetails;
  if (action === 'important' || action === 'delete') {
    const icon = action === 'delete' ? 'trash' : 'star';
    return clickAmong(all(`#main .${icon}`)[emails.indexOf(email)], `#main .${icon}`, new RegExp(`^${icon}`));
  }
  const place = emails.filter(({ name }) => name === email.name).indexOf(email);
  await click(nth(allNamed(new RegExp(`^${email.name} `)), place));
  await click(action === 'reply' ? 'Reply' : 'Forward');
  await fill(field(), reply ?? forward ?? '');
  await clickAmong(one('[id^=send]'), '[id^=send]', /^send/);
}

const postsOf = (user: string) => all('.media').filter((post) => textOf(one('.username', post)) === user);

function react(post: Element | undefined, action: string): Promise<void> {
  const icon = action.toLowerCase();
  return clickAmong(one(`span.${icon}`, post), `span.${icon}`, new RegExp(`^${icon}`));
}

async function reactToSeveral(): Promise<void> {
  const [action, count, user] = asked(/"(\w+)" button on (\w+) posts? by (\S+)/);
  for (const post of postsOf(user).slice(0, Number(count) || undefined)) await react(post, action);
  await submit();
}

function book(): Promise<void> {
  const measure = /cheapest|expensive/.test(goal()) ? 'price' : 'duration';
  const sign = /expensive|longest/.test(goal()) ? -1 : 1;
  const flight = least(all('.flight'), (row) => sign * Number(one(`[data-${measure}]`, row).dataset[measure]));
  return clickAmong(flight, '.flight', /^Book .*for/);
}

export const apps: Family = {
  'email-inbox': mail,
  'social-media-all': reactToSeveral,
  'social-media-some': reactToSeveral,
  'buy-ticket': book,

  'social-media': async () => {
    const [user, action] = asked(/user (\S+), click on the "(.*)"/);
    const [post] = postsOf(user);
    if (/^(Reply|Retweet|Like)$/.test(action)) return react(post, action);
    await react(post, 'more');
    await click(new RegExp(`^${action}`));
  },

  'book-flight': async () => {
    const [from, to, date] = asked(/from: (.*) to: (.*) on (.*)\./);
    for (const [i, place] of [from, to].entries()) await pickSuggestion(i, place, (text) => text.includes(place));
    await pickDate(date);
    await click('Search');
    await book();
  },

  'search-engine': async () => {
    const [position] = ordinals();
    await fill(field(), quoted()[0]);
    await click('Search');
    if (position > 2) await click(String(Math.floor(position / 3) + 1));
    await click(nth(withRole('link'), position % 3));
  },

  'phone-book': async () => {
    const [person, detail] = asked(/Find (.*) in .* their (\w+)/);
    while (textOf(one('#contact .name')) !== person) await click('>');
    await click(textOf(one(`a.${detail}`)));
  },

  'order-food': async () => {
    const items = all('.food-item');
    const byType = /Order (\d) items that are (.*)/.exec(goal());
    const order = byType
      ? Array.from({ length: Number(byType[1]) }, () =>
          items.find((item) => item.querySelector(`[alt="${byType[2]}"]`)),
        )
      : items.filter((item) => goal().includes(item.dataset.item?.trim() ?? ''));
    for (const item of order) await clickAmong(item, '.food-item', '+');
    await click('Order!');
  },

  'daily-calendar': async () => {
    const [length, unit, hour] = asked(/a ([\d.]+) (\w+) event .* between (\d+)/);
    const halves = Number(length) * (unit === 'mins' ? 1 / 30 : 2);
    const from = { 8: 16, 12: 24, 4: 32 }[Number(hour)] ?? 0;
    const slots = all('.half-hour');
    const taken = (slot: Element) =>
      all('.event').some((event) => {
        const [a, b] = [event.getBoundingClientRect(), slot.getBoundingClientRect()];
        return a.top < b.bottom - 8 && a.bottom > b.top + 8;
      });
    const start = slots.findIndex((_, i) => i >= from && !slots.slice(i, i + halves).some(taken));
    const slot = (i: number) => counterpart(slots[i], slots, allNamed('half hour'));
    await drag(slot(start), slot(start + halves - 1));
    await fill(nth(offering('fill'), 0), quoted()[0]);
    await click('Create');
  },
};
