import type { Check } from "../core/verify-schema.js";
import type { WorkBudget } from "../math/expression/evaluate.js";
import type { Link } from "./reading/side.js";

/** What the conversation so far shows of how its maths is to be read. It only ever grows more doubtful. */
export interface Notation {
  /** Signs may have meanings of the conversation's own, or false claims may be wanted. Nothing is refuted. */
  isRedefined: boolean;
  hasOtherBase: boolean;
  /** It is in a field with customs of its own, or in a language that is not read. Only a near miss is refuted. */
  isSpecialised: boolean;
  /** The words of the prompt, where all of it is English. */
  english: ReadonlySet<string> | null;
  /** The prompt's numbers. Words that are not understood could make any of them a modulus, a base or a factor. */
  numbers: readonly number[];
  /** The values that the prompt's equations end on, against which a guess may be tried. */
  targets: readonly number[];
  /** `=` may mean congruence to one of these. */
  moduli: readonly bigint[];
  /** The prompt sets an exercise, and does not ask how something works. */
  isExercise: boolean;
  hasMeasures: boolean;
  /** Results may be rounded to tens or hundreds. */
  rounds: boolean;
  /** `i` is the imaginary unit, and not an index. */
  complex: boolean;
  /** `C(5, 2)` is a binomial coefficient. */
  counting: boolean;
  /** False where the task is only to rewrite an expression, so that every `=` is meant as an identity. */
  hasEquations: boolean;
  /** Letters that have been applied to an argument, as `P` is in `P(x)`. */
  functions: ReadonlySet<string>;
}

/** The text that a rule reads, and what came before it. */
export interface Setting {
  text: string;
  /** The step before it, or "". */
  previous: string;
  notation: Notation;
  budget: WorkBudget;
}

/** What a rule makes of a claim. One that it finds false is reported only if `proof/` accepts it. */
export interface Finding extends Check {
  /** Where the claim is in the text. */
  start: number;
  end: number;
  /** The claim is that one thing follows from another, which a writer means even while supposing both. */
  isInference?: boolean;
  /** The stated value is close to the right one. A slip gives such a value, and another notation seldom does. */
  isNearMiss?: boolean;
}

/** A left side that was carried over from an earlier step has no place in this text. */
export function spanOf({ left, position, right }: Link): Pick<Finding, "start" | "end"> {
  return { start: left && left.end <= position ? left.start : position, end: right?.end ?? position };
}
