import type { WorkBudget } from "../../math/expression/evaluate.js";
import type { Finding, Setting } from "../finding.js";
import { type Outline, outlineOf } from "./outline.js";
import { pattern } from "./phrase-rule.js";
import { termOf } from "./term.js";

interface Sentence {
  words: string;
  outline: Outline;
}

/** A sentence that ends by giving a quantity a whole value. */
interface Conclusion {
  quantity: string;
  value: bigint;
  unit: string;
  /** It boxes the value, and says nothing else. */
  isFinal: boolean;
}

const longestSentence = 400;
const conclusion = new RegExp(
  pattern(
    "(?:the value of {named} is |{name} = |the (?<words>(?:[a-z']+ ){1,16}?)is )(?:: )?{value=} (?<unit>[a-z]+ )?$",
  ).source,
);
const bareLead = /^(?:(?:so|thus|therefore|hence) (?:, )?)?$/;
/** One value of several, or the value in one case. */
const partial =
  /\b(?:or|and|if|when|case|either|not|suppose|assume|try|let|first|second|other|another|one|could|would)\b|= #\d+ , #/;

/** Checks a boxed answer against the value that the sentence before it gave the same quantity. */
export function checkFinalAnswer({ text: step, previous, notation, budget }: Setting): Finding[] {
  if (!step.includes("\\boxed")) return [];
  const own = sentencesOf(step).slice(-8);
  const final = own.findLast((sentence) => conclusionOf(sentence, budget)?.isFinal);
  if (!final) return [];
  const earlier = final === own[0] ? sentencesOf(previous).slice(-8) : own.slice(0, own.indexOf(final));
  const [worked, boxed] = [earlier.at(-1), final].map(
    (sentence) => sentence && conclusionOf(sentence, budget),
  );
  if (!worked || !boxed || worked.quantity !== boxed.quantity || worked.unit !== boxed.unit) return [];

  const start = step.lastIndexOf("\\boxed");
  const found = { kind: "answer", claim: `${boxed.quantity} = ${boxed.value}`, start, end: start };
  if (worked.value === boxed.value) return [{ ...found, status: "verified" }];
  // The box may hold a value that was found earlier, as when a second root has just been ruled out.
  const wasFound = earlier.some(({ words, outline }) =>
    [...words.matchAll(/#(\d+)/g)].some(([, at]) => outline.tokens[Number(at)]?.source === `${boxed.value}`),
  );
  return wasFound || notation.moduli.length > 0
    ? []
    : [{ ...found, status: "refuted", expected: `${worked.value}` }];
}

function sentencesOf(text: string): Sentence[] {
  const outline = outlineOf(text);
  return outline.shape.split(/(?<![^ ])[.¶] /).flatMap((words) => (words ? [{ words, outline }] : []));
}

function conclusionOf({ words: sentence, outline }: Sentence, budget: WorkBudget): Conclusion | null {
  const { text, tokens } = outline;
  const match = sentence.length <= longestSentence ? conclusion.exec(sentence) : null;
  const { named, name, words, value = "", unit = "" } = match?.groups ?? {};
  const lead = sentence.slice(0, match?.index);
  const lastTerm = (slot: string) => tokens[Number(/(\d+) $/.exec(slot)?.[1])];
  const [subject, stated] = [lastTerm(named ?? name ?? ""), lastTerm(value)];
  const quantity = words?.trim() ?? subject?.source;
  const integer = stated ? termOf(stated.source, budget).integer : null;
  if (!quantity || !stated || integer === null || partial.test(lead)) return null;
  const isBoxed = text.slice(0, stated.start).endsWith("\\boxed");
  return { quantity, value: integer, unit, isFinal: isBoxed && bareLead.test(lead) };
}
