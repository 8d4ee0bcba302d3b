import { mean, sum } from "../../core/numbers.js";
import { problemKey } from "../../data/problem-key.js";
import type { Encoder } from "../../prm/encoder.js";
import type { ScoreRequest } from "../../prm/scorer.js";
import type { Target } from "../../python/token-verbs.js";
import { place, type TokenPlacement } from "./placements.js";
import type { Scored } from "./scores.js";
import type { Word } from "./vocabulary.js";

const TRAINING_SOLUTIONS = 8;
const NEAR_THE_TOP = 0.8;

/**
 * Solutions to learn on, one a problem, and those of the other problems. Short ones are quick to learn on.
 * One that is refuted, or scores high already, has little to gain and comes last.
 */
export function splitByProblem(solutions: readonly Scored[]): { train: Scored[]; unseen: Scored[] } {
  const stuck = ({ refuted, score }: Scored): number => Number(refuted || score > NEAR_THE_TOP);
  const length = ({ solution }: Scored): number => sum(solution.steps.map((step) => step.length));
  const firstOfProblem = new Map<string, Scored>();
  for (const each of solutions.toSorted((a, b) => stuck(a) - stuck(b) || length(a) - length(b)))
    if (!firstOfProblem.has(problemOf(each))) firstOfProblem.set(problemOf(each), each);

  const train = [...firstOfProblem.values()].slice(0, Math.min(TRAINING_SOLUTIONS, firstOfProblem.size >> 1));
  const seen = new Set(train.map(problemOf));
  return { train, unseen: solutions.filter((each) => !seen.has(problemOf(each))) };
}

export function problemOf({ solution }: Scored): string {
  return problemKey(solution.problem);
}

/** The tokens' place is where the ids differ, when first one word stands there and then another. */
export function targetOf(
  solution: ScoreRequest,
  offsets: readonly number[],
  placement: TokenPlacement,
  { encoder, words }: { encoder: Encoder; words: readonly Word[] },
): Target {
  const [segments = [], others = []] = words.slice(0, 2).map(({ text }) => {
    const { problem, steps } = place(solution, text, placement);
    return [encoder.problem(problem), ...encoder.steps(steps)];
  });
  const [ids, otherIds] = [segments.flat(), others.flat()];
  const slot = ids.findIndex((id, at) => id !== otherIds[at]);

  const stepOffsets = placement === "own_step" ? [mean(offsets), ...offsets] : offsets;
  const steps = stepOffsets
    .map((offset, step) => ({ offset, end: segments.slice(0, step + 2).flat().length - 1 }))
    .filter(({ end }) => end > slot);
  return {
    before: ids.slice(0, slot),
    after: ids.slice(slot + 1),
    read_at: steps.map(({ end }) => end - slot - 1),
    offsets: steps.map(({ offset }) => offset),
  };
}
