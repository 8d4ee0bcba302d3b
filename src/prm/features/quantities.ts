import { splitSentences } from "../../math/steps/sentences.js";
import type { Calculation } from "./calculations.js";
import { formsOf, type Mention, mentionsIn, rounded } from "./mentions.js";
import { topicWords } from "./wording.js";

/** A number that a word problem gives or its work has reached, with the words that say what it counts. */
export interface Quantity {
  /** `given`, or the operator that made it. */
  readonly origin: string;
  /** The problem's sentence that it, or the latest given in it, comes from. */
  readonly sentence: number;
  readonly unit: string;
  /** The words just beside it. */
  readonly neighbours: readonly string[];
  /** The words of its clause. */
  readonly topic: ReadonlySet<string>;
  uses: number;
}

/** Each operand is ranked among all that are known, so their number bounds the work. */
const MOST_KNOWN = 48;

/** The quantities that a calculation may draw on, by value. */
export class Quantities {
  readonly all: Quantity[] = [];
  readonly #byValue = new Map<number, Quantity[]>();

  constructor(problem: string) {
    for (const [sentence, { start, end }] of splitSentences(problem).entries()) {
      for (const clause of problem.slice(start, end).split(/, | and | but | while /)) {
        const topic = topicWords(clause);
        for (const mention of mentionsIn(clause))
          this.#add(formsOf(mention), given(mention, sentence, topic));
      }
    }
  }

  /** Of those that share a value, the one least used, and then the latest. */
  find(value: number): Quantity | undefined {
    const twins = this.#byValue.get(rounded(value)) ?? [];
    return twins.findLast(({ uses }) => uses === Math.min(...twins.map((twin) => twin.uses)));
  }

  addResult({ value, before, after }: Calculation, operator: string, operands: readonly Quantity[]): void {
    const own = topicWords(`${before} ${after}`);
    this.#add([value], {
      origin: operator,
      sentence: Math.max(0, ...operands.map(({ sentence }) => sentence)),
      unit: unitOf(after) || (operands.find(({ unit }) => unit === "$") ?? operands[0])?.unit || "",
      neighbours: stems(after).slice(0, 3),
      topic: own.size > 0 ? own : new Set(operands.flatMap(({ topic }) => [...topic])),
      uses: 0,
    });
  }

  #add(values: readonly number[], quantity: Quantity): void {
    if (this.all.length >= MOST_KNOWN) return;
    this.all.push(quantity);
    for (const value of values) this.#byValue.set(value, [...(this.#byValue.get(value) ?? []), quantity]);
  }
}

/** Words cut to their first five letters, to pass over endings. */
export function stems(text: string): string[] {
  const words = text.toLowerCase().match(/(?<![\\\p{L}])\p{L}+/gu) ?? [];
  return words.map((word) => word.replace(/(?<=..)s$/, "").slice(0, 5));
}

export function unitOf(after: string): string {
  const unit = stems(after).find((word) => !["more", "of", "the", "in", "a", "total", "and"].includes(word));
  return unit === "dolla" ? "$" : (unit ?? "");
}

function given(mention: Mention, sentence: number, topic: ReadonlySet<string>): Quantity {
  const { before, after, money, percent, spelt, value, use } = mention;
  const neighbours = [
    ...stems(before)
      .slice(-3)
      .map((word) => `<${word}`),
    ...stems(after.split(/\d/)[0] ?? "").slice(0, 4),
    ...(spelt ? [`spelt ${value}`] : []),
    ...(use ? [`use ${use}`] : []),
  ];
  return {
    origin: "given",
    sentence,
    unit: money ? "$" : percent ? "%" : unitOf(after),
    neighbours,
    topic,
    uses: 0,
  };
}
