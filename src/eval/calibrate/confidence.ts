import { fitLogistic } from "../../core/logistic.js";
import { measure } from "../statistic.js";
import { calibration } from "../steps/calibration.js";
import type { Run, Settings } from "./trials.js";

/** The shipped model counts as this many problems, so that a few do not overturn it. */
const PRIOR_PROBLEMS = 10;
/** Only to keep the weights of features that go together finite. */
const PENALTY = 0.1;

/** From runs on the same problems, with the shipped model. Undefined where no search gave an answer. */
export function fitConfidence(runs: readonly Run[]): Settings["confidence_model"] {
  const [answered, problems] = [runs.flatMap((run) => run.answered), runs[0]?.outcomes.length ?? 0];
  const [first] = answered;
  if (!first) return undefined;
  // The searches of one problem share their samples, and count as one.
  const [own, prior] = [problems / answered.length, PRIOR_PROBLEMS / answered.length];
  const examples = answered.flatMap(({ correct, confidence, ...search }) => {
    const features = Object.values(search.features);
    return [
      { features, label: true, weight: own * Number(correct) + prior * confidence },
      { features, label: false, weight: own * Number(!correct) + prior * (1 - confidence) },
    ];
  });
  const { bias, weights } = fitLogistic(examples, PENALTY);
  const names = ["bias", ...Object.keys(first.features)];
  const named = [bias, ...weights].map((value, at) => [names[at], Number(value.toFixed(3))]);
  return Object.fromEntries(named);
}

export interface ConfidenceErrors {
  /** The expected calibration error. */
  readonly ece: number;
  readonly brier: number;
}

export function confidenceErrors(
  answers: readonly { correct: boolean; confidence: number }[],
): ConfidenceErrors {
  const { ece, brier } = calibration(
    answers.map(({ correct, confidence }) => ({
      problem: "",
      steps: [""],
      labels: [correct],
      scores: [confidence],
    })),
  );
  return { ece: measure(ece), brier: measure(brier) };
}
