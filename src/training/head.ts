import { setImmediate as nextTurn } from "node:timers/promises";
import { fitLogistic, type LogisticExample } from "../core/logistic.js";
import { logit } from "../core/numbers.js";
import type { LabelledSolution } from "../data/labelled.js";
import { type EvidenceHead, roundedWeight, withEvidence } from "../prm/evidence-head.js";
import { EVIDENCE_NAMES } from "../prm/features/names.js";
import type { RecipeSettings } from "../prm/recipe.js";
import { type Inspected, inspected, shownTo } from "./shown.js";

/** Rare evidence would otherwise take weights that only the habits of generated errors support. */
const EVIDENCE_PENALTY = 10;

export interface NetworkScored extends Inspected {
  readonly networkScores: readonly number[];
}

export async function inspectAll(
  prm: RecipeSettings,
  solutions: readonly LabelledSolution[],
  signal: AbortSignal,
): Promise<Inspected[]> {
  const all: Inspected[] = [];
  for (const solution of solutions) {
    await nextTurn(undefined, { signal });
    all.push(inspected(shownTo(prm, solution)));
  }
  return all.filter(({ steps }) => steps.length > 0);
}

/** A head that weighs the evidence, and gives the network no say. */
export function weighEvidence(solutions: readonly Inspected[]): EvidenceHead {
  const examples = examplesOf(solutions, ({ evidence }, step) =>
    EVIDENCE_NAMES.map((name) => evidence[step]?.[name] ?? 0),
  );
  const { weights, bias } = fitLogistic(examples, EVIDENCE_PENALTY);
  return {
    bias,
    network: 0,
    weights: Object.fromEntries(EVIDENCE_NAMES.map((name, at) => [name, weights[at]])),
  };
}

/**
 * Decides how far to trust the network beside the evidence, which also calibrates the result. Neither may have
 * seen these problems, or it would seem to deserve more trust than it does.
 */
export function joinNetwork(head: EvidenceHead, heldOut: readonly NetworkScored[]): EvidenceHead {
  const examples = examplesOf(heldOut, ({ evidence, networkScores }, step) => [
    logit(networkScores[step] ?? 0.5),
    logit(withEvidence(head, 0.5, evidence[step] ?? {})),
  ]);
  const { weights, bias } = fitLogistic(examples, 1);
  const [network = 0, trust = 0] = weights;
  return {
    bias: roundedWeight(bias + trust * head.bias),
    network: roundedWeight(network),
    weights: Object.fromEntries(
      Object.entries(head.weights).map(([name, weight]) => [name, roundedWeight(trust * weight)]),
    ),
  };
}

function examplesOf<Solution extends LabelledSolution>(
  solutions: readonly Solution[],
  featuresOf: (solution: Solution, step: number) => number[],
): LogisticExample[] {
  return solutions.flatMap((solution) =>
    solution.labels.flatMap((label, step) =>
      label === null ? [] : [{ features: featuresOf(solution, step), label }],
    ),
  );
}
