import type { Mention } from "./mentions.js";
import type { Observer, Operand } from "./quantities.js";
/** Counts signs that a step's calculations, however well worked, are not the ones that the problem calls for. */
export class Misuses implements Observer {
  /** A rate is added, or a difference multiplied. */
  againstWording = 0;
  /** Money is added to things, or multiplied by money. */
  mixedMoney = 0;
  /** A given is combined with itself. */
  doubled = 0;
  /** A result is multiplied or divided by something that is in it already. */
  circular = 0;
  readonly #timesStated: ReadonlyMap<number, number>;

  /** A value that the problem states twice may well be used twice. */
  constructor(timesStated: ReadonlyMap<number, number>) {
    this.#timesStated = timesStated;
  }

  operation(operator: string, left: Operand, right: Operand): void {
    const adds = "+-".includes(operator);
    const once = ({ value }: Mention): boolean => this.#timesStated.get(value) === 1;
    const against = adds ? "scale" : "shift";
    if ([left, right].filter(({ given }) => given?.use === against && once(given)).length === 1)
      this.againstWording++;
    if (left.money !== null && right.money !== null) {
      if (adds ? left.money !== right.money : operator === "*" && left.money && right.money)
        this.mixedMoney++;
    }
    if (left.given && left.given === right.given && once(left.given)) this.doubled++;
    else if (!adds && left.sources.some((source) => once(source) && right.sources.includes(source)))
      this.circular++;
  }
}
