import type { Expression } from "../../math/expression/tree.js";
import { splitSentences } from "../../math/steps/sentences.js";
import type { Calculation } from "./calculations.js";
import { COMMON } from "./ledger.js";
import { formsOf, givensOf, type Mention, mentionsIn, rounded } from "./mentions.js";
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

/** What went into a value. Quantities that share a value share this, as a calculation may mean any of them. */
interface Lineage {
  /** The givens that went into it, each as often as it did. */
  readonly sources: readonly Mention[];
  /** Null for a number of no known kind. */
  readonly money: boolean | null;
  /** Something went into it that no calculation was seen to give, so `sources` may be short. */
  readonly opaque?: boolean;
  /** Set where it is a given itself. */
  readonly given?: Mention;
}

export interface Operand extends Lineage {
  readonly expression: Expression;
  /** Set where a sign or a percent goes with `expression`. */
  readonly written?: Expression;
  readonly quantity?: Quantity;
}

/** Hears of a calculation's parts in the order in which they are worked out, each before it has any effect. */
export interface Observer {
  number?(value: number, quantity: Quantity | undefined): void;
  operation(operator: string, left: Operand, right: Operand): void;
  result?(operator: string, operands: readonly Quantity[]): void;
}

/** Each operand is ranked among all that are known, so their number bounds the work. */
const MOST_KNOWN = 48;
/** A chain of doublings would otherwise double the list each time. */
const SOURCES_KEPT = 64;
const CONSTANT: Lineage = { sources: [], money: null };
const UNKNOWN: Lineage = { ...CONSTANT, opaque: true };

/** Follows a word problem's givens through the calculations of its solution. */
export class Quantities {
  readonly all: Quantity[] = [];
  readonly #givens: Mention[];
  readonly #byValue = new Map<number, Quantity[]>();
  readonly #lineages = new Map<number, Lineage>();

  constructor(problem: string) {
    for (const [sentence, { start, end }] of splitSentences(problem).entries()) {
      for (const clause of problem.slice(start, end).split(/, | and | but | while /)) {
        const topic = topicWords(clause);
        for (const mention of mentionsIn(clause))
          this.#add(formsOf(mention), given(mention, sentence, topic));
      }
    }
    this.#givens = givensOf(problem);
    for (const each of this.#givens)
      for (const form of formsOf(each)) this.#lineages.set(form, lineageOf(each));
    // A given's own value wins over another's other forms.
    for (const each of this.#givens) this.#lineages.set(rounded(each.value), lineageOf(each));
  }

  /** Of those that share a value, the one least used, and then the latest. */
  find(value: number): Quantity | undefined {
    const twins = this.#byValue.get(rounded(value)) ?? [];
    return twins.findLast(({ uses }) => uses === Math.min(...twins.map((twin) => twin.uses)));
  }

  /** A calculation that does not `count` uses up no quantity and makes none. Its lineage is followed all the same. */
  follow(calculation: Calculation, observers: readonly Observer[], counts: boolean): void {
    const operands: Quantity[] = [];
    const walk = (expression: Expression): Operand => {
      if (expression.kind === "unary") return { ...walk(expression.operand), written: expression };
      if (expression.kind === "binary") {
        const [left, right] = [walk(expression.left), walk(expression.right)];
        for (const observer of observers) observer.operation(expression.operator, left, right);
        return { expression, ...combined(left, expression.operator, right) };
      }
      if (expression.kind !== "number") return { expression, ...UNKNOWN };
      const value = expression.value.valueOf();
      const quantity = counts ? this.find(value) : undefined;
      for (const observer of observers) observer.number?.(value, quantity);
      if (quantity) {
        quantity.uses++;
        operands.push(quantity);
      }
      const lineage = this.#lineages.get(rounded(value)) ?? (COMMON.has(rounded(value)) ? CONSTANT : UNKNOWN);
      return { expression, quantity, ...lineage };
    };

    const { expression, value } = calculation;
    const { sources, money, opaque } = walk(expression);
    const operator = expression.kind === "binary" ? expression.operator : "";
    for (const observer of observers) observer.result?.(operator, operands);
    if (counts) this.#add([value], result(calculation, operator, operands));
    const twin = this.#lineages.get(value);
    const others = twin?.sources.filter((source) => !sources.includes(source)) ?? [];
    this.#lineages.set(value, {
      sources: [...sources, ...others],
      opaque,
      money: twin && twin.money !== money ? null : money,
    });
  }

  /** The givens that did not go into `answer`. None, where the way to it could not be followed. */
  ignoredBy(answer: number): number {
    const { sources, opaque } = this.#lineages.get(rounded(answer)) ?? UNKNOWN;
    return opaque ? 0 : this.#givens.filter((given) => !sources.includes(given)).length;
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

function result({ before, after }: Calculation, operator: string, operands: readonly Quantity[]): Quantity {
  const own = topicWords(`${before} ${after}`);
  return {
    origin: operator,
    sentence: Math.max(0, ...operands.map(({ sentence }) => sentence)),
    unit: unitOf(after) || (operands.find(({ unit }) => unit === "$") ?? operands[0])?.unit || "",
    neighbours: stems(after).slice(0, 3),
    topic: own.size > 0 ? own : new Set(operands.flatMap(({ topic }) => [...topic])),
    uses: 0,
  };
}

function lineageOf(given: Mention): Lineage {
  return { sources: [given], money: given.percent || given.spelt ? null : given.money, given };
}

function combined(left: Lineage, operator: string, right: Lineage): Lineage {
  return {
    sources: [...left.sources, ...right.sources].slice(0, SOURCES_KEPT),
    money: operator === "/" && right.money ? null : left.money || right.money || (left.money ?? right.money),
    opaque: left.opaque || right.opaque,
  };
}
