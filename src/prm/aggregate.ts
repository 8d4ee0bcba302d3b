import { mean } from "../core/numbers.js";
import type { Aggregate } from "../core/verify-schema.js";

const RULES: Record<Aggregate, (scores: readonly number[]) => number> = {
  min: (scores) => Math.min(...scores),
  last: (scores) => scores.at(-1) ?? 0,
  product: (scores) => scores.reduce((product, score) => product * score, 1),
  mean,
};

/** A solution's score, from those of its steps. */
export function aggregate(rule: Aggregate, scores: readonly number[]): number {
  return RULES[rule](scores);
}
