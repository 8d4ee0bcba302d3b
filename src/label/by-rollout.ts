import { type Meter, rowToFirstError, type StepwiseRow } from "./outcome.js";
import { type RolloutOptions, Rollouts } from "./rollouts.js";
import { type Solution, wantedSteps } from "./solutions.js";

/** Monte Carlo labels (Math-Shepherd): a step is right if any completion from it reaches the gold answer. */
export async function labelByRollout(
  solution: Solution,
  options: RolloutOptions,
  meter: Meter,
): Promise<StepwiseRow> {
  const rollouts = new Rollouts(solution, options, meter);
  const { problem, steps, target } = solution;
  const shares: number[] = [];
  while (target === undefined && shares.length < steps.length && shares.at(-1) !== 0)
    shares.push(await rollouts.share(shares.length));
  const firstZero = shares.at(-1) === 0 ? shares.length - 1 : null;
  const firstError = target === undefined ? firstZero : await firstErrorUpTo(target, rollouts);

  const row = rowToFirstError("rollout", { problem, steps: wantedSteps(solution) }, firstError);
  return {
    ...row,
    ...(target === undefined && { soft_labels: shares }),
    rollouts: rollouts.ended.slice(0, row.labels.length),
    reached: rollouts.reached.slice(0, row.labels.length),
  };
}

/**
 * A completion that reaches the answer from one step is a completion of each earlier prefix too, and so vouches
 * for them. If the target has none, bisection finds where they stop (as in OmegaPRM).
 */
async function firstErrorUpTo(target: number, rollouts: Rollouts): Promise<number | null> {
  const grade = rollouts.grade(target);
  // A solution's own right answer vouches for no earlier step: that would be an outcome label.
  if (grade && target > 0) return firstErrorUpTo(target - 1, rollouts);
  if (await rollouts.canReach(target)) return null;
  let [sound, lost] = [-1, target];
  while (lost - sound > 1) {
    const middle = Math.floor((sound + lost) / 2);
    if (await rollouts.canReach(middle)) sound = middle;
    else lost = middle;
  }
  return lost;
}
