// A chooser's only way to act: steps on the nodes that JEV observed. The measuring program checks each one.
import type { Node, Op, Step } from '../../../schemas/types.gen.ts';
import { suite } from './page.ts';

export type { Node };
export type Chooser = () => Promise<unknown>;
export type Family = Record<string, Chooser>;

interface Sight {
  nodes: Node[] | null;
  refusal?: string;
}

let link: WebSocket;
let sight: Sight = { nodes: [] };

const answer = () =>
  new Promise<void>((resolve) => {
    link.onmessage = (message: MessageEvent<string>) => {
      sight = JSON.parse(message.data);
      resolve();
    };
  });

/** Resolves once JEV has the tab. */
export function connect(episode: string): Promise<void> {
  link = new WebSocket(`ws://${location.host}/episodes/${episode}`);
  return answer();
}

export function finish(reward: number, why: string): void {
  link.send(JSON.stringify({ result: { reward, why } }));
}

/** Observes again, after a pause. */
export function look(pauseMs = 0): Promise<void> {
  link.send(JSON.stringify({ pauseMs }));
  return answer();
}

/** Takes a step, and says whether JEV completed it. */
export async function attempt(op: Op, node?: Node, rest: Partial<Step> = {}): Promise<boolean> {
  // One more click would start the next episode.
  if (suite.WOB_DONE_GLOBAL) throw new Error('the episode ended early');
  link.send(JSON.stringify({ step: { op, target: node && { ref: node.ref }, ...rest } }));
  await answer();
  return !sight.refusal;
}

async function act(op: Op, node?: Node, rest: Partial<Step> = {}): Promise<void> {
  if (!(await attempt(op, node, rest))) throw new Error(sight.refusal);
}

export const nodes = (): Node[] => sight.nodes ?? [];
export const offering = (op: Op): Node[] => nodes().filter((node) => node.ops?.includes(op));
export const withRole = (role: string): Node[] => nodes().filter((node) => node.role === role);
/** Controls that only a listener or a cursor gives away. */
export const roleless = (): Node[] => nodes().filter((node) => node.evidence);

export function nth(list: Node[], index: number): Node {
  const node = list[index];
  if (!node) throw new Error(`node ${index + 1} of ${list.length} is not on offer`);
  return node;
}

export function allNamed(name: string | RegExp, list = offering('click')): Node[] {
  const fits = (text = '') => (typeof name === 'string' ? text === name.trim() : name.test(text));
  return list.filter((node) => fits(node.name) || fits(node.text));
}

export function named(name: string | RegExp, list?: Node[]): Node {
  const [node] = allNamed(name, list);
  if (!node) throw new Error(`${name} is not on offer`);
  return node;
}

/** Gives the node that stands where the element does among its peers. All of them must have been observed. */
export function counterpart(element: Element | undefined, peers: Element[], list: Node[]): Node {
  if (peers.length !== list.length) throw new Error(`${list.length} nodes are on offer for ${peers.length} elements`);
  return nth(list, element ? peers.indexOf(element) : -1);
}

export const field = (index = 0): Node => nth(offering('fill'), index);

export const click = (what: Node | string | RegExp) =>
  act('click', typeof what === 'string' || what instanceof RegExp ? named(what) : what);
export const submit = () => click('Submit');
export const hover = (node: Node) => act('hover', node);
export const select = (node: Node, option: string) => act('select', node, { option });
export const tick = (node: Node) => act('set_checked', node, { checked: true });
export const press = (key: string, node?: Node) => act('press', node, { key });
export const drag = (node: Node, to: Node) => act('drag', node, { to: { ref: to.ref } });
export const scroll = (node: Node, direction: Step['direction']) => act('scroll', node, { direction });
export const fill = (node: Node, text: string) =>
  node.private ? act('fill_secret', node, { secret: text }) : act('fill', node, { text });

export async function pressTimes(key: string, times: number): Promise<void> {
  for (let i = 0; i < times; i++) await press(key);
}

/** Looks until something holds, as a caller waits for a page. */
export async function until(holds: () => unknown, withinMs = 3000): Promise<void> {
  for (const end = Date.now() + withinMs; !holds() && Date.now() < end; ) await look(50);
}

export function outOfReach(why: string): Chooser {
  return () => Promise.reject(new Error(`out of reach: ${why}`));
}
