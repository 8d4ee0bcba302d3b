import { logit } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import { fitToBudget } from "../fit-to-budget.js";
import { growByLevels } from "../levels.js";
import { type Node, worth } from "../node.js";
import { seedAt } from "../seed.js";
import type { Strategy } from "../strategy.js";

/** Keeps the logit of a score of 0 or 1 finite. */
const CLIP = 1e-7;

/**
 * A particle filter: k paths take a step each, and are then redrawn by the odds of their scores, so a doubted path
 * keeps some chance. Finished particles leave the draw, where they would multiply into votes never sampled.
 */
const particle: Strategy = async (tree, { k, seed, resample_temperature }) => {
  const random = new Random(seed === undefined ? Math.random() * 2 ** 32 : seedAt(seed, "resampling"));
  await growByLevels(tree, k, (open, lanes) => resample(open, lanes, resample_temperature, random));
  return "completed";
};

export default fitToBudget(particle);

/** Systematic resampling: evenly spaced draws lose fewer good particles to chance than independent ones. */
function resample(particles: readonly Node[], count: number, temperature: number, random: Random): Node[] {
  const logWeights = particles.map((node) => logit(worth(node), CLIP) / temperature);
  const greatest = Math.max(...logWeights);
  let total = 0;
  const cumulative = logWeights.map((logWeight) => {
    total += Math.exp(logWeight - greatest);
    return total;
  });

  const offset = random.next();
  const drawn: Node[] = [];
  for (const [index, node] of particles.entries()) {
    const reach = ((cumulative[index] ?? total) / total) * count;
    while (drawn.length + offset < reach) drawn.push(node);
  }
  return drawn;
}
