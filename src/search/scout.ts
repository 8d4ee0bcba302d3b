import type { TokenBudget } from "./budget.js";
import type { Node } from "./node.js";
import type { Strategy } from "./strategy.js";

/** Other paths may be longer than the scout, and a step search that runs dry loses all of them. */
const LENGTH_MARGIN = 1.25;
/** A longer limit, such as a server's own, is a backstop that no search is expected to reach. */
const AMPLE_SECONDS = 900;

/**
 * Fits a step search to a hard limit. Its paths all end at about the same time, so a limit could leave none
 * finished. One of its k samples is therefore a scout, drawn whole, which secures an answer and shows how wide a
 * search the remaining tokens can finish.
 */
export function withScout(search: Strategy, budget: TokenBudget): Strategy {
  return async (tree, request) => {
    const searchWith = async (k: number) => (k > 0 ? search(tree, { ...request, k }) : "completed");
    const drawScout = () => tree.expand(tree.root, 1, "end");

    if (budget.left >= request.k * request.max_sample_tokens) {
      if ((request.budget?.max_seconds ?? Infinity) > AMPLE_SECONDS) return search(tree, request);
      const [, reason] = await Promise.all([drawScout(), searchWith(request.k - 1)]);
      return reason;
    }

    let left = request.k;
    let scout: Node | undefined;
    for (; (!scout || scout.refuted) && left > 0; left--) [scout] = await drawScout();
    const affordable = Math.floor(budget.left / (LENGTH_MARGIN * (scout?.path.tokens || 1)));
    if (affordable < left) budget.reached = true;
    return searchWith(Math.min(affordable, left));
  };
}
