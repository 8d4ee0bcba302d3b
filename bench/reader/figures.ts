import { aurocWithin } from "../../src/eval/auroc.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { gain, interval } from "../../src/eval/format.js";
import { average, difference, type Statistic } from "../../src/eval/statistic.js";
import { meanF1 } from "../../src/eval/steps/first-error.js";
import { matchedAuroc, rawAuroc } from "../../src/eval/steps/ranking.js";
import { asOneStep, type Judged, problemOf } from "../../src/eval/steps/scored.js";
import { chosen, type Vote } from "./votes.js";

export type Figures = Record<string, string>;

export const EASIER = ["gsm8k", "math"];

export function processBenchFigures(rows: readonly Judged[], threshold: number): Figures {
  const easier = (all: readonly Judged[]): Judged[] => all.filter(({ split = "" }) => EASIER.includes(split));
  const [onEasier, onAll] = [bootstrap(easier(rows).map(problemOf), 0), bootstrap(rows.map(problemOf), 0)];
  return {
    "F1, GSM8K and MATH": interval(onEasier(meanF1(easier(rows), threshold))),
    "matched AUROC": interval(onEasier(matchedAuroc(easier(rows))), twoPlaces),
    "F1, all four": interval(onAll(meanF1(rows, threshold))),
  };
}

/** Each pair is the right twin, and then the wrong one. */
export function twinFigures(pairs: readonly Judged[][], threshold: number): Figures {
  const lowest = pairs.map((pair) => pair.map(lowestOf));
  const share = (holds: (right: number, wrong: number) => boolean): string =>
    interval(perProblem(pairs)(average(lowest.map(([right = 0, wrong = 0]) => holds(right, wrong)))));
  return {
    "twins ordered": share((right, wrong) => right > wrong),
    "wrong flagged": share((_, wrong) => wrong < threshold),
    "right flagged": share((right) => right < threshold),
  };
}

/** The chance that a right step outscores a wrong one. A solution with only an outcome counts as one step. */
export function fieldAuroc(rows: readonly Judged[]): string {
  return interval(bootstrap(rows.map(problemOf), 0)(rawAuroc(rows.map(asOneStep))), twoPlaces);
}

/** The chance that a right sample outscores a wrong one of the same problem. */
export function withinProblems(rows: readonly Judged[]): Statistic {
  const scored = rows.map((each, row) => ({
    row,
    score: lowestOf(each),
    positive: each.answerCorrect === true,
  }));
  const problems = rows.map(problemOf);
  return aurocWithin(
    [...new Set(problems)].map((problem) => scored.filter(({ row }) => problems[row] === problem)),
  );
}

/** The same, among the close votes. */
export function poolAuroc(votes: readonly Vote[]): string {
  const rows = votes.filter(({ isClose }) => isClose).flatMap(({ samples }) => samples);
  return interval(bootstrap(rows.map(problemOf), 0)(withinProblems(rows)), twoPlaces);
}

/** The default choice less the vote, over close votes and the others. */
export function poolGain(votes: readonly Vote[]): string {
  const over = (figure: (vote: Vote) => number): Statistic => average(votes.map(figure));
  return gain(
    perProblem(votes)(
      difference(
        over(({ samples }) => chosen(samples)),
        over(({ voted }) => voted),
      ),
    ),
  );
}

export function lowestOf({ scores }: Judged): number {
  return Math.min(...(scores ?? []));
}

function twoPlaces(value: number): string {
  return value.toFixed(2);
}

function perProblem(groups: readonly unknown[]): ReturnType<typeof bootstrap> {
  return bootstrap(
    groups.map((_, at) => String(at)),
    0,
  );
}
