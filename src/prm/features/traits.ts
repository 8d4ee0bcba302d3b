import { bucketOf } from "../../core/bucket.js";
import { evaluate } from "../../math/expression/evaluate.js";
import type { Expression } from "../../math/expression/tree.js";
import { toReal } from "../../math/expression/value.js";
import type { Calculation } from "./calculations.js";
import { TRAIT_BUCKETS } from "./names.js";
import { type Observer, type Operand, type Quantities, type Quantity, stems, unitOf } from "./quantities.js";
import { topicWords } from "./wording.js";

const WORDS_READ = 12;

/**
 * Describes a calculation of a word problem by how its operators and operands sit with the words around them, as in
 * "a product, of a number followed by `each`". Which of those mark a wrong calculation is learned.
 *
 * Stored models hold a weight for each trait's bucket, so a trait keeps its spelling and meaning for good.
 */
export class Traits implements Observer {
  readonly #traits = new Set<string>();
  readonly #used = new Set<Quantity>();
  readonly #calculation: Calculation;
  readonly #quantities: Quantities;
  readonly #said: Set<string>;

  constructor(calculation: Calculation, quantities: Quantities) {
    this.#calculation = calculation;
    this.#quantities = quantities;
    this.#said = topicWords(`${calculation.before} ${calculation.after}`);
  }

  get buckets(): number[] {
    return [...this.#traits].map((trait) => bucketOf(trait, TRAIT_BUCKETS));
  }

  number(value: number, quantity: Quantity | undefined): void {
    const [traits, said] = [this.#traits, this.#said];
    if (!quantity) return void traits.add(constant(value));
    const overlap = ({ topic }: Quantity): number => shared(said, topic);
    const origin = originOf(quantity);
    const rivals = this.#quantities.all.filter((other) => other !== quantity && other.uses === 0);
    const fitter = rivals.filter((rival) => overlap(rival) > overlap(quantity)).length;
    const skipped = rivals.filter((rival) => rival.origin === "given" && rival.sentence < quantity.sentence);
    const spent = Math.min(2, quantity.uses);
    traits.add(`${origin} ${spent} fits ${Math.min(3, overlap(quantity))} of ${Math.min(3, said.size >> 1)}`);
    traits.add(`${origin} ${spent} outranked ${Math.min(3, fitter)}`);
    traits.add(`${origin} ${spent} skips ${Math.min(3, skipped.length)}`);
    traits.add(`${origin} ${spent} latest ${quantity === this.#quantities.all.at(-1)}`);
    if (this.#used.has(quantity)) traits.add(`${origin} twice`);
    this.#used.add(quantity);
  }

  operation(operator: string, left: Operand, right: Operand): void {
    const traits = this.#traits;
    const resultUnit = unitOf(this.#calculation.after);
    const ordered = operator !== "+" && operator !== "*";
    const pair = (a: unknown, b: unknown): string => (ordered ? [a, b] : [a, b].sort()).join(" ");
    const unit = ({ quantity }: Operand): string =>
      quantity ? (["$", "%"].includes(quantity.unit) ? quantity.unit : "thing") : "none";
    const state = (operand: Operand): string =>
      `${kindOf(operand)} ${Math.min(2, operand.quantity?.uses ?? 0)}`;
    const size = ({ written, expression }: Operand): number => sizeOf(written ?? expression);
    const isResultUnit = ({ quantity }: Operand): boolean => quantity?.unit === resultUnit;

    traits.add(`${operator} of ${pair(kindOf(left), kindOf(right))}`);
    traits.add(`${operator} uses ${pair(state(left), state(right))}`);
    traits.add(`${operator} units ${pair(unit(left), unit(right))}`);
    if (resultUnit) traits.add(`${operator} keeps ${pair(isResultUnit(left), isResultUnit(right))}`);
    if (ordered) traits.add(`${operator} larger ${Math.sign(size(left) - size(right))}`);
    for (const [operand, other, side] of [
      [left, right, "left"],
      [right, left, "right"],
    ] as const) {
      const place = `${operator} ${ordered ? side : "either"}`;
      const { quantity } = operand;
      if (!quantity) traits.add(`${place} ${kindOf(operand)} with ${other.quantity?.unit}`);
      else for (const word of quantity.neighbours) traits.add(`${place} ${originOf(quantity)} by ${word}`);
    }
    if (left.quantity && right.quantity) {
      for (const trait of relations(left.quantity, right.quantity, pair)) traits.add(`${operator} ${trait}`);
    }
  }

  result(operator: string, operands: readonly Quantity[]): void {
    const [traits, { before, after, value }] = [this.#traits, this.#calculation];
    for (const word of stems(before).slice(-WORDS_READ)) traits.add(`${operator} said ${word}`);
    for (const word of stems(after).slice(0, 4)) traits.add(`${operator} said >${word}`);
    // Signs that some other quantity was called for.
    const reached = Math.max(-1, ...operands.map(({ sentence }) => sentence));
    for (const unused of this.#quantities.all.filter(({ uses }) => uses === 0)) {
      const beside = operands.some(({ topic }) => topic === unused.topic);
      const place = beside ? "beside" : Math.sign(unused.sentence - reached);
      traits.add(
        `leaves ${originOf(unused)} ${place} named ${Math.min(3, shared(this.#said, unused.topic))}`,
      );
      if (unused.origin !== "given") for (const word of this.#said) traits.add(`leaves result, said ${word}`);
    }
    traits.add(`${operator} gives ${Number.isInteger(value)} ${this.#quantities.find(value)?.origin}`);
    traits.add(`${operator} size ${Math.min(8, Math.floor(Math.log10(Math.abs(value) + 0.001)))}`);
  }
}

function originOf({ origin }: Quantity): string {
  return origin === "given" ? "given" : "result";
}

function constant(value: number): string {
  return `constant ${value <= 12 || [24, 30, 52, 60, 100, 365, 1000].includes(value) ? Math.ceil(value) : "odd"}`;
}

function kindOf({ expression, quantity }: Operand): string {
  if (expression.kind === "number") return quantity?.origin ?? constant(expression.value.valueOf());
  return expression.kind === "binary" ? `(${expression.operator})` : "other";
}

function relations(left: Quantity, right: Quantity, pair: (a: unknown, b: unknown) => string): string[] {
  const names = (a: Quantity, b: Quantity): boolean => a.topic.has(b.unit);
  const origins = pair(left.origin === "given", right.origin === "given");
  return [
    `same unit ${left.unit === right.unit} ${origins}`,
    `same clause ${left.topic === right.topic} ${origins}`,
    `names ${pair(names(left, right), names(right, left))} ${left.unit === right.unit}`,
    `share ${Math.min(3, shared(left.topic, right.topic))} ${origins}`,
    `apart ${Math.min(3, Math.abs(left.sentence - right.sentence))} ${origins}`,
  ];
}

function shared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((word) => b.has(word)).length;
}

export function sizeOf(expression: Expression): number {
  const value = evaluate(expression);
  return (value && toReal(value)) ?? Number.NaN;
}
