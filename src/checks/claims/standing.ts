import { isAsserted } from "../stance.js";
import { oneOf } from "../word-list.js";

const reach = 80;

const connective = oneOf(
  "since because as so thus therefore hence then but however while although now also indeed here finally",
);
const reporting =
  oneOf(`note notice noting know see find found observe recall get have obtain gives yields means
  given implies shows fact us conclude`);
/** After these a new clause starts. After "the sum of 3 and", or "the square of", it does not. */
const opening = new RegExp(
  String.raw`(?:^|(?:^| )(?:[.:;¶•(]|\\implies|\\Rightarrow|${connective}|${reporting}(?: that)?|(?:[a-z]+|\)|= #\d+|mod #\d+) ,(?: and)?|(?:^|[.¶] |prime |odd |even |(?:=|mod|divisible by) #\d+ )and) )(?:both )?(?:the (?:number|integer|fraction) )?$|^and (?:both )?$`,
);
const closing = new RegExp(
  String.raw`^(?:$|[.:;¶)] |\( (?!mod|in base|base)|, (?!(?:and |or )?#\d+ (?:[,.¶]|and|or|$)|or |¶|etc)|${connective} |(?:and|which) (?!#\d+ (?:[,.¶]|$))|\\implies|\\Rightarrow)`,
);

/** Whether the match is a whole clause, so that its numbers are not parts of longer phrases. */
export function standsAlone({ 0: matched, index, input }: RegExpExecArray): boolean {
  const before = input.slice(Math.max(0, index - reach), index);
  const after = input.slice(index + matched.length, index + matched.length + reach);
  if (!closing.test(after)) return false;
  if (/^(?:#\d+ (?:= )?)+(?:[,(] )?which /.test(matched))
    return /^#\d+ = /.test(matched) || /(?:is|get|gives|us|obtain|yields) $/.test(before);
  return opening.test(before) || (/^(?:the|when) /.test(matched) && /, (?:and )?$/.test(before));
}

const requiring =
  /\b(?:needs?|must|should|wants?|requires?|required|check(?:ing)? that|verify that|show that|prove that|such that|so that|either|statement)\b[^.,:;\n]*$/i;

/** In "of these, 1 is prime" or "among them, the factors of 6 are", the claim is about a set in hand. */
const narrowing =
  /\b(?:among|of (?:these|those|them|which)|(?:in|from) (?:the|this|our|that) (?:set|list))\b[^.\n]*$/i;

/** Whether the writer holds the claim to be true, and does not only ask for it or suppose it. */
export function isMeant(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - reach), start);
  return (
    isAsserted(text, start) && isAsserted(text, end - 1) && !requiring.test(before) && !narrowing.test(before)
  );
}
