import { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { formalTask } from "./task.js";

/** So that a step is not always one inference. */
const MERGE_CHANCE = 0.2;
const TRIES_PER_EXAMPLE = 50;

/**
 * `count` generated solutions, labelled by Z3: logic and word problems by turns, named in `split`. About 70% have an
 * error. A step joins the one before with probability 0.2, and is then correct only if both were.
 */
export async function formalExamples(
  count: number,
  seed: number,
  signal: AbortSignal,
): Promise<LabelledSolution[]> {
  const random = new Random(seed);
  const examples: LabelledSolution[] = [];
  for (let dropped = 0; examples.length < count; ) {
    const split = examples.length % 2 === 0 ? "logic" : "word";
    const task = formalTask(split, random.int(0, 2 ** 32 - 1));
    const steps = task.generatedSteps();
    const labels = await task.label(steps, signal);
    dropped = labels ? 0 : dropped + 1;
    if (labels) examples.push({ problem: task.problem, ...merged(steps, labels, random), split });
    if (dropped === TRIES_PER_EXAMPLE)
      throw new Error(`Z3 labelled none of ${dropped} ${split} solutions in a row.`);
  }
  return examples;
}

export function merged(
  written: readonly string[],
  verdicts: readonly boolean[],
  random: Random,
): { steps: string[]; labels: boolean[] } {
  const [steps, labels]: [string[], boolean[]] = [[], []];
  for (const [at, step] of written.entries()) {
    const joins = at > 0 && random.chance(MERGE_CHANCE);
    steps.push(joins ? `${steps.pop()}\n${step}` : step);
    labels.push((!joins || labels.pop() === true) && verdicts[at] === true);
  }
  return { steps, labels };
}
