import { mean } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import { bootstrap, type Estimate, type Estimator } from "../bootstrap.js";
import { sizesUpTo } from "../pool/accuracy.js";
import { average, difference, type Statistic } from "../statistic.js";
import { type ConfidenceErrors, confidenceErrors, fitConfidence } from "./confidence.js";
import { fit, isPlain, type Weights, weighingSize } from "./fit.js";
import { type Goal, isDefault, TOLERANCE } from "./goal.js";
import { type Sampled, tokensOf } from "./samples.js";
import { columnOf, type Outcome, type Run, type Settings, type TrialOptions, Trials } from "./trials.js";

/** With fewer, whatever was fitted would be noise. */
export const LEAST_PROBLEMS = 20;

/** A way to search, on the problems that were held out. */
export interface Point {
  readonly settings: Settings;
  readonly accuracy: Estimate;
  /** Over the vote of all samples, paired. */
  readonly over_vote: Estimate;
  readonly tokens: Estimate;
  readonly wait: Estimate;
}

/**
 * `reached` and `missed` are what the held-out problems show, and `unsure` is where they cannot tell. `unreachable`
 * is a miss where no setting met the goal in fitting either. With `too_few`, nothing is fitted.
 */
export type Verdict = "reached" | "unsure" | "missed" | "unreachable" | "too_few";

export interface Calibration {
  readonly goal: Goal;
  readonly verdict: Verdict;
  readonly k: number;
  readonly problems: { readonly fitted: number; readonly reported: number };
  readonly wait_unit: "seconds" | "samples";
  readonly curves: Record<"vote" | "weighted" | "auto", Point[]>;
  readonly chosen: Point;
  /** Unless the problems are too few. */
  readonly fitted?: {
    readonly plain_vote: boolean;
    /** What the weights gain over a vote of as many samples, paired. */
    readonly weights: { readonly k: number; readonly gain: Estimate };
    readonly confidence: Record<"shipped" | "fitted", ConfidenceErrors>;
  };
}

export interface CalibrationOptions extends Omit<TrialOptions, "tokensPerWait"> {
  /** The most samples in a search. */
  readonly k: number;
  readonly goal: Goal;
}

/** Fits on half of the problems, and reports on the other half. */
export async function calibrate(
  pool: readonly Sampled[],
  { k, goal, ...options }: CalibrationOptions,
  signal: AbortSignal,
): Promise<Calibration> {
  const samples = pool.flatMap(({ samples }) => samples);
  const tokensPerWait = isTimed(pool) ? undefined : mean(samples.map(tokensOf)) || 1;
  const shuffled = new Random(options.seed).shuffled(pool);
  const cut = pool.length < LEAST_PROBLEMS ? 0 : Math.floor(pool.length / 2);
  const trialsOf = (part: Sampled[]): Trials => new Trials(part, { ...options, tokensPerWait }, signal);
  const found = cut > 0 ? await fit(trialsOf(shuffled.slice(0, cut)), k, goal) : undefined;

  const held = trialsOf(shuffled.slice(cut));
  const estimate = bootstrap(
    held.pool.map(({ problem }) => problem),
    options.seed,
  );
  const vote = await held.run({ strategy: "majority", k });
  const curve = async (
    sizes: number[],
    strategy: Settings["strategy"],
    weights?: Weights,
  ): Promise<Point[]> => {
    const runs = await held.runEach(sizes.map((k) => ({ strategy, k, ...weights })));
    return runs.map((run) => pointOf(run, vote, estimate));
  };
  const sizes = sizesUpTo(k);
  const common = {
    goal,
    k,
    problems: { fitted: cut, reported: held.pool.length },
    wait_unit: tokensPerWait ? "samples" : "seconds",
    curves: {
      vote: await curve(sizes, "majority"),
      weighted: await curve(sizes.slice(1), "best_of_k", found?.weights),
      auto: await curve(
        sizes.filter((size) => size > 2 || size === k),
        "auto",
      ),
    },
  } as const;
  if (!found) return { ...common, verdict: "too_few", chosen: common.curves.auto.at(-1) as Point };

  const { settings } = found.run;
  const shipped = await held.run(settings);
  // A request may ask for another k, and its confidence must hold too.
  const confidence_model = fitConfidence([found.run, ...found.votes]);
  const run = await held.run({ ...settings, confidence_model });
  const chosen = pointOf(run, vote, estimate);
  const size = weighingSize(k);
  const plain = await held.run({ strategy: "majority", k: size });
  const weighted = await held.run({ strategy: "best_of_k", k: size, ...found.weights });
  return {
    ...common,
    chosen,
    verdict: verdictOf(chosen, goal, found.meets, held.pool.length),
    fitted: {
      plain_vote: isPlain(found.weights),
      weights: { k: size, gain: pointOf(weighted, plain, estimate).over_vote },
      confidence: { shipped: confidenceErrors(shipped.answered), fitted: confidenceErrors(run.answered) },
    },
  };
}

export function isTimed(pool: readonly Sampled[]): boolean {
  return pool.every(({ samples }) => samples.every(({ seconds }) => seconds !== undefined));
}

function pointOf(run: Run, vote: Run, estimate: Estimator): Point {
  const of = (each: Run, key: keyof Outcome): Statistic => average(columnOf(each, key));
  return {
    settings: run.settings,
    accuracy: estimate(of(run, "right")),
    over_vote: estimate(difference(of(run, "right"), of(vote, "right"))),
    tokens: estimate(of(run, "tokens")),
    wait: estimate(of(run, "wait")),
  };
}

function verdictOf(point: Point, goal: Goal, metInFitting: boolean, problems: number): Verdict {
  const above = ({ value, low, high }: Estimate, bar: number): Estimate => ({
    value: value - bar,
    // Problems that all come out alike give an interval of no width. By the rule of three, 3 / n of others may differ.
    low: Math.min(low, value - 3 / problems) - bar,
    high: Math.max(high, value + 3 / problems) - bar,
  });
  const under = ({ value, low, high }: Estimate, limit = Infinity): Estimate => ({
    value: limit - value,
    low: limit - high,
    high: limit - low,
  });
  const margins = [
    isDefault(goal) ? above(point.over_vote, -TOLERANCE) : above(point.accuracy, goal.accuracy ?? -Infinity),
    under(point.tokens, goal.tokens),
    under(point.wait, goal.seconds),
  ];
  if (margins.some(({ high }) => high < 0)) return metInFitting ? "missed" : "unreachable";
  return margins.every(({ low }) => low >= 0) ? "reached" : "unsure";
}
