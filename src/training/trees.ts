import type { LabelledSolution } from "../data/labelled.js";
import type { Encoder } from "../prm/encoder.js";
import type { Segment, Tree } from "../python/network-verbs.js";

/** Attention is dense, so a tree stops growing here, and the next one repeats the prefix that it needs. */
const NEW_TOKENS_PER_TREE = 768;

interface Node {
  readonly ids: number[];
  readonly labels: boolean[];
  readonly children: Map<string, Node>;
}

/**
 * Merges shown solutions into a tree for each problem, so that a prefix that many share is computed once and
 * each labelled step is learned from once. Steps that end past `contextLength` are left out.
 */
export function buildTrees(
  solutions: readonly LabelledSolution[],
  encoder: Encoder,
  contextLength: number,
): Tree[] {
  const roots = new Map<string, Node>();
  for (const { problem, steps, labels } of solutions) {
    let node = childOf(roots, problem, (text) => encoder.problem(text));
    let length = node.ids.length;
    for (const [index, text] of steps.entries()) {
      length += encoder.step(text, index).length;
      if (length > contextLength) break;
      node = childOf(node.children, text, () => encoder.step(text, index));
      const label = labels[index];
      if (typeof label === "boolean") node.labels.push(label);
    }
  }
  return [...roots.values()].flatMap(flatten).filter((tree) => tree.some(({ label }) => label !== null));
}

export function tokenCount(tree: Tree): number {
  return tree.reduce((sum, { ids }) => sum + ids.length, 0);
}

function childOf(children: Map<string, Node>, text: string, encode: (text: string) => number[]): Node {
  const child = children.get(text) ?? { ids: encode(text), labels: [], children: new Map() };
  children.set(text, child);
  return child;
}

function flatten(root: Node): Tree[] {
  const trees: Segment[][] = [];
  const ancestors: Node[] = [];
  let tree: Segment[] = [];
  let placed = new Map<Node | undefined, number>();
  let room = 0;

  const place = (node: Node, parent: Node | undefined, label: number | null): void => {
    placed.set(node, tree.length);
    tree.push({ ids: node.ids, parent: placed.get(parent) ?? -1, label });
  };
  const visit = (node: Node): void => {
    // Only a fork starts a new tree: cutting a lone chain would repeat all of it for nothing.
    const parent = ancestors.at(-1);
    if (room <= 0 && (!parent || parent.children.size > 1)) {
      [tree, placed, room] = [[], new Map(), NEW_TOKENS_PER_TREE];
      trees.push(tree);
      for (const [depth, ancestor] of ancestors.entries()) place(ancestor, ancestors[depth - 1], null);
    }
    const { labels } = node;
    place(node, parent, labels.length > 0 ? labels.filter(Boolean).length / labels.length : null);
    room -= node.ids.length;
    ancestors.push(node);
    for (const child of node.children.values()) visit(child);
    ancestors.pop();
  };
  visit(root);
  return trees;
}
