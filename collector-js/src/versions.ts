import type { Document, Edit, Node } from '../../schemas/types.gen.ts';

const KEPT_VERSIONS = 8;

/** Numbers the lists of nodes, and gives the latest as edits to an earlier one. */
export class Versions {
  private readonly lists = new Map<number, readonly Node[]>();
  private latest = 0;
  /** The version that the reader last said it holds. It is kept however many follow. */
  private held = 0;

  add(nodes: readonly Node[]): void {
    const last = this.lists.get(this.latest);
    if (last?.length === nodes.length && last.every((node, i) => node === nodes[i])) return;
    this.lists.set(++this.latest, nodes);
    for (const version of this.lists.keys()) {
      if (version !== this.held && version <= this.latest - KEPT_VERSIONS) this.lists.delete(version);
    }
  }

  since(base: number): Pick<Document, 'base' | 'version' | 'edits'> {
    const before = this.lists.get(base);
    if (before) this.held = base;
    const edits = base === this.latest ? [] : editsBetween(before ?? [], this.lists.get(this.latest) ?? []);
    return { base: before ? base : 0, version: this.latest, edits };
  }
}

function editsBetween(before: readonly Node[], after: readonly Node[]): Edit[] {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let [endBefore, endAfter] = [before.length, after.length];
  while (endBefore > start && endAfter > start && before[endBefore - 1] === after[endAfter - 1]) {
    endBefore--;
    endAfter--;
  }
  const positions = new Map<Node, number>();
  for (let i = start; i < endBefore; i++) positions.set(before[i] as Node, i);

  const edits: Edit[] = [];
  let at = start;
  let nodes: Node[] = [];
  const keepFrom = (position: number) => {
    if (position > at || nodes.length > 0) {
      edits.push({ at, remove: position - at, nodes });
      nodes = [];
    }
    at = position + 1;
  };
  for (let i = start; i < endAfter; i++) {
    const node = after[i] as Node;
    const position = positions.get(node) ?? -1;
    // A node that came from far ahead is sent again, so that all it jumped over can stay.
    const jumped = position > at && positions.get(after[i + 1] as Node) === at;
    if (position >= at && !jumped) keepFrom(position);
    else nodes.push(node);
  }
  keepFrom(endBefore);
  return edits;
}
