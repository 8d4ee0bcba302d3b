import { type Phrasebook, stepByStep } from "./edit.js";
import {
  CONNECTIVE,
  capitalised,
  filled,
  followed,
  IMPERATIVE,
  inBody,
  lastResult,
  led,
  masked,
  sentencesOf,
  uncapitalised,
} from "./prose.js";

const BRIDGES = [
  "Here is why.",
  "The reasoning is as follows.",
  "This is how we get there.",
  "To see it, read on.",
  "The working behind that comes next.",
  "Let me explain.",
];
const BECAUSE = ["because", "since", "seeing as", "given that"];
const HEADLINES = [
  "This part comes to {0}.",
  "The outcome here will be {0}.",
  "We are about to reach {0}.",
  "The upshot of this step: {0}.",
  "Result first: {0}.",
  "What we end on is {0}.",
];
/** Such a sentence means nothing until the one before it has been read. */
const LEANS_BACK = /^(?:This|That|These|It|Which|But|And|However|Similarly|\w+ing)\b|^[-*\d]|:\**$/i;

export const conclusionFirst = stepByStep((step, book) =>
  inBody(
    step,
    (body) => lastSentenceFirst(body, book) ?? lastClauseFirst(body, book) ?? resultFirst(body, book),
  ),
);

function lastSentenceFirst(body: string, book: Phrasebook): string | null {
  const sentences = sentencesOf(body);
  const conclusion = capitalised((sentences.pop() ?? "").replace(CONNECTIVE, ""));
  if (sentences.length === 0 || LEANS_BACK.test(conclusion) || !/[\d$\\]/.test(conclusion)) return null;
  if (IMPERATIVE.test(conclusion)) return null;
  const opening = followed(conclusion, book.phrase(BRIDGES));
  return opening === conclusion ? null : led(opening, sentences.join("").trimEnd());
}

function lastClauseFirst(body: string, book: Phrasebook): string | null {
  const shape = /^(?:Since|Because) ([^,\n]+), ([^,\n]+)\.$|^([^,\n]+), so (?!that)([^,\n]+)\.$/d;
  const found = sentencesOf(body).length === 1 ? shape.exec(masked(body))?.indices : undefined;
  const [reason, conclusion] = (found?.slice(1) ?? []).flatMap((span) => (span ? [body.slice(...span)] : []));
  if (!reason || !conclusion || LEANS_BACK.test(conclusion)) return null;
  return `${capitalised(conclusion)}, ${book.phrase(BECAUSE)} ${uncapitalised(reason.replace(CONNECTIVE, ""))}.`;
}

function resultFirst(body: string, book: Phrasebook): string {
  const result = lastResult(body);
  return result ? led(filled(book.phrase(HEADLINES), result), body) : body;
}
