import { Random } from "../../core/random.js";
import { type EditKind, editsOf } from "../../data/injector/edits.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import type { LabelledSolution } from "../../data/labelled.js";
import type { Attempt } from "./generator.js";
import { judgeAttempt } from "./oracle.js";
import { referenceOf, type Worked } from "./references.js";

const FLAWED_COPIES = 2;
const TRIES = 8;

/** Labelled solutions made from worked ones: each as it is, and copies that end at a random error. */
export function probeSolutions(
  worked: readonly Worked[],
  seed: number,
  kinds?: readonly EditKind[],
): LabelledSolution[] {
  const random = new Random(seed);
  return worked.flatMap((each) => {
    const reference = referenceOf(each, random);
    if (reference.steps.length === 0) return [];
    const flawed = wrongAttempts(reference, random, kinds).slice(0, FLAWED_COPIES).map(labelledAttempt);
    return [{ ...reference, labels: reference.steps.map(() => true) }, ...flawed];
  });
}

/** Up to its wrong step. */
function labelledAttempt({ reference, at, steps }: Attempt): LabelledSolution {
  const kept = steps.slice(0, at + 1);
  return { problem: reference.problem, steps: kept, labels: kept.map((_, index) => index < at) };
}

function wrongAttempts(reference: ReferenceSolution, random: Random, kinds?: readonly EditKind[]): Attempt[] {
  return random
    .shuffled(editsOf(reference, kinds))
    .slice(0, TRIES)
    .map(({ at, kind, apply }) => ({ reference, at, kind, steps: apply() ?? reference.steps }))
    .filter((attempt) => judgeAttempt(attempt) === "wrong");
}
