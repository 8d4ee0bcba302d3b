import { type JudgeOptions, labelByJudge } from "./by-judge.js";
import { Dropped, type Meter, type StepwiseRow } from "./outcome.js";
import { type RolloutOptions, Rollouts } from "./rollouts.js";
import type { Solution } from "./solutions.js";

/** The judge's labels, if rollouts give the same ones. The judge goes first, so rollouts only have to check them. */
export async function labelByConsensus(
  solution: Solution,
  options: { readonly judging: JudgeOptions; readonly rolling: RolloutOptions },
  meter: Meter,
): Promise<StepwiseRow> {
  const judged = await labelByJudge(solution, options.judging, meter);
  const rollouts = new Rollouts(solution, options.rolling, meter);
  // From the end, where the two are likeliest to differ and completions are shortest.
  for (const [step, label] of [...judged.labels.entries()].reverse()) {
    if ((await rollouts.canReach(step)) !== label) throw new Dropped("disagreed");
  }
  return { ...judged, source: "consensus" };
}
