import { fitToBudget } from "../fit-to-budget.js";
import { beamWidth, growByLevels, keepBest, shareOf } from "../levels.js";
import type { Strategy } from "../strategy.js";

/**
 * Diverse verifier tree search: `beam_width` independent subtrees, each of which keeps only its own best step.
 * One overrated opening cannot take over the search, as it can in a beam.
 */
const dvts: Strategy = async (tree, request) => {
  const subtrees = beamWidth(request);
  await Promise.all(
    Array.from({ length: subtrees }, (_, index) =>
      growByLevels(tree, shareOf(request.k, subtrees, index), keepBest(1)),
    ),
  );
  return "completed";
};

export default fitToBudget(dvts);
