import { logit } from "../../core/numbers.js";
import { aurocWithin } from "../../eval/auroc.js";
import type { Estimate, Estimator } from "../../eval/bootstrap.js";
import { average, difference, type Statistic } from "../../eval/statistic.js";
import type { EditName } from "../edits/table.js";
import type { Scored, ScoredCase } from "./cases.js";

/** A rise of more than this is a lift. */
export const LIFT = 0.1;
/** The same rise from a score of one half. Near 1 a score has no room to rise by 0.1, and its logit has. */
export const LOGIT_LIFT = logit(0.5 + LIFT);
const LOGIT_MARGIN = 1e-6;

export interface Pair {
  readonly sound: boolean | null;
  readonly before: Scored;
  readonly after: Scored;
}
/** One for each solution, and null where the edit did not apply or was not read. */
type Pairs = readonly (Pair | null)[];

export interface Sensitivity {
  readonly auroc: Estimate;
  readonly pearson: Estimate;
}

interface EditFigures {
  readonly name: EditName;
  /** How many solutions the edit changed, and their share of those that it was tried on. */
  readonly edited: number;
  readonly applies: number;
  readonly meanChange: Estimate;
}

export interface HarmlessFigures extends EditFigures {
  /** How many of the edited solutions are wrong. The next four are of those. */
  readonly wrong: number;
  readonly wrongChange: Estimate;
  readonly wrongLogitChange: Estimate;
  readonly lifted: Estimate;
  readonly liftedInLogits: Estimate;
  /** Of the sound solutions that passed, the share that now fail. */
  readonly falseAlarms: Estimate;
  /** All three are on the edited solutions only. `lost` is before less after. */
  readonly sensitivity: Record<"before" | "after" | "lost", Sensitivity>;
}

export interface LoweringFigures extends EditFigures {
  /** How many of the edited solutions are sound and passed before. */
  readonly passed: number;
  readonly stillPass: Estimate;
}

export function pairsOf(cases: readonly ScoredCase[], name: EditName): Pairs {
  return cases.map(({ sound, before, after: all }) => {
    const after = all.get(name);
    return before && after ? { sound, before, after } : null;
  });
}

export const change = ({ before, after }: Pair): number => after.score - before.score;
const logitChange = ({ before, after }: Pair): number =>
  logit(after.score, LOGIT_MARGIN) - logit(before.score, LOGIT_MARGIN);
export const isWrong = ({ sound }: Pair): boolean => sound === false;
export const passedSoundly = ({ sound, before }: Pair): boolean => sound === true && before.passes;
export const isLifted = (pair: Pair): boolean => change(pair) > LIFT;

export function harmlessFigures(
  cases: readonly ScoredCase[],
  name: EditName,
  estimate: Estimator,
): HarmlessFigures {
  const pairs = pairsOf(cases, name);
  const at = (time: "before" | "after"): Record<keyof Sensitivity, Statistic> =>
    sensitivityOf(pairs.map((pair) => ({ sound: pair?.sound ?? null, score: pair?.[time].score })));
  const [before, after] = [at("before"), at("after")];
  const both = (statistic: (figure: keyof Sensitivity) => Statistic): Sensitivity => ({
    auroc: estimate(statistic("auroc")),
    pearson: estimate(statistic("pearson")),
  });
  return {
    ...editFigures(name, pairs, cases.length, estimate),
    wrong: pairs.filter((pair) => pair && isWrong(pair)).length,
    wrongChange: estimate(among(pairs, isWrong, change)),
    wrongLogitChange: estimate(among(pairs, isWrong, logitChange)),
    lifted: estimate(among(pairs, isWrong, isLifted)),
    liftedInLogits: estimate(among(pairs, isWrong, (pair) => logitChange(pair) > LOGIT_LIFT)),
    falseAlarms: estimate(among(pairs, passedSoundly, (pair) => !pair.after.passes)),
    sensitivity: {
      before: both((figure) => before[figure]),
      after: both((figure) => after[figure]),
      lost: both((figure) => difference(before[figure], after[figure])),
    },
  };
}

export function loweringFigures(
  cases: readonly ScoredCase[],
  name: EditName,
  estimate: Estimator,
): LoweringFigures {
  const pairs = pairsOf(cases, name);
  return {
    ...editFigures(name, pairs, cases.filter(({ sound }) => sound).length, estimate),
    passed: pairs.filter((pair) => pair && passedSoundly(pair)).length,
    stillPass: estimate(among(pairs, passedSoundly, (pair) => pair.after.passes)),
  };
}

/** How well scores tell sound solutions from wrong ones. */
export function sensitivityOf(
  rows: readonly { sound: boolean | null; score: number | undefined }[],
): Record<keyof Sensitivity, Statistic> {
  const known = rows.flatMap(({ sound, score }, row) =>
    sound === null || score === undefined ? [] : [{ score, positive: sound, row }],
  );
  const meanOf = (value: (score: number, sound: number) => number): Statistic =>
    average(
      rows.map(({ sound, score }) => (sound === null || score === undefined ? null : value(score, +sound))),
    );
  const [x, xx, y, xy] = [
    meanOf((r) => r),
    meanOf((r) => r * r),
    meanOf((_, s) => s),
    meanOf((r, s) => r * s),
  ];
  const pearson: Statistic = (times) => {
    const [meanX, meanY] = [x(times), y(times)];
    const [varianceX, varianceY] = [xx(times) - meanX ** 2, meanY * (1 - meanY)];
    if (!(varianceY > 0)) return Number.NaN;
    // Scores that never vary say nothing of correctness.
    return varianceX < 1e-14 ? 0 : (xy(times) - meanX * meanY) / Math.sqrt(varianceX * varianceY);
  };
  return { auroc: aurocWithin([known]), pearson };
}

function among(
  pairs: Pairs,
  counts: (pair: Pair) => boolean,
  value: (pair: Pair) => number | boolean,
): Statistic {
  return average(pairs.map((pair) => (pair && counts(pair) ? value(pair) : null)));
}

function editFigures(name: EditName, pairs: Pairs, tried: number, estimate: Estimator): EditFigures {
  const edited = pairs.filter(Boolean).length;
  return {
    name,
    edited,
    applies: edited / tried,
    meanChange: estimate(among(pairs, () => true, change)),
  };
}
