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

/** A claim may be only asked for. And in "of these, 1 is prime", it is about a set in hand. */
const qualifying =
  /\b(?:needs?|must|should|wants?|requires?|required|(?:check(?:ing)?|verify|show|prove|such|so) that|either|statement)\b[^.,:;\n]*$|\b(?:among|of (?:these|those|them|which)|(?:in|from) (?:the|this|our|that) (?:set|list))\b[^.\n]*$/i;

export const isQualified = (text: string, start: number): boolean =>
  qualifying.test(text.slice(Math.max(0, start - reach), start));
