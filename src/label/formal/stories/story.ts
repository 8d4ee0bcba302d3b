import type { Random } from "../../../core/random.js";

export type Operator = "+" | "-" | "*" | "/";

/** A number of a story: one that it gives, or one that a line of its solution works out. */
export interface Quantity {
  readonly name: string;
  readonly value: number;
  /** Null for a given, and for the size of a unit. */
  readonly definition: Definition | null;
}

/** Worked from left to right. */
export interface Definition {
  readonly first: Quantity;
  readonly rest: readonly (readonly [Operator, Quantity])[];
  /** The line of the solution that works it out. */
  readonly line: string;
}

type Calculation =
  readonly [Quantity, Operator, Quantity] | readonly [Quantity, "*", Quantity, Operator, Quantity];

const OPERATIONS: Record<Operator, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};

/** A word problem, its solution and its formal model, written side by side so that they agree. */
export class Story {
  readonly random: Random;
  readonly sentences: string[] = [];
  readonly quantities: Quantity[] = [];

  constructor(random: Random) {
    this.random = random;
  }

  given(low: number, high: number, step = 1): Quantity {
    const values = Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, at) => low + at * step);
    return this.oneOf(values.length > 0 ? values : [low]);
  }

  /** A given, where possible with a value that is new to the story, so that a number names one quantity. */
  oneOf(values: readonly number[]): Quantity {
    const fresh = values.filter((value) => this.quantities.every((known) => known.value !== value));
    return this.exactly(this.random.pick(fresh.length > 0 ? fresh : values));
  }

  exactly(value: number): Quantity {
    return this.#add(value, null);
  }

  /** A given that divides `whole`. Where none does, the story comes out uneven and is thrown away. */
  divisorOf(whole: Quantity, most = 12): Quantity {
    const candidates = Array.from({ length: most - 1 }, (_, at) => at + 2);
    const divisors = candidates.filter((value) => whole.value % value === 0 && value < whole.value);
    return this.oneOf(divisors.length > 0 ? divisors : candidates);
  }

  percentageOf(whole: Quantity): Quantity {
    const even = [5, 10, 15, 20, 25, 30, 35, 40, 45, 60, 75].filter((p) => (whole.value * p) % 100 === 0);
    return this.oneOf(even.length > 0 ? even : [10]);
  }

  /** Adds one of the phrasings to the problem. */
  tell(...phrasings: string[]): void {
    this.sentences.push(this.random.pick(phrasings));
  }

  /** Adds one of the phrasings to the solution, with the worked calculation in place of its `#`. */
  work(calculation: Calculation, ...phrasings: string[]): Quantity {
    const first = calculation[0];
    const rest: [Operator, Quantity][] = [[calculation[1], calculation[2]]];
    if (calculation.length === 5) rest.push([calculation[3], calculation[4]]);
    const value = rest.reduce((left, [sign, right]) => OPERATIONS[sign](left, right.value), first.value);
    const written = [first.value, ...rest.flatMap(([sign, right]) => [sign, right.value]), "=", value];
    const line = this.random.pick(phrasings).replace("#", written.join(" "));
    return this.#add(value, { first, rest, line });
  }

  #add(value: number, definition: Definition | null): Quantity {
    const quantity = { name: `q${this.quantities.length}`, value, definition };
    this.quantities.push(quantity);
    return quantity;
  }
}

export function operandsOf({ definition }: Quantity): Quantity[] {
  return definition ? [definition.first, ...definition.rest.map(([, operand]) => operand)] : [];
}
