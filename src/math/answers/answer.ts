import type { Expression } from "../expression/tree.js";

/** A final answer, read for comparing. */
export type Answer =
  | Quantity
  | Group
  | Relation
  | Time
  /** A text with two readings, the likelier or more exact first: `√5 ≈ 2.236`, or `12,75`. */
  | { kind: "either"; forms: [Answer, Answer] }
  /** Choices as their letters in order, so that `(C), (A)` is `AC`. */
  | { kind: "choices"; letters: string }
  /** Words, and anything else that could not be read as mathematics. */
  | { kind: "words"; key: string };

export interface Quantity {
  kind: "quantity";
  /** Without its unit: the 25 of `25%`. */
  written: Expression;
  unit?: {
    /** `number` is for per cent, degrees and a base, and `scale` for thousands and millions. */
    dimension: string;
    /** In the base unit of the dimension: the 0.25 of `25%`. */
    converted: Expression;
  };
  /** The stems of any other words after the number: what it counts, or which way it goes. */
  label?: string[];
}

export interface Group {
  kind: "group";
  /**
   * `list` has no brackets. `()` is a tuple, a vector, a matrix (of rows) or an open interval, as only the
   * problem can tell these apart. `[]`, `[)` and `(]` are the other intervals. A `ratio` has three terms or more.
   * `or` holds values of different unknowns, of which one is enough.
   */
  shape: string;
  items: Answer[];
  /** Where it holds the solutions of an inequality. */
  variable?: string;
}

export interface Relation {
  kind: "relation";
  operator: "=" | "<" | "≤" | "≠";
  left: Answer;
  right: Answer;
  /** The left side only names the right, as in `x = 3` and `f(n) = 2n`. */
  names: boolean;
}

export interface Time {
  kind: "time";
  /** Since midnight. */
  minutes: number;
  /** It has no a.m. or p.m., so it may be twelve hours later. */
  eitherHalf: boolean;
  /** What else it may stand for: `5:12` a ratio, `4 pm` the number 4. */
  asNumber: Expression | null;
}
