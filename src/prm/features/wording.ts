import type { Evidence, EvidenceName } from "./names.js";

const anyOf = (...phrases: string[]): RegExp => new RegExp(String.raw`\b(?:${phrases.join("|")})\b`, "gi");

/** General signs of how sure a writer is, and of what a sentence is for. Training decides what each is worth. */
const CUES = {
  guesses: anyOf(
    "assum(?:e|ing|ption)|likely|probably|seems?|appears?|suggests?|perhaps|might|guess|it turns out",
    "well[- ]known|known (?:result|fact)|clearly|obviously|intuitively|by inspection|trial and error",
    "for simplicity",
  ),
  doubts: anyOf(
    "however|but|wait|actually|mistake|error|incorrect|re-?(?:consider|evaluate|check|examine)|instead",
  ),
  conclusions: anyOf("so|thus|therefore|hence|means|implies|follows|gives|we (?:get|have|find|obtain)"),
  absolutes: anyOf("must|only|always|never|every|cannot|no other|at (?:least|most)|maximum|minimum|exactly"),
  plans: anyOf(
    "need to|let['’]s|let us|we will|we['’]ll|we can (?:use|start)|to (?:find|solve|determine)|want to",
  ),
  counting: anyOf("ways|choices|possibilities|cases|combinations|arrangements|outcomes|probability"),
} satisfies Partial<Record<EvidenceName, RegExp>>;

export const VARIABLE = /(?<![\p{L}\\'’])[b-zB-HJ-Z](?![\p{L}'’])/gu;

const STOP_WORDS = new Set(
  `the and for that this with are has have had was were will from what how many much his her their they then than
  can each which there find`.split(/\s+/),
);

/** Compares each step's words with the problem's, and with those of the steps before it. */
export class Wording {
  readonly #topic: Set<string>;
  readonly #asked: Set<string>;
  readonly #words = new Set<string>();
  readonly #phrases = new Set<string>();
  #topicWordsSaid = 0;

  constructor(problem: string) {
    this.#topic = topicWords(problem);
    this.#asked = trigrams(problem);
  }

  /** The share of the problem's words that the work has taken up so far. */
  get relevance(): number {
    return this.#topic.size === 0 ? 1 : this.#topicWordsSaid / this.#topic.size;
  }

  read(step: string): Evidence {
    const phrases = trigrams(step);
    const unsaid = [...topicWords(step)].filter((word) => !this.#words.has(word));
    const fromProblem = unsaid.filter((word) => this.#topic.has(word)).length;
    const evidence = {
      restates_problem: shareIn(phrases, this.#asked),
      repeats_work: shareIn(phrases, this.#phrases),
      new_words: Math.log1p(unsaid.length - fromProblem),
      ...Object.fromEntries(Object.entries(CUES).map(([name, cue]) => [name, Math.log1p(count(step, cue))])),
    };
    this.#topicWordsSaid += fromProblem;
    for (const word of unsaid) this.#words.add(word);
    for (const phrase of phrases) this.#phrases.add(phrase);
    return evidence;
  }
}

export function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

/** The words that say what a text is about, cut to their first five letters to pass over endings. */
export function topicWords(text: string): Set<string> {
  const words = text.toLowerCase().match(/(?<![\\\p{L}])\p{L}{3,}/gu) ?? [];
  return new Set(
    words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.replace(/s$/, "").slice(0, 5)),
  );
}

/** Each run of three words, numbers or signs. */
export function trigrams(text: string): Set<string> {
  const tokens = text.toLowerCase().match(/\p{L}+|\d+|[-+*/=<>^]/gu) ?? [];
  return new Set(tokens.slice(2).map((token, index) => `${tokens[index]} ${tokens[index + 1]} ${token}`));
}

function shareIn(items: ReadonlySet<string>, among: ReadonlySet<string>): number {
  return [...items].filter((item) => among.has(item)).length / Math.max(1, items.size);
}
