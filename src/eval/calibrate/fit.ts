import { mean } from "../../core/numbers.js";
import { sizesUpTo } from "../pool/accuracy.js";
import { assured, choose, type Goal, meets } from "./goal.js";
import { tokensOf } from "./samples.js";
import type { Run, Settings, Trials } from "./trials.js";

const TRUSTS = [0.375, 0.75, 1];
/** Certainties differ by a few percent, so it takes a high power for them to tell. */
const CERTAINTY_WEIGHTS = [4, 16];
const LEADS = { votes: [2, 3, 4, 6], weights: [0.7, 1.2, 2, 3] };
const DROPPED_SHARES = [0.1, 0.3, 0.6];
/** `auto` seldom spends its ceiling, so only the highest few are worth trying. */
const CEILINGS = 3;
const ROUNDING = 1e-9;

export type Weights = Pick<Settings, "trust" | "select" | "certainty_weight" | "certainty_window">;

/** Every sample has one vote, unless a check refutes it. */
const PLAIN: Weights = { trust: 0, certainty_weight: 0 };

export interface Fit {
  readonly weights: Weights;
  readonly run: Run;
  /** The weighted vote at every size. */
  readonly votes: readonly Run[];
  /** Whether it meets the goal on the problems that it was fitted to. */
  readonly meets: boolean;
}

/** The settings that serve the goal best, with at most `k` samples: first the vote's weights, then when to stop. */
export async function fit(trials: Trials, k: number, goal: Goal): Promise<Fit> {
  const vote = await trials.run({ strategy: "majority", k });
  const window = windowOf(trials);
  const weights = await fitWeights(trials, k, window);
  const sizes = sizesUpTo(k);
  const rules = isPlain(weights) ? (["votes"] as const) : (["votes", "weights"] as const);
  const stops = rules.flatMap((settle_on) => LEADS[settle_on].map((lead) => ({ settle_on, lead })));
  const votes = await trials.runEach(sizes.map((k) => ({ strategy: "best_of_k", k, ...weights })));
  const runs = await trials.runEach([
    ...sizes.map((k): Settings => ({ strategy: "majority", k })),
    ...votes.slice(1).map(({ settings }) => settings),
    ...sizes
      .slice(-CEILINGS)
      .flatMap((k) =>
        stops
          .filter(({ lead }) => lead < k)
          .map((stop): Settings => ({ strategy: "auto", k, ...stop, ...weights, drop_weak: 0 })),
      ),
  ]);
  const { settings } = choose(runs, goal, vote);
  if (window && settings.strategy === "auto") {
    const dropping = DROPPED_SHARES.map((drop_weak) => ({
      ...settings,
      drop_weak,
      certainty_window: window,
    }));
    runs.push(...(await trials.runEach(dropping)));
  }
  const run = choose(runs, goal, vote);
  return { weights, run, votes, meets: meets(run, goal, vote) };
}

/** Weights tell most in small votes, and half of a pool can be drawn in the most ways. */
export function weighingSize(k: number): number {
  return sizesUpTo(k).findLast((size) => size <= Math.min(8, k / 2) && size > 1) ?? 2;
}

export function isPlain({ trust, certainty_weight }: Weights): boolean {
  return trust === 0 && certainty_weight === 0;
}

/** The PRM's part and then the solver's. Each is taken only where it gains by more than its noise. */
async function fitWeights(trials: Trials, k: number, window: number | undefined): Promise<Weights> {
  // In a small vote any weight breaks a tie, and only a large one shows how far a majority may be overruled.
  const weighted = async (weights: Weights): Promise<number[]> => {
    const runs = await trials.runEach(
      [weighingSize(k), k].map((k) => ({ strategy: "best_of_k", k, ...weights })),
    );
    return trials.pool.map((_, at) => mean(runs.map(({ outcomes }) => outcomes[at]?.right ?? 0)));
  };
  const improve = async (start: Weights, changes: readonly Weights[]): Promise<Weights> => {
    const baseline = await weighted(start);
    let best = { weights: start, accuracy: mean(baseline) };
    for (const change of changes) {
      const weights = { ...start, ...change };
      const accuracy = assured(await weighted(weights), baseline);
      if (accuracy > best.accuracy + ROUNDING) best = { weights, accuracy };
    }
    return best.weights;
  };
  // A weak solver repeats its mistakes, so that even a sum of scores can lose to the best one.
  const trusting = await improve(PLAIN, [
    ...TRUSTS.map((trust) => ({ trust })),
    { trust: 1, select: "best" },
  ]);
  if (!window) return trusting;
  return improve(
    trusting,
    CERTAINTY_WEIGHTS.flatMap((certainty_weight) => [
      { certainty_weight },
      { certainty_weight, certainty_window: window },
    ]),
  );
}

/** About a quarter of a sample, so that a weak one shows early. Undefined where the solver gave no log probabilities. */
function windowOf({ pool }: Trials): number | undefined {
  const samples = pool.flatMap(({ samples }) => samples).filter(({ certainties }) => certainties?.length);
  return samples.length > 0
    ? Math.max(8, 2 ** Math.round(Math.log2(mean(samples.map(tokensOf)) / 4)))
    : undefined;
}
