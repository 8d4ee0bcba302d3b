import type { Finding, Setting } from "../finding.js";
import { isEnglish, wordsIn } from "../reading/english.js";
import { anyOf } from "../word-list.js";

const [lookBehind, lookAhead] = [240, 400];

const supposing = anyOf(
  `(?:whether|^were|let['’]s_say|suppose|supposing|assume|assuming|imagine|pretend|unless|would|wouldn['’]t|cannot|can['’]t|never|not_true|not_the_case|instead_of|rather_than)(?!_be\\b|_have\\b)`,
);
const reporting = anyOf(String.raw`
  claim(?:s|ed)? wr(?:ote|ites) sa(?:ys?|id) th(?:inks?|ought) believes? argues? insists? according_to shows reads myth bad option slogan tempt\w+ naive\w* (?:might|may)_(?:expect|write)`);
const ownVoice = /\b(?:problem|question|I|we|us|let's|which|this|that) (?:can |may )?\w+/gi;
/**
 * "In Java, 7 / 2 = 3" and "9 + 5 = 2 on a clock" hold within something, and that may change what they mean.
 * Nor does arithmetic need a reason or a proviso after it, or serve as the subject of a verb.
 */
const within = String.raw`(?:in|on|under|with|using|as|by) (?!(?:total|all|sum|short|other words|this case|turn|fact|before|above|required|needed|desired|expected|follows)\b)`;
const scopeBefore = new RegExp(
  String.raw`(?:^|[.:;!] |\n|\b(?:so|but|and|thus|then),? )${within}(?:[\w-]+ ){0,2}[\w+#-]+,? ?$`,
  "i",
);
const scopeAfter = new RegExp(
  String.raw`^ ${within}|^ (?:is|was|looks|seems)\b|^(?: \w+){0,2},? \(?(?:as (?:the|an?|it)|because|since|with|counting|inclu[ds]\w+|ignoring|allowing)\b`,
);
const denying =
  /\b(?:contradict\w*|impossible|absurd|untrue|invalid|fails?|extraneous|inconsistent|no solutions?)\b|(?:\bnot|n['’]t) (?:\w+ )?(?:true|hold|work|equal|possible|valid|satisf\w+|match|solution|the case|happen|make sense|balance)|\b(?:it|this|that|which|they) (?:\w+ )?(?:is|does|do|are|can) ?(?:not|n['’]t)\s*(?:[.,;!)]|$)|≠|\\neq?\b|\\not\b/i;
const retracting =
  /\b(?:wait|oops|whoops|sorry|hmm+|nope|actually|correction|typo|I mean[t]?|scratch that|hold on|should (?:be|have)|re-?(?:do|check|compute|calculate))\b|(?:\bnot|n['’]t) (?:\w+ )?(?:right|correct)\b|(?:^|[?:,.(|—…-] ?)no ?[.,!):|]/im;
/** The stems of "wrong" in the languages that chat models write most. */
const error =
  /\b(?:fals[eoac]|wrong|incorre[ct]|mistak|(?<!standard |of |percent |relative |absolute )err(?:or|on|eu|ad)|miscalc|misconce|fallac|distractor|fau(?:x|sse)|fehler|sbagli|fout|yanlış|değil)|невер|ошиб|[错錯誤误]|不对|間違|틀[린렸]|خطأ|गलत/i;
const reassuring =
  /\b(?:no|not|never|nothing|without|avoid|free (?:of|from)|\w+n['’]t)\b(?: (?:an?|any|is|be|make|making|single|room for|chance of|possible))* (?:mistaken?s?|errors?|wrong|incorrect|contradictions?)\b|\b(?:error|mistake)-free\b|\bcan(?:not|['’]t) be (?:wrong|mistaken|incorrect)\b/gi;
const therefore = /entonces|donc|alors|also|somit|daher|quindi|então|portanto|итого|значит|所以|因此|一共/gi;
const cross = /[✗✘❌❎🚫⛔⚠👎]|~~|\\cancel/u;

/** "There is no mistake here" names a mistake and admits none, so it must not excuse one. */
const withoutReassurance = (text: string): string => text.replace(reassuring, "");
const withoutMarkup = (text: string): string => text.replace(/\\[()[\]]|[$*]/g, "").replace(/ +/g, " ");
const lastSentence = (text: string): string => text.split(/[.!?]\s/).at(-1) ?? "";

export const speaksOfError = (text: string): boolean => error.test(withoutReassurance(text));

/** Whether the writer states the claim in their own voice, and lets it stand to the end of the step. */
export function isMeant(finding: Finding, { text, previous, notation }: Omit<Setting, "budget">): boolean {
  const { start, end, isInference, expected = "" } = finding;
  const [before, after] = [
    text.slice(Math.max(0, start - lookBehind), start),
    text.slice(end, end + lookAhead),
  ];
  // A heading, or a line that ends in a colon, may have been cut off as a step of its own.
  const heading = /(?:[.!$]|\\[\])])[\s*]*$/.test(previous.slice(-8))
    ? ""
    : lastSentence(previous.slice(-lookBehind));
  const isRead =
    notation.english !== null && isEnglish(before + text.slice(start, end) + after, 0.2, notation.english);
  // In any language, a writer who goes on to give the right value has corrected the wrong one.
  const isCorrected =
    expected.length > 1 &&
    after
      .replace(/(?<=\d),(?=\d{3})/g, "")
      .match(/-?\d+(?:[./]\d+)?/g)
      ?.includes(expected);
  return (
    (isRead || standsApart(before, after)) &&
    !isQuoted(text.slice(0, start)) &&
    !reporting.test(`${heading} ${lastSentence(before)}`.replace(ownVoice, "")) &&
    ![heading, before, after].some((words) => speaksOfError(words) || cross.test(words)) &&
    !retracting.test(after) &&
    !isCorrected &&
    (!!isInference || (isAsserted(text, start, end) && !isScoped(before, after)))
  );
}

/** Whether the writer holds the relation to be true, and does not only suppose, require, ask or deny it. */
export function isAsserted(text: string, start: number, end = start): boolean {
  const opening = lastSentence(text.slice(Math.max(0, start - lookBehind), start));
  const after = withoutReassurance(text.slice(start, end + lookAhead));
  // A condition ends where its consequence starts: "If he has 3 boxes, he has 3 * 12 = 36 pens."
  const clause = opening.split(/,\s|\bthen\b|\bwe (?:get|have|obtain)\b/).at(-1) ?? "";
  const isAsked = after.split(/\.\s|\n/)[0]?.includes("?");
  const isDenied = denying.test(after) || error.test(after);
  return !/\bif\b/i.test(clause) && !supposing.test(withoutReassurance(opening)) && !isAsked && !isDenied;
}

/** Whether a value is being put into an equation to see if it fits. The verdict may come only in a later step. */
export function isOnTrial(text: string, start: number): boolean {
  const opening = lastSentence(text.slice(Math.max(0, start - lookBehind), start));
  return /\b(?:plug(?:ging)?|substitut(?:e|ing)|try(?:ing)?|test(?:ing)?)\b/i.test(opening);
}

/** Where the words are not understood, a claim must have its line to itself, but for a label and a unit. */
function standsApart(before: string, after: string): boolean {
  const lead = before.split(/[\n:：|=]|[.。]\s| [-–—] /).at(-1) ?? "";
  const [rest = "", ...later] = after.split(/\n|\||[.!。](?!\d)/);
  const unit = rest.replace(/^.*[=≈]/, "").replace(/\/\p{L}+/gu, "");
  const goesOn = (sentence: string): boolean => /\d/.test(sentence) || wordsIn(sentence).length === 0;
  return (
    wordsIn(lead.replace(therefore, "")).length === 0 &&
    wordsIn(unit).length <= 2 &&
    !/[,，;(（]\s*\p{L}{2}/u.test(unit) &&
    later.every(goesOn)
  );
}

function isQuoted(before: string): boolean {
  const line = before.slice(before.lastIndexOf("\n") + 1).slice(-lookBehind);
  const isOpen = (text: string, marks: RegExp): boolean => (text.match(marks)?.length ?? 0) % 2 === 1;
  return (
    isOpen(before, /```/g) ||
    isOpen(line, /["“”„«»「」]/g) ||
    /^\s*(?:>|[A-E]\))|(?:^|\s)['‘][^'’]*$/.test(line)
  );
}

function isScoped(before: string, after: string): boolean {
  return scopeBefore.test(withoutMarkup(before)) || scopeAfter.test(withoutMarkup(after));
}
