import { mean } from "../../core/numbers.js";
import type { Random } from "../../core/random.js";
import { SelectionRule } from "../../core/solve-schema.js";
import type { Aggregate } from "../../core/verify-schema.js";
import { aggregate } from "../../prm/aggregate.js";
import { select } from "../../search/select.js";
import { oneSampleAccuracy, voteAccuracy } from "../vote.js";
import type { ScoredCandidate } from "./score.js";

export const METHODS = [
  "one_sample",
  "vote",
  ...SelectionRule.options,
  "weighted_without_cap",
  "any_right",
] as const;
export type Method = (typeof METHODS)[number];

type Draw = readonly ScoredCandidate[];

/** 1, 2, 4 and so on, and the whole pool. */
export function sizesUpTo(largest: number): number[] {
  return [...Array.from({ length: Math.ceil(Math.log2(largest)) }, (_, power) => 2 ** power), largest];
}

/** Each shuffle is cut into as many draws of `k` as it holds. A pool under `k` gives all that it has. */
export function drawsOf(candidates: Draw, k: number, shuffles: number, random: Random): Draw[] {
  // One candidate has only one order.
  return Array.from({ length: k === 1 ? 1 : shuffles }, () => random.shuffled(candidates)).flatMap((order) =>
    Array.from({ length: Math.floor(order.length / k) || 1 }, (_, at) => order.slice(at * k, (at + 1) * k)),
  );
}

/** How often a method is right on one problem, over its draws. */
export function accuracy(method: Method, pool: Draw, draws: readonly Draw[], rule: Aggregate): number {
  if (method === "one_sample") return oneSampleAccuracy(pool);
  return mean(
    draws.map((draw) => {
      if (method === "vote") return voteAccuracy(draw);
      if (method === "any_right") return Number(draw.some(({ correct }) => correct));
      const checked = method !== "weighted_without_cap";
      const ballots = draw.map(({ group, marked, scores, modelScores, trust, offTopic, firstRefuted }) => {
        const steps = checked ? scores : modelScores;
        // The group's number stands in for the answer, which would cost far more to compare again.
        return {
          answer: group === null ? null : String(group),
          answer_marked: marked,
          score: steps && aggregate(rule, steps),
          trust,
          off_topic: offTopic,
          first_refuted: checked ? firstRefuted : null,
        };
      });
      const winner = select(ballots, checked ? method : "weighted");
      return Number(winner !== null && draw[winner.index]?.correct);
    }),
  );
}
