import type { Expression } from "../../math/expression/tree.js";
import type { Calculation } from "./calculations.js";
import { COMMON } from "./ledger.js";
import { formsOf, givensOf, type Mention, mentionsIn, rounded } from "./mentions.js";

/** A number in a word problem's working. */
interface Quantity {
  /** The givens that went into it, each as often as it did. */
  readonly sources: readonly Mention[];
  /** Null for a number of no known kind. */
  readonly money: boolean | null;
  /** Something went into it that no calculation was seen to give, so `sources` may be short. */
  readonly opaque?: boolean;
  /** Set where it is a given itself. */
  readonly given?: Mention;
}

/** Signs that a step's calculations, however well worked, are not the ones that the story calls for. */
export interface Misuses {
  /** A rate is added, or a difference multiplied. */
  againstWording: number;
  /** Money is added to things, or multiplied by money. */
  mixedMoney: number;
  /** A given is combined with itself. */
  doubled: number;
  /** A result is multiplied or divided by something that is in it already. */
  circular: number;
}

const CONSTANT: Quantity = { sources: [], money: null };
const UNKNOWN: Quantity = { ...CONSTANT, opaque: true };
/** A chain of doublings would otherwise double the list each time. */
const SOURCES_KEPT = 64;

/** Follows a word problem's givens through the calculations of its solution. */
export class Flow {
  readonly #givens: Mention[];
  readonly #repeated: Set<number>;
  readonly #quantities = new Map<number, Quantity>();

  constructor(problem: string) {
    this.#givens = givensOf(problem);
    const seen = new Set<number>();
    this.#repeated = new Set(
      mentionsIn(problem)
        .map(({ value }) => value)
        .filter((value) => seen.has(value) || !seen.add(value)),
    );
    const quantityOf = (given: Mention): Quantity => ({
      sources: [given],
      money: given.percent || given.spelt ? null : given.money,
      given,
    });
    for (const given of this.#givens)
      for (const form of formsOf(given)) this.#quantities.set(form, quantityOf(given));
    // A given's own value wins over another's other forms.
    for (const given of this.#givens) this.#quantities.set(rounded(given.value), quantityOf(given));
  }

  record(calculations: readonly Calculation[]): Misuses {
    const misuses: Misuses = { againstWording: 0, mixedMoney: 0, doubled: 0, circular: 0 };
    for (const { expression, value } of calculations) {
      const { sources, money, opaque } = this.#follow(expression, misuses);
      // Where two quantities share a value, a later calculation may mean either.
      const twin = this.#quantities.get(value);
      const others = twin?.sources.filter((source) => !sources.includes(source)) ?? [];
      this.#quantities.set(value, {
        sources: [...sources, ...others],
        opaque,
        money: twin && twin.money !== money ? null : money,
      });
    }
    return misuses;
  }

  /** The givens that did not go into `answer`. None, where the way to it could not be followed. */
  ignoredBy(answer: number): number {
    const { sources, opaque } = this.#quantities.get(rounded(answer)) ?? UNKNOWN;
    return opaque ? 0 : this.#givens.filter((given) => !sources.includes(given)).length;
  }

  #follow(expression: Expression, misuses: Misuses): Quantity {
    if (expression.kind === "number") {
      const value = rounded(expression.value.valueOf());
      return this.#quantities.get(value) ?? (COMMON.has(value) ? CONSTANT : UNKNOWN);
    }
    if (expression.kind === "unary") return this.#follow(expression.operand, misuses);
    if (expression.kind !== "binary") return UNKNOWN;

    const [left, right] = [this.#follow(expression.left, misuses), this.#follow(expression.right, misuses)];
    const adds = "+-".includes(expression.operator);
    const once = ({ value }: Mention): boolean => !this.#repeated.has(value);
    const against = adds ? "scale" : "shift";
    if ([left, right].filter(({ given }) => given?.use === against && once(given)).length === 1)
      misuses.againstWording++;
    if (left.money !== null && right.money !== null) {
      if (adds ? left.money !== right.money : expression.operator === "*" && left.money && right.money)
        misuses.mixedMoney++;
    }
    if (left.given && left.given === right.given && once(left.given)) misuses.doubled++;
    else if (!adds && left.sources.some((source) => once(source) && right.sources.includes(source)))
      misuses.circular++;

    const dividesMoney = expression.operator === "/" && right.money;
    const money = dividesMoney ? null : left.money || right.money || (left.money ?? right.money);
    return {
      sources: [...left.sources, ...right.sources].slice(0, SOURCES_KEPT),
      money,
      opaque: left.opaque || right.opaque,
    };
  }
}
