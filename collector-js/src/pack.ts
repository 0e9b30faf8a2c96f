import type { Node, Packed } from '../../schemas/types.gen.ts';
import { words } from './dom.ts';

const OWN_TEXTS = words('ref parent name href');
/** How many of a role's latest shapes a node is compared with. */
const RECENT_SHAPES = 6;

/** Packs nodes for the way to the service. */
export function pack(nodes: readonly Node[]): Packed {
  const packed: Packed = { shapes: [], shape: [], texts: [] };
  const recentByRole = new Map<string, number[]>();
  let plainText: number | undefined;
  for (const node of nodes) {
    const recent = recentByRole.get(node.role) ?? [];
    let shape = isPlainText(node)
      ? plainText
      : recent.find((index) => same(packed.shapes[index] as Node, node, OWN_TEXTS));
    if (shape === undefined) {
      shape = packed.shapes.push({ ...node, ref: '', parent: undefined, name: undefined, href: undefined }) - 1;
      recentByRole.set(node.role, [shape, ...recent.slice(0, RECENT_SHAPES - 1)]);
    }
    if (isPlainText(node)) plainText = shape;
    packed.shape.push(shape);
    packed.texts.push(node.ref, node.parent ?? '', node.name ?? '', node.href ?? '');
  }
  return packed;
}

/** Finds text that has nothing but its words. Most nodes are such, so they get quicker ways. */
export function isPlainText({ role, partial, ops, look }: Omit<Node, 'ref'>): boolean {
  return role === 'text' && !partial && !ops && !look;
}

/** Says whether two nodes, or two of their parts, are equal but for some keys. */
export function same(one: object, other: object, ignored?: ReadonlySet<string>): boolean {
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((it, i) => it === other[i]);
  const left = one as Record<string, unknown>;
  const right = other as Record<string, unknown>;
  for (const key in left) {
    const a = left[key];
    const b = right[key];
    if (a === b || ignored?.has(key)) continue;
    if (!(a && b && typeof a === 'object' && typeof b === 'object' && same(a, b))) return false;
  }
  for (const key in right) if (!(key in left)) return false;
  return true;
}
