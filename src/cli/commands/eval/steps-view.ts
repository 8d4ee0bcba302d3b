import { counted, decimal, gain, interval, percent } from "../../../eval/format.js";
import { METRIC_TITLES, scorersOf } from "../../../eval/steps/charts.js";
import type { ScorerFigures, StepsReport } from "../../../eval/steps/report.js";
import { paragraphs, table } from "../../table.js";
import { printable } from "../../terminal.js";

type Report = StepsReport & { readonly prm: string };

const WORDS = {
  f1: { total: "mean", found: "Flawed: step named", passed: "Sound: passed" },
  prmscore: { total: "all steps", found: "Wrong steps found", passed: "Right steps passed" },
};
const FITS = { folds: "across five folds of these problems", other_data: "on --floor-data" };
export function renderSteps(report: Report): string {
  const { verifier, gains, checks, right_answers: right } = report;
  const words = WORDS[report.metric];
  const metric = METRIC_TITLES[report.metric];
  const scorers = scorersOf(report);
  const row = (name: string, cell: (figures: ScorerFigures) => string): string[] => [
    name,
    ...scorers.map(([, figures]) => cell(figures)),
  ];
  const names = scorers.map(([name]) => name);
  return paragraphs(
    `${printable(report.prm)} on ${counted(report.solutions, "solution")} of ${counted(report.problems, "problem")}. Brackets hold 95% intervals.`,
    report.abstained > 0 &&
      `The PRM abstains on ${counted(report.abstained, "solution")}. "Model alone" shows what its scores would do there.`,
    report.unscored > 0 &&
      `Not scored, being past the PRM's context or empty: ${counted(report.unscored, "solution")}.\nEach counts as a miss, and has no part in AUROC or calibration.`,
    table([
      [metric, ...names],
      ...verifier.splits.map(({ split }, at) =>
        row(split, ({ splits }) => (splits[at] ? interval(splits[at].headline) : "")),
      ),
      row(words.total, ({ headline }) => interval(headline)),
      row("  at threshold", ({ threshold }) => decimal(threshold)),
      row(`${words.total}, tuned here`, ({ tuned }) => interval(tuned.headline)),
      row("  at threshold", ({ tuned }) => decimal(tuned.threshold)),
    ]),
    table([
      ["Labelled steps", ...names],
      row("AUROC, raw", ({ auroc }) => interval(auroc.raw, decimal)),
      row("AUROC, matched", ({ auroc }) => interval(auroc.matched, decimal)),
      row("  pairs pooled", ({ auroc }) => interval(auroc.matched_pooled, decimal)),
      row("ECE", ({ calibration }) => interval(calibration.ece, decimal)),
      row("Brier", ({ calibration }) => interval(calibration.brier, decimal)),
    ]),
    table([
      ["Paired gain", "Difference"],
      [`${metric}, from the checks`, gain(gains.from_checks)],
      [`${metric}, over the floor`, gain(gains.over_floor)],
      ["Model's matched AUROC, over the floor", gain(gains.matched_over_floor, decimal)],
    ]),
    table([
      ["With checks", words.found, words.passed],
      ...verifier.splits.map((each) => [
        each.split,
        interval(each.errors_found),
        interval(each.sound_passed),
      ]),
    ]),
    table([
      ["Checks alone", "Flawed", "First error refuted", "Sound", "Any refutation"],
      ...checks.splits.map((each) => [
        each.split,
        each.flawed,
        interval(each.errors_refuted),
        each.sound,
        interval(each.false_alarms),
      ]),
      ["overall", "", interval(checks.errors_refuted), "", interval(checks.false_alarms)],
    ]),
    table([
      ["Score", "Steps", "Mean score", "Correct"],
      ...verifier.calibration.reliability.map((bin) => [
        `${bin.from.toFixed(1)} to ${bin.to.toFixed(1)}`,
        bin.steps,
        decimal(bin.mean_score),
        decimal(bin.correct),
      ]),
    ]),
    right.flawed.value > 0 &&
      `${percent(right.flawed.value)}% of right answers came by a wrong step, and the verifier names it in ${percent(right.errors_found.value)}% of those.`,
    `The floor knows only a step's length and position. It is a logistic model fitted\n${FITS[report.floor.fitted_on]}, with its threshold tuned here.`,
  );
}
