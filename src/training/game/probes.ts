import { Random } from "../../core/random.js";
import type { LabelledSolution } from "../../data/labelled.js";
import { editsOf } from "../../data/synthesis/edits.js";
import type { Attempt, Gold } from "./generator.js";
import { goldOf, type Worked } from "./gold.js";
import { judgeAttempt } from "./oracle.js";

const FLAWED_COPIES = 2;
const TRIES = 8;

/** Labelled solutions made from worked ones: each as it is, and copies that end at a random error. */
export function probeSolutions(worked: readonly Worked[], seed: number): LabelledSolution[] {
  const random = new Random(seed);
  return worked.flatMap((each) => {
    const gold = goldOf(each, random);
    if (gold.steps.length === 0) return [];
    const flawed = wrongAttempts(gold, random).slice(0, FLAWED_COPIES).map(labelledAttempt);
    return [{ ...gold, labels: gold.steps.map(() => true) }, ...flawed];
  });
}

/** Up to its wrong step. */
function labelledAttempt({ gold, at, steps }: Attempt): LabelledSolution {
  const kept = steps.slice(0, at + 1);
  return { problem: gold.problem, steps: kept, labels: kept.map((_, index) => index < at) };
}

function wrongAttempts(gold: Gold, random: Random): Attempt[] {
  return random
    .shuffled(editsOf(gold))
    .slice(0, TRIES)
    .map(({ at, kind, apply }) => ({ gold, at, kind, steps: apply() ?? gold.steps }))
    .filter((attempt) => judgeAttempt(attempt) === "wrong");
}
