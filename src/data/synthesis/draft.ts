import type { Random } from "../../core/random.js";

/** A solution before it has a style: short lines, with formulas between dollar signs and money as `\$`. */
export interface Draft {
  readonly problem: string;
  readonly lines: readonly string[];
  /** The first wrong line. At `lines.length`, only the stated answer is wrong. */
  readonly wrongAt: number | null;
  readonly answer: string | null;
}

/** One problem, and ways to write solutions to it. */
export interface Source {
  /** `rated` errors were made by a model and found by people. The others' are made here, by rule. */
  readonly kind: "rated" | "word" | "prose";
  readonly problem: string;
  /** Where `problem` is an edit of another. */
  readonly originalProblem?: string;
  sound(random: Random): Draft;
  /** Null where this try found nothing to get wrong. */
  flawed(random: Random): Draft | null;
}
