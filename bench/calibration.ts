import { decimal } from "../src/eval/format.js";
import { measure } from "../src/eval/statistic.js";
import { calibration } from "../src/eval/steps/calibration.js";

/** The expected calibration error and the Brier score, as a table's cells. */
export function calibrationOf(answers: readonly { correct: boolean; confidence?: number }[]): string[] {
  const { ece, brier } = calibration(
    answers.map(({ correct, confidence }) => ({
      problem: "",
      steps: [""],
      labels: [correct],
      scores: confidence === undefined ? null : [confidence],
    })),
  );
  return [ece, brier].map((statistic) => decimal(measure(statistic)));
}
