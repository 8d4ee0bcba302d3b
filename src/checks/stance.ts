const lookBehind = 240;
const lookAhead = 400;

const supposing =
  /\b(?:whether|suppose|supposing|assume|assuming|unless|would|wouldn['’]t|cannot|can['’]t|never|not true|not the case|false|wrong|incorrect(?:ly)?|mistaken?(?:ly)?|erroneous(?:ly)?|error|claim(?:s|ed)?|wrote|instead of|rather than)\b(?! be\b| have\b)/i;
const denying =
  /\b(?:contradict\w*|impossible|absurd|false|untrue|wrong|incorrect|invalid|mistake|error|fails?|extraneous|inconsistent|no solutions?|nope)\b|(?:\bnot|n['’]t) (?:\w+ )?(?:true|hold|work|equal|possible|correct|right|valid|satisf\w+|match|solution|the case|happen|make sense|balance)|\b(?:it|this|that|which|they) (?:\w+ )?(?:is|does|do|are|can) ?(?:not|n['’]t)\s*(?:[.,;!)]|$)|[?:,(] ?no[.,!)]|≠|\\neq?\b|\\not\b|✗|❌/i;

const reassuring =
  /\b(?:no|not|never|nothing|without|free (?:of|from)|n['’]t)\b(?: (?:an?|any|is|be|single|room for|chance of|possible))* (?:mistaken?s?|errors?|wrong|incorrect|contradictions?)\b|\b(?:error|mistake)-free\b|\bcan(?:not|['’]t) be (?:wrong|mistaken|incorrect)\b/gi;

/** "There is no mistake here" names a mistake and admits none, so it must not excuse one. */
export function withoutReassurance(text: string): string {
  return text.replace(reassuring, "");
}

/** Whether the writer holds the relation at `position` to be true, and does not only suppose, ask or deny it. */
export function isAsserted(text: string, position: number): boolean {
  const after = text.slice(position, position + lookAhead);
  const closing = after.split(/\.\s|\n/)[0] ?? "";
  return !isSupposed(text, position) && !closing.includes("?") && !denying.test(withoutReassurance(after));
}

/** Whether the words before the relation make it a condition, or another's claim. */
export function isSupposed(text: string, position: number): boolean {
  const opening = sentenceUpTo(text, position);
  // A condition ends where its consequence starts: "If he has 3 boxes, he has 3 * 12 = 36 pens."
  const clause = opening.split(/,\s|\bthen\b|\bwe (?:get|have|obtain)\b/).at(-1) ?? "";
  return /\bif\b/i.test(clause) || supposing.test(withoutReassurance(opening));
}

/** Whether a value is being put into an equation to see if it fits. The verdict may come only in a later step. */
export function isOnTrial(text: string, position: number): boolean {
  return /\b(?:plug(?:ging)?|substitut(?:e|ing)|try(?:ing)?|test(?:ing)?)\b/i.test(
    sentenceUpTo(text, position),
  );
}

function sentenceUpTo(text: string, position: number): string {
  return (
    text
      .slice(Math.max(0, position - lookBehind), position)
      .split(/[.!?]\s/)
      .at(-1) ?? ""
  );
}
