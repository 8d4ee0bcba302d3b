import { checkComparisons } from "./algebra/comparisons.js";
import { checkInference } from "./algebra/deduction.js";
import { checkFunctionValues } from "./algebra/definitions.js";
import { checkBothSigns, checkRestatement } from "./algebra/restatement.js";
import { checkRewrites } from "./algebra/rewrites.js";
import { checkArithmetic } from "./arithmetic.js";
import { baseRules } from "./claims/bases.js";
import { congruenceRules } from "./claims/congruences.js";
import { factorRules } from "./claims/factors.js";
import { checkFinalAnswer } from "./claims/final-answer.js";
import { propertyRules } from "./claims/properties.js";
import { quantityRules } from "./claims/quantities.js";
import { setRules } from "./claims/sets.js";
import { checkVectors } from "./vectors.js";

/**
 * Every rule, under what it reads. A new kind of claim is a file and a row here. A rule says only whether a claim
 * holds: whether the writer meant it, and in the usual notation, is asked of all rules alike in `proof/`.
 *
 * No SMT solver is used: the hard part is to tell what a text asserts, and then evaluation settles it. A wording earns
 * a rule by being the first refutation in 3 of some 50,000 public solutions, or by changing a result on ProcessBench.
 */
export const rules = {
  /** `3 * 12 = 36 < 40`. */
  chains: [checkArithmetic, checkVectors],
  /** A chain as algebra, with the equations that came before it. */
  statements: [
    checkRestatement,
    checkBothSigns,
    checkComparisons,
    checkFunctionValues,
    checkRewrites,
    checkInference,
  ],
  /** "91 is prime". */
  phrases: [propertyRules, congruenceRules, quantityRules, factorRules, setRules, baseRules].flat(),
  /** A whole step. */
  steps: [checkFinalAnswer],
};
