import type { Document, Edit, Node } from '../../schemas/types.gen.ts';

const KEPT_VERSIONS = 8;

/** Numbers the lists of nodes, and gives the latest as edits to an earlier one. */
export class Versions {
  private readonly lists = new Map<number, readonly Node[]>();
  private latest = 0;
  /** The version that the reader last said it holds. It is kept however many follow. */
  private held = 0;
  /** The last version given out. A reader that holds a later one has it from another collector. */
  private given = 0;

  add(nodes: readonly Node[]): void {
    const last = this.lists.get(this.latest);
    if (last?.length === nodes.length && last.every((node, i) => node === nodes[i])) return;
    this.lists.set(++this.latest, nodes);
    for (const version of this.lists.keys()) {
      if (version !== this.held && version <= this.latest - KEPT_VERSIONS) this.lists.delete(version);
    }
  }

  since(claimed: number): Pick<Document, 'base' | 'version' | 'edits'> {
    const base = claimed > this.given ? 0 : claimed;
    this.given = this.latest;
    const before = this.lists.get(base);
    if (before) this.held = base;
    const edits = base === this.latest ? [] : editsBetween(before ?? [], this.lists.get(this.latest) ?? []);
    return { base: before ? base : 0, version: this.latest, edits };
  }
}

function editsBetween(before: readonly Node[], after: readonly Node[]): Edit[] {
  if (before.length === 0) return [{ at: 0, nodes: [...after] }];
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let [endBefore, endAfter] = [before.length, after.length];
  while (endBefore > start && endAfter > start && before[endBefore - 1] === after[endAfter - 1]) {
    endBefore--;
    endAfter--;
  }
  const positions = new Map<Node, number>();
  for (let i = start; i < endBefore; i++) positions.set(before[i] as Node, i);

  const changed = after.slice(start, endAfter);
  const origins = changed.map((node) => positions.get(node) ?? -1);

  const edits: Edit[] = [];
  let [at, from] = [start, 0];
  for (const kept of [...longestRise(origins), changed.length]) {
    const position = origins[kept] ?? endBefore;
    if (position > at || kept > from) edits.push({ at, remove: position - at, nodes: changed.slice(from, kept) });
    [at, from] = [position + 1, kept + 1];
  }
  return edits;
}

/** Gives the indexes of a longest rising run among the values that are not negative: the nodes that can stay put. */
function longestRise(values: readonly number[]): number[] {
  // ends[n] is the index of the least value that ends a run of n + 1.
  const ends: number[] = [];
  const previous = new Int32Array(values.length);
  values.forEach((value, index) => {
    if (value < 0) return;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((values[ends[middle] as number] as number) < value) low = middle + 1;
      else high = middle;
    }
    previous[index] = ends[low - 1] ?? -1;
    ends[low] = index;
  });
  const run: number[] = [];
  for (let index = ends.at(-1) ?? -1; index >= 0; index = previous[index] ?? -1) run.push(index);
  return run.reverse();
}
