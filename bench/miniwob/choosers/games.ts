// Tasks that answer back, or run against the clock.
import {
  attempt,
  click,
  counterpart,
  type Family,
  field,
  fill,
  hover,
  look,
  named,
  nth,
  offering,
  outOfReach,
  roleless,
  submit,
  withRole,
} from './jev.ts';
import { all, asked, centre, goal, least, one, suite, textOf, variable } from './page.ts';

const ended = () => suite.WOB_DONE_GLOBAL;
const LINES = ['012', '345', '678', '036', '147', '258', '048', '246'].map((line) => [...line].map(Number));

const freeCells = (board: number[]) => [...board.keys()].filter((cell) => board[cell] === 0);
const hasWon = (board: number[], side: number) => LINES.some((line) => line.every((cell) => board[cell] === side));

/** Gives the chance to win after marking a cell, against an opponent who wins or blocks about half of the time. */
function chance(before: number[], cell: number): number {
  const board = before.with(cell, 1);
  if (hasWon(board, 1)) return 1;
  const free = freeCells(board);
  const after = (reply: number) => {
    const next = board.with(reply, -1);
    return hasWon(next, -1) ? 0 : Math.max(0, ...freeCells(next).map((own) => chance(next, own)));
  };
  const chances = free.map(after);
  const atRandom = chances.reduce((sum, one) => sum + one / free.length, 0);
  const [urgent = -1] = [-1, 1]
    .map((side) => free.findIndex((reply) => hasWon(board.with(reply, side), side)))
    .filter((i) => i >= 0);
  return 0.55 * atRandom + 0.45 * (chances[urgent] ?? atRandom);
}

/** The buttons that have flashed. The first may do so before JEV has looked. */
const lit: Element[] = [];
new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) if (!oldValue && target instanceof HTMLButtonElement) lit.push(target);
}).observe(document, { subtree: true, attributeFilter: ['class'], attributeOldValue: true });

export const games: Family = {
  'hover-shape': outOfReach('the task never ends an episode with a reward'),

  'tic-tac-toe': async () => {
    while (!ended()) {
      const board = variable<number[]>('gameState');
      const cell = least(freeCells(board), (free) => -chance(board, free));
      await click(counterpart(one(`#ttt-${cell}`), all('.ttt-row span'), roleless()));
    }
  },

  'guess-number': async () => {
    for (let [low, high] = [0, 9]; !ended(); ) {
      const guess = Math.floor((low + high) / 2);
      await fill(field(), String(guess));
      await submit();
      [low, high] = one('#higher').checkVisibility() ? [guess + 1, high] : [low, guess - 1];
    }
  },

  'generate-number': async () => {
    const limit = Number(/\d/.exec(goal()));
    const fits = (n: number) =>
      /less/.test(goal()) ? n < limit : /greater/.test(goal()) ? n > limit : n % 2 === (/odd/.test(goal()) ? 1 : 0);
    while (!fits(Number(textOf(one('#display-number'))))) await click('Generate');
    await submit();
  },

  'simon-says': async () => {
    await look(3500);
    for (const button of lit.splice(0)) await click(counterpart(button, all('#area button'), withRole('button')));
  },

  'button-delay': async () => {
    await click('ONE');
    await look(Math.max(0, variable<number>('currentTime') + 1000 * Number(asked(/wait (\d)/)[0]) - Date.now() - 100));
    await click('TWO');
  },

  'stock-market': async () => {
    const price = () => Number(textOf(one('#stock-price')).slice(1) || Infinity);
    const limit = Number(asked(/\$([\d.]+)\./)[0]);
    while (!ended() && variable<number>('priceIndex') < 100) {
      await (price() <= limit ? attempt('click', named('Buy')) : look(20));
    }
  },

  'chase-circle': async () => {
    // The chase lasts ten seconds, over which an episode's actions must be spread.
    while (!ended()) {
      await hover(nth(offering('hover'), 0));
      await look(100);
    }
  },

  'moving-items': async () => {
    while (!ended()) {
      const circles = all('circle');
      const observed = roleless().filter((node) => node.look?.includes('circle'));
      const inSight = circles.find((circle) => Math.abs(centre(circle).x - 80) < 60);
      const ready = inSight && circles.length === observed.length;
      await (ready ? attempt('click', counterpart(inSight, circles, observed)) : look(20));
    }
  },
};
