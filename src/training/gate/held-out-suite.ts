import { countProblems } from "../../data/problem-key.js";
import { average } from "../../eval/statistic.js";
import { calibration } from "../../eval/steps/calibration.js";
import { meanF1, namesFirstError } from "../../eval/steps/first-error.js";
import { rawAuroc } from "../../eval/steps/ranking.js";
import { firstWrong, splitOf, splitsOf } from "../../eval/steps/scored.js";
import { type Suite, scoreBoth } from "./comparison.js";
import { compare, type Metric, mustNot, RISES } from "./rules.js";

const FEWEST_IN_A_SPLIT = 10;

export const stepAuroc: Metric = ({ rows }) => rawAuroc(rows);
const firstErrorF1: Metric = ({ rows, threshold }) => meanF1(rows, threshold);
const brier: Metric = ({ rows }) => calibration(rows).brier;
const falseAlarms: Metric = ({ rows, threshold }) =>
  average(rows.map((row) => (firstWrong(row) < 0 ? !namesFirstError(row, threshold) : null)));

/** Better at ranking steps, and no worse at anything else. */
export const heldOutSuite: Suite = async (comparison, signal) => {
  const { solutions } = comparison.heldOut;
  const paired = await scoreBoth(comparison, solutions, signal);
  const overall = [
    compare("step_auroc", stepAuroc, RISES, paired),
    compare("first_error_f1", firstErrorF1, mustNot("fall", 0.01, 0.05), paired),
    compare("false_alarms", falseAlarms, mustNot("rise", 0.02, 0.1), paired),
    compare("brier", brier, mustNot("rise", 0.005, 0.02), paired),
  ];

  // Splits are small and many, so only a loss beyond noise counts in one.
  const splits = splitsOf(solutions);
  const bySplit = splits
    .filter((split) => countProblems(solutions.filter((row) => splitOf(row) === split)) >= FEWEST_IN_A_SPLIT)
    .flatMap((split) => [
      compare("step_auroc", stepAuroc, mustNot("fall", 0.02), paired, split),
      compare("first_error_f1", firstErrorF1, mustNot("fall", 0.02), paired, split),
    ]);
  return splits.length > 1 ? [...overall, ...bySplit] : overall;
};
