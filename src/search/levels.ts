import { countsOf } from "../core/numbers.js";
import { distinct, isOpen, type Node, ranked } from "./node.js";
import type { Tree } from "./tree.js";

/** Chooses the parent of each of the next `lanes` steps from among open nodes. */
export type ChooseParents = (open: readonly Node[], lanes: number) => Node[];

/**
 * Grows the tree from its root one depth at a time, `lanes` steps at each. A path that ends takes its lane with
 * it, so the output is about that of `lanes` whole samples, and at most `lanes` solutions finish.
 */
export async function growByLevels(tree: Tree, lanes: number, choose: ChooseParents): Promise<void> {
  const passedOver: Node[][] = [];
  let left = lanes;
  let parents = Array<Node>(lanes).fill(tree.root);
  while (parents.length > 0) {
    const families = [...countsOf(parents)].map(([parent, n]) => tree.expand(parent, n, "step"));
    const children = (await Promise.all(families)).flat();
    let open = children.filter(isOpen);
    left -= children.length - open.length;

    if (open.length === 0) {
      // Any lanes left met only failed or empty steps. They go back to the latest runners-up; halving them
      // bounds the calls made to a solver that has gone down.
      left = children.length === 0 ? Math.floor(left / 2) : 0;
      open = passedOver.pop() ?? [];
    }
    parents = left > 0 && open.length > 0 ? choose(open, left) : [];

    const chosen = new Set(parents.map(({ path }) => path.text));
    const others = open.filter(({ path }) => !chosen.has(path.text));
    if (others.length > 0) passedOver.push(others);
  }
}

/** The `width` best distinct paths, which share the lanes evenly. */
export function keepBest(width: number): ChooseParents {
  return (open, lanes) => {
    const kept = distinct(ranked(open)).slice(0, width);
    return kept.flatMap((node, rank) => Array<Node>(shareOf(lanes, kept.length, rank)).fill(node));
  };
}

/** One of `parts` shares of `total` that are as equal as can be, the larger ones first. */
export function shareOf(total: number, parts: number, index: number): number {
  return Math.ceil((total - index) / parts) || 0;
}

export function beamWidth({ k, beam_width }: { k: number; beam_width?: number }): number {
  return Math.min(k, beam_width ?? Math.ceil(k / 4));
}
