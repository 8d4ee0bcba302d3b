import { mean, sum } from "../../core/numbers.js";
import { fitToBudget } from "../fit-to-budget.js";
import { isOpen, type Node, ranked, worth } from "../node.js";
import { LEAST_EFFORT, type Strategy } from "../strategy.js";
import type { Tree } from "../tree.js";
import { Uct } from "../uct.js";

interface Rollout {
  /** The nodes gone through below the start. */
  readonly trail: Node[];
  /** Null where every step of some node failed or was empty. */
  readonly end: Node | null;
  readonly width: number;
  readonly tokens: number;
}

/**
 * Monte Carlo tree search. UCT picks a node to sample from, a rollout follows the best of `branching` steps down to
 * an end, and that end's score is averaged into the way there. Rollouts run in waves, and their returns are counted
 * only between waves, so that timing cannot change the search.
 */
const mcts: Strategy = async (tree, { k, branching, exploration }) => {
  const policy = new Uct(tree.root, exploration);
  const rollouts: Rollout[] = [];
  for (let left = k; left >= LEAST_EFFORT; left = k - effortOf(rollouts)) {
    const width = Math.min(branching, Math.round(left));
    // Half of the effort at most, so that later waves have something to learn from.
    const size = Math.max(1, Math.floor(Math.min(left, k / 2) / width));
    const choices = Array.from({ length: size }, () => policy.choose());
    const wave = await Promise.all(
      choices.map(async ({ start, arms }) => ({ arms, ...(await rollOut(tree, start, width)) })),
    );
    for (const { arms, trail, end } of wave) policy.learn(arms, trail, end ? worth(end) : 0);
    rollouts.push(...wave);
  }
  return "completed";
};

export default fitToBudget(mcts);

async function rollOut(tree: Tree, start: Node, width: number): Promise<Rollout> {
  const trail: Node[] = [];
  let tokens = 0;
  let node: Node | undefined = start;
  while (node && isOpen(node)) {
    const children = await tree.expand(node, width, "step");
    for (const child of children) tokens += child.path.tokens - node.path.tokens;
    node = ranked(children)[0];
    if (node) trail.push(node);
  }
  return { trail, end: node ?? null, width, tokens };
}

/** In whole samples. A rollout that was lost is charged in full, so that a failing solver ends the search. */
function effortOf(rollouts: readonly Rollout[]): number {
  const lengths = rollouts.flatMap(({ end }) => (end ? [end.path.tokens] : []));
  const sampleTokens = mean(lengths) || 1;
  return sum(
    rollouts.map(({ end, tokens, width }) => (end ? Math.max(LEAST_EFFORT, tokens / sampleTokens) : width)),
  );
}
