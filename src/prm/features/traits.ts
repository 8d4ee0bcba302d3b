import { bucketOf } from "../../core/bucket.js";
import { evaluate } from "../../math/expression/evaluate.js";
import type { Expression } from "../../math/expression/tree.js";
import { toReal } from "../../math/expression/value.js";
import type { Calculation } from "./calculations.js";
import { TRAIT_BUCKETS } from "./names.js";
import { Quantities, type Quantity, stems, unitOf } from "./quantities.js";
import { topicWords } from "./wording.js";

const CALCULATIONS_READ = 16;
const WORDS_READ = 12;

interface Operand {
  /** A known quantity's origin, a constant's value, or the operator of a calculation in brackets. */
  readonly kind: string;
  readonly quantity?: Quantity;
}

/**
 * Describes each calculation of a word problem by how its operators and operands sit with the words around them, as in
 * "a product, of a number followed by `each`". Which of those mark a wrong calculation is learned.
 *
 * Stored models hold a weight for each trait's bucket, so a trait keeps its spelling and meaning for good.
 */
export class Traits {
  readonly #quantities: Quantities;

  constructor(problem: string) {
    this.#quantities = new Quantities(problem);
  }

  record(calculations: readonly Calculation[]): number[][] {
    // An equation with an unknown in it works nothing out.
    const worked = calculations.filter(({ expression }) => Number.isFinite(sizeOf(expression)));
    return worked.slice(0, CALCULATIONS_READ).map((calculation) => {
      const traits = new Set<string>();
      const operands: Quantity[] = [];
      const operator = calculation.expression.kind === "binary" ? calculation.expression.operator : "";
      this.#describe(calculation.expression, calculation, operands, traits);

      const said = [
        ...stems(calculation.before).slice(-WORDS_READ),
        ...stems(calculation.after)
          .slice(0, 4)
          .map((word) => `>${word}`),
      ];
      for (const word of said) traits.add(`${operator} said ${word}`);
      for (const trait of this.#leftOut(calculation, operands)) traits.add(trait);
      traits.add(
        `${operator} gives ${Number.isInteger(calculation.value)} ${this.#quantities.find(calculation.value)?.origin}`,
      );
      traits.add(
        `${operator} size ${Math.min(8, Math.floor(Math.log10(Math.abs(calculation.value) + 0.001)))}`,
      );

      this.#quantities.addResult(calculation, operator, operands);
      return [...traits].map((trait) => bucketOf(trait, TRAIT_BUCKETS));
    });
  }

  #describe(
    expression: Expression,
    calculation: Calculation,
    operands: Quantity[],
    traits: Set<string>,
  ): Operand {
    if (expression.kind === "unary") return this.#describe(expression.operand, calculation, operands, traits);
    if (expression.kind === "number")
      return this.#use(expression.value.valueOf(), calculation, operands, traits);
    if (expression.kind !== "binary") return { kind: "other" };

    const { operator } = expression;
    const left = this.#describe(expression.left, calculation, operands, traits);
    const right = this.#describe(expression.right, calculation, operands, traits);
    const ordered = operator !== "+" && operator !== "*";
    const pair = (a: unknown, b: unknown): string => (ordered ? [a, b] : [a, b].sort()).join(" ");
    const unit = ({ quantity }: Operand): string =>
      quantity ? (["$", "%"].includes(quantity.unit) ? quantity.unit : "thing") : "none";
    const state = ({ kind, quantity }: Operand): string => `${kind} ${Math.min(2, quantity?.uses ?? 0)}`;
    const isResultUnit = ({ quantity }: Operand): boolean => quantity?.unit === unitOf(calculation.after);

    traits.add(`${operator} of ${pair(left.kind, right.kind)}`);
    traits.add(`${operator} uses ${pair(state(left), state(right))}`);
    traits.add(`${operator} units ${pair(unit(left), unit(right))}`);
    if (unitOf(calculation.after))
      traits.add(`${operator} keeps ${pair(isResultUnit(left), isResultUnit(right))}`);
    if (ordered)
      traits.add(`${operator} larger ${Math.sign(sizeOf(expression.left) - sizeOf(expression.right))}`);
    for (const [operand, other, side] of [
      [left, right, "left"],
      [right, left, "right"],
    ] as const) {
      const place = `${operator} ${ordered ? side : "either"}`;
      const origin = operand.quantity?.origin === "given" ? "given" : "result";
      for (const word of operand.quantity?.neighbours ?? []) traits.add(`${place} ${origin} by ${word}`);
      if (!operand.quantity) traits.add(`${place} ${operand.kind} with ${other.quantity?.unit}`);
    }
    if (left.quantity && right.quantity) {
      for (const trait of relations(left.quantity, right.quantity, pair)) traits.add(`${operator} ${trait}`);
    }
    return { kind: `(${operator})` };
  }

  #use(value: number, calculation: Calculation, operands: Quantity[], traits: Set<string>): Operand {
    const quantity = this.#quantities.find(value);
    if (!quantity) {
      const kind = `constant ${value <= 12 || [24, 30, 52, 60, 100, 365, 1000].includes(value) ? Math.ceil(value) : "odd"}`;
      traits.add(kind);
      return { kind };
    }
    const said = topicWords(`${calculation.before} ${calculation.after}`);
    const overlap = ({ topic }: Quantity): number => shared(said, topic);
    const origin = quantity.origin === "given" ? "given" : "result";
    const rivals = this.#quantities.all.filter((other) => other !== quantity && other.uses === 0);
    const fitter = rivals.filter((rival) => overlap(rival) > overlap(quantity)).length;
    const skipped = rivals.filter(
      (rival) => rival.origin === "given" && rival.sentence < quantity.sentence,
    ).length;
    const spent = Math.min(2, quantity.uses);
    traits.add(`${origin} ${spent} fits ${Math.min(3, overlap(quantity))} of ${Math.min(3, said.size >> 1)}`);
    traits.add(`${origin} ${spent} outranked ${Math.min(3, fitter)}`);
    traits.add(`${origin} ${spent} skips ${Math.min(3, skipped)}`);
    traits.add(`${origin} ${spent} latest ${quantity === this.#quantities.all.at(-1)}`);
    if (operands.includes(quantity)) traits.add(`${origin} twice`);
    quantity.uses++;
    operands.push(quantity);
    return { kind: quantity.origin, quantity };
  }

  /** Signs that some other quantity was called for. */
  #leftOut(calculation: Calculation, operands: readonly Quantity[]): string[] {
    const said = topicWords(`${calculation.before} ${calculation.after}`);
    const unused = this.#quantities.all.filter(({ uses }) => uses === 0);
    const reached = Math.max(-1, ...operands.map(({ sentence }) => sentence));
    return unused.flatMap((quantity) => {
      const origin = quantity.origin === "given" ? "given" : "result";
      const beside = operands.some(({ topic }) => topic === quantity.topic);
      const place = beside ? "beside" : Math.sign(quantity.sentence - reached);
      const named = `leaves ${origin} ${place} named ${Math.min(3, shared(said, quantity.topic))}`;
      return origin === "result"
        ? [named, ...[...said].map((word) => `leaves result, said ${word}`)]
        : [named];
    });
  }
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

function sizeOf(expression: Expression): number {
  const value = evaluate(expression);
  return (value && toReal(value)) ?? Number.NaN;
}
