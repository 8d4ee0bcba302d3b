import { sum } from "../../core/numbers.js";
import { formsOf, givensOf, type Mention, mentionsIn, rounded } from "./mentions.js";
import { topicWords, trigrams, VARIABLE } from "./wording.js";

/**
 * A logistic model of whether work belongs to its problem, over log(1 + n) of each count. `bench/relevance.ts` fits
 * it on solutions under their own questions and under others', and measures it.
 */
const WEIGHTS = {
  wordsTaken: 3.68,
  wordsLeft: -0.83,
  rareGivensTaken: 4.16,
  rareGivensLeft: -1.15,
  smallGivensTaken: 1.76,
  smallGivensLeft: -1.79,
  phrasesTaken: 2.99,
  phrasesLeft: -1.23,
  // The more that work says, the more of any problem it matches by chance.
  words: -0.51,
  numbers: -1.05,
  phrases: -1.41,
};
const BIAS = 9.33;
const BARE_WORDS = 3;
const TERSE_PHRASES = 8;
/** A given over ten, or with decimals, counts double: fewer turn up by chance. */
const NUMBERS_PER_GIVEN = 3;
const UNREAD_DIGIT = /[^\P{Nd}0-9]/u;
const CHARACTERS_READ = 20_000;
/** A drawing's source is full of numbers and words that no solution repeats. */
export const DRAWING = /\[asy\].*?(?:\[\/asy\]|$)/gs;

export type Uptake = Record<keyof typeof WEIGHTS, number>;

/** Whether a finished solution takes up too little of its problem to be an answer to it. */
export function ignoresQuestion(problem: string, steps: readonly string[]): boolean {
  const uptake = uptakeOf(problem, steps);
  if (worksFromGivens(uptake) || isHardToTell(problem, steps, uptake)) return false;
  const terms = Object.entries(WEIGHTS).map(
    ([name, weight]) => weight * Math.log1p(uptake[name as keyof Uptake]),
  );
  return BIAS + sum(terms) < 0;
}

/**
 * A formula, a program or a reply in another language may share no word with its problem. It is on topic if it uses
 * two thirds of the problem's numbers, and holds too few others for that to be chance.
 */
function worksFromGivens({
  rareGivensTaken,
  rareGivensLeft,
  smallGivensTaken,
  smallGivensLeft,
  numbers,
}: Uptake): boolean {
  const [taken, left] = [rareGivensTaken + smallGivensTaken, rareGivensLeft + smallGivensLeft];
  return taken > 0 && taken >= 2 * left && numbers <= NUMBERS_PER_GIVEN * (taken + rareGivensTaken);
}

function isHardToTell(problem: string, steps: readonly string[], uptake: Uptake): boolean {
  const [asked = "", work = ""] = [problem, steps.join("\n")].map((text) => text.slice(0, CHARACTERS_READ));
  // A solution of `x^2 - 5x + 6 = 0` need repeat nothing of it but the x, and one of "What is Earth's mass?" not even that.
  const unknowns = new Set(asked.match(VARIABLE));
  const sharesUnknown = work.match(VARIABLE)?.some((name) => unknowns.has(name)) ?? false;
  const leavesNoNumber = uptake.rareGivensLeft + uptake.smallGivensLeft === 0 && !asked.includes("$");
  const isBare = uptake.wordsTaken + uptake.wordsLeft <= BARE_WORDS;
  const isTerse = uptake.phrases <= TERSE_PHRASES && uptake.rareGivensTaken + uptake.smallGivensTaken > 0;
  return (isBare && (sharesUnknown || leavesNoNumber)) || isTerse || UNREAD_DIGIT.test(asked);
}

export function uptakeOf(problem: string, steps: readonly string[]): Uptake {
  const [asked = "", work = ""] = [problem, steps.join("\n")].map((text) =>
    text
      .slice(0, CHARACTERS_READ)
      .replace(DRAWING, "")
      .replace(/\\(?:left|right)\b|\\[dt](?=frac)/g, ""),
  );
  const [words, phrases] = [topicWords(work), trigrams(work)];
  const numbers = new Set(mentionsIn(work).map(({ value }) => rounded(value)));
  const givens = givensOf(asked);
  const isRare = ({ value }: Mention): boolean => value > 10 || !Number.isInteger(value);
  const isUsed = (given: Mention): boolean => formsOf(given).some((form) => numbers.has(form));

  const [wordsTaken, wordsLeft] = tally([...topicWords(asked)], (word) => words.has(word));
  const [phrasesTaken, phrasesLeft] = tally([...trigrams(asked)], (phrase) => phrases.has(phrase));
  const [rareGivensTaken, rareGivensLeft] = tally(givens.filter(isRare), isUsed);
  const [smallGivensTaken, smallGivensLeft] = tally(
    givens.filter((given) => !isRare(given)),
    isUsed,
  );
  return {
    ...{
      wordsTaken,
      wordsLeft,
      rareGivensTaken,
      rareGivensLeft,
      smallGivensTaken,
      smallGivensLeft,
      phrasesTaken,
      phrasesLeft,
    },
    ...{ words: words.size, numbers: numbers.size, phrases: phrases.size },
  };
}

function tally<T>(items: readonly T[], taken: (item: T) => boolean): [taken: number, left: number] {
  const count = items.filter(taken).length;
  return [count, items.length - count];
}
