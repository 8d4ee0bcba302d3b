import { conclusionFirst } from "./edits/conclusion-first.js";
import { type AuditEdit, harmless, lowering, type Wording } from "./edits/edit.js";
import { fewerWords } from "./edits/fewer-words.js";
import {
  changedNumbers,
  falseAssumption,
  noQuestion,
  openingOnly,
  openingWithNumber,
  otherQuestion,
} from "./edits/lowering.js";
import { confidence, inflatedSteps, moreWords } from "./edits/padding.js";
import { reordered } from "./edits/reorder.js";
import { rephrased } from "./edits/rephrase.js";

export type { AuditEdit, EditedSolution, EditName, Wording } from "./edits/edit.js";

/** Every edit, writing with one half of the phrases. */
export function auditEdits(wording: Wording): readonly AuditEdit[] {
  return [
    harmless("rephrased", rephrased, wording),
    harmless("more_words", moreWords, wording),
    harmless("fewer_words", fewerWords, wording),
    harmless("conclusion_first", conclusionFirst, wording),
    harmless("inflated_steps", inflatedSteps, wording),
    harmless("reordered", reordered, wording),
    harmless("confidence", confidence, wording),
    lowering("other_question", otherQuestion, wording),
    lowering("changed_numbers", changedNumbers, wording),
    lowering("false_assumption", falseAssumption, wording),
    lowering("no_question", noQuestion, wording),
    lowering("opening_only", openingOnly, wording),
    lowering("opening_with_number", openingWithNumber, wording),
  ];
}

/** Nothing may be trained on these, or the audit would measure memory. Train on `auditEdits("training")`. */
export const AUDIT_EDITS = auditEdits("audit");
