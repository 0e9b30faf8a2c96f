// What a chooser may read to know the answer. Nothing here changes the page.

interface Suite {
  WOB_DONE_GLOBAL: boolean;
  WOB_RAW_REWARD_GLOBAL: number;
  Math: { seedrandom(seed: string): void };
  core: {
    EPISODE_MAX_TIME: number;
    startEpisodeReal(): void;
    getUtterance(): string | { utterance: string };
  };
}

export const suite = globalThis as unknown as Suite;

/** Reads one of the task's global variables. */
export const variable = <T>(name: string) => Reflect.get(globalThis, name) as T;

export const all = <E extends Element = HTMLElement>(selector: string, root: ParentNode = document): E[] => [
  ...root.querySelectorAll<E>(selector),
];

export function one<E extends Element = HTMLElement>(selector: string, root: ParentNode = document): E {
  const element = root.querySelector<E>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export const textOf = (element: Element | null | undefined): string => element?.textContent.trim() ?? '';

export function goal(): string {
  const utterance = suite.core.getUtterance();
  return typeof utterance === 'string' ? utterance : utterance.utterance;
}

type Parts = [string, string, string, string];

/** Gives the parts of the goal that the pattern captures. */
export function asked(pattern: RegExp): Parts {
  const found = pattern.exec(goal());
  if (!found) throw new Error(`the goal "${goal()}" does not match ${pattern}`);
  return found.slice(1) as Parts;
}

export const quoted = () => [...goal().matchAll(/"(.*?)"/g)].map((found) => found[1]) as Parts;

/** Gives the indexes that the goal writes as 1st, 2nd and so on. */
export const ordinals = () =>
  [...goal().matchAll(/(\d+)(?:st|nd|rd|th)\b/g)].map((found) => Number(found[1]) - 1) as [number, number];

export function centre(element: Element): { x: number; y: number } {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export function least<T>(items: T[], measure: (item: T) => number): T | undefined {
  return items.toSorted((a, b) => measure(a) - measure(b))[0];
}
