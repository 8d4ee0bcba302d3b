import type { SolveRequest, StopReason } from "../core/solve-schema.js";
import type { Tree } from "./tree.js";

/**
 * Grows the tree by about `request.k` whole samples' worth of output. The tree enforces the budgets, and the winner
 * is selected afterwards, so a strategy needs to know of neither.
 */
export type Strategy = (
  tree: Tree,
  request: SolveRequest,
) => Promise<Extract<StopReason, "completed" | "settled" | "unsettled">>;

/** What any sample or rollout counts for, in whole samples. A short one still costs a prompt, and this bounds their number. */
export const LEAST_EFFORT = 0.5;
