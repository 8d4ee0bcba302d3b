import { mayRunOut } from "./deadline.js";
import type { Node } from "./node.js";
import type { Strategy } from "./strategy.js";

/** Other paths may be longer than the whole sample, and a step search that runs dry loses all of them. */
const LENGTH_MARGIN = 1.25;

/**
 * Fits a step search to a hard limit. Its paths all end at about the same time, so a limit could leave none
 * finished. One of its k samples is therefore drawn whole, which secures an answer and shows how wide a
 * search the remaining tokens can finish.
 */
export function fitToBudget(search: Strategy): Strategy {
  return async (tree, request) => {
    const { budget, sampleTokens } = tree.sampler;
    // Thinking is neither scored nor branched on, and many templates cannot continue a turn that has it.
    tree.sampler.thinks = false;
    const searchWith = async (k: number) => (k > 0 ? search(tree, { ...request, k }) : "completed");
    const drawWhole = () => tree.expand(tree.root, 1, "end");

    if (budget.left >= request.k * sampleTokens) {
      if (!mayRunOut(request)) return search(tree, request);
      const [, reason] = await Promise.all([drawWhole(), searchWith(request.k - 1)]);
      return reason;
    }

    let left = request.k;
    let whole: Node | undefined;
    for (; (!whole || whole.refuted) && left > 0; left--) [whole] = await drawWhole();
    const affordable = Math.floor(budget.left / (LENGTH_MARGIN * (whole?.path.tokens || 1)));
    if (affordable < left) budget.reached = true;
    return searchWith(Math.min(affordable, left));
  };
}
