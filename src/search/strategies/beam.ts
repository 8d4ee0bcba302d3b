import { fitToBudget } from "../fit-to-budget.js";
import { beamWidth, growByLevels, keepBest } from "../levels.js";
import type { Strategy } from "../strategy.js";

/** Samples k steps at each depth, and goes on from the `beam_width` best. */
const beam: Strategy = async (tree, request) => {
  await growByLevels(tree, request.k, keepBest(beamWidth(request)));
  return "completed";
};

export default fitToBudget(beam);
