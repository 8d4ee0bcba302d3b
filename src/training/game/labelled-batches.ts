import type { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import type { Discriminator, TrainingExample } from "./discriminator.js";
import type { Example } from "./example.js";

/** The draws on which a set's share of errors is measured. */
const PRIOR_DRAWS = 8;
const REMEMBERED = 4_000;

/** Draws the labelled steps of `count` solutions at each call. */
export async function labelledBatches(
  set: readonly LabelledSolution[],
  { count, generated }: { count: number; generated: boolean },
  prm: Discriminator,
  random: Random,
  signal: AbortSignal,
): Promise<() => TrainingExample[]> {
  const inspected = new Map<LabelledSolution, Example[]>();
  const draw = (): Example[] =>
    Array.from({ length: Math.min(count, set.length) }, () => {
      const solution = random.pick(set);
      const examples = inspected.get(solution) ?? prm.examplesOf(solution);
      if (inspected.size < REMEMBERED) inspected.set(solution, examples);
      return examples;
    }).flat();
  const offset = await prm.offsetFor(Array.from({ length: PRIOR_DRAWS }, draw).flat(), signal);
  return () => draw().map((example) => ({ ...example, offset, generated }));
}
