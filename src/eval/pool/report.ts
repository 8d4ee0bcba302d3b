import { Random } from "../../core/random.js";
import type { Aggregate } from "../../core/verify-schema.js";
import { bootstrap, type Estimate } from "../bootstrap.js";
import { average, difference, type Statistic } from "../statistic.js";
import { accuracy, drawsOf, METHODS, type Method, sizesUpTo } from "./accuracy.js";
import { lastStepByChance, lowestOnLastStep, rightButDoubted, rightButRefuted } from "./biases.js";
import type { ScoredPool } from "./score.js";

export interface PoolOptions {
  readonly aggregate: Aggregate;
  readonly threshold: number;
  readonly shuffles: number;
  readonly seed: number;
}

export interface AtK {
  readonly k: number;
  readonly accuracy: Record<Method, Estimate>;
  /** Paired differences. */
  readonly over_vote: Record<Method, Estimate>;
}

export interface PoolReport extends PoolOptions {
  readonly problems: number;
  readonly candidates: number;
  /** Candidates that the PRM could not read. They vote as they would in a search, with the lowest score there. */
  readonly unscored: number;
  readonly unanswered: number;
  readonly curve: AtK[];
  readonly biases: {
    readonly right_but_refuted: Estimate;
    readonly right_but_doubted: Estimate;
    readonly lowest_on_last_step: Estimate;
    readonly last_step_by_chance: Estimate;
  };
}

export function poolReport(pools: readonly ScoredPool[], options: PoolOptions): PoolReport {
  const { aggregate, threshold, shuffles, seed } = options;
  const estimate = bootstrap(
    pools.map(({ problem }) => problem),
    seed,
  );
  const random = new Random(seed);
  const largest = pools.reduce((most, { candidates }) => Math.max(most, candidates.length), 1);
  const curve = sizesUpTo(largest).map((k): AtK => {
    const drawn = pools.map(({ candidates }) => ({
      candidates,
      draws: drawsOf(candidates, k, shuffles, random),
    }));
    const right = byMethod(
      (method): Statistic =>
        average(drawn.map(({ candidates, draws }) => accuracy(method, candidates, draws, aggregate))),
    );
    return {
      k,
      accuracy: byMethod((method) => estimate(right[method])),
      over_vote: byMethod((method) => estimate(difference(right[method], right.vote))),
    };
  });
  const all = pools.flatMap(({ candidates }) => candidates);
  return {
    aggregate,
    threshold,
    shuffles,
    seed,
    problems: pools.length,
    candidates: all.length,
    unscored: all.filter(({ scores }) => scores === null).length,
    unanswered: all.filter(({ group }) => group === null).length,
    curve,
    biases: {
      right_but_refuted: estimate(rightButRefuted(pools)),
      right_but_doubted: estimate(rightButDoubted(pools, threshold)),
      lowest_on_last_step: estimate(lowestOnLastStep(pools)),
      last_step_by_chance: estimate(lastStepByChance(pools)),
    },
  };
}

function byMethod<T>(value: (method: Method) => T): Record<Method, T> {
  return Object.fromEntries(METHODS.map((method) => [method, value(method)])) as Record<Method, T>;
}
