import Fraction from "fraction.js";
import type { Expression } from "../../../math/expression/tree.js";
import type { Quantity } from "../stories/story.js";

export function numeral(value: number | Fraction): string {
  // From a float, `Fraction` searches for a near ratio. That suits a third, but not a decimal as written.
  const isDecimal = typeof value === "number" && /^-?[\d.]{1,15}$/.test(String(value));
  const { s, n, d } = new Fraction(isDecimal ? String(value) : value);
  const size = d === 1n ? `${n}.0` : `(/ ${n}.0 ${d}.0)`;
  return s < 0n ? `(- ${size})` : size;
}

/** SMT-LIB for an expression of the four operations and percentages, and null for any other. */
export function termOf(expression: Expression): string | null {
  if (expression.kind === "number") return numeral(expression.value);
  if (expression.kind === "unary" && expression.operator !== "degrees") {
    const operand = termOf(expression.operand);
    return operand && (expression.operator === "negate" ? `(- ${operand})` : `(/ ${operand} 100.0)`);
  }
  if (expression.kind !== "binary" || expression.operator === "^") return null;
  const [left, right] = [termOf(expression.left), termOf(expression.right)];
  return left && right && `(${expression.operator} ${left} ${right})`;
}

/** That each side equals the one before. A decimal may be rounded, or cut off, at its last digit. */
export function arithmeticOf(sides: readonly Expression[]): string | null {
  const terms = sides.map(termOf);
  if (terms.includes(null)) return null;
  const links = sides.slice(1).map((side, at) => {
    const gap = `(- ${terms[at]} ${terms[at + 1]})`;
    const size = side.kind === "unary" && side.operator === "negate" ? side.operand : side;
    if (size.kind !== "number" || size.decimals <= 0) return `(= ${gap} 0.0)`;
    const unit = numeral(new Fraction(1n, 10n ** BigInt(size.decimals)));
    return `(< (- ${unit}) ${gap} ${unit})`;
  });
  return `(and true ${links.join(" ")})`;
}

/** The story as equations. A trusted value takes the place of its quantity's definition. */
export function equationsOf(
  quantities: readonly Quantity[],
  trusted: ReadonlyMap<Quantity, number>,
): string[] {
  return quantities.map((quantity) => {
    const { name, value, definition } = quantity;
    if (!definition || trusted.has(quantity)) return `(= ${name} ${numeral(trusted.get(quantity) ?? value)})`;
    // Numerals in place of names keep products linear, which Z3 decides fastest.
    const operand = (part: Quantity): string =>
      !part.definition || trusted.has(part) ? numeral(trusted.get(part) ?? part.value) : part.name;
    const term = definition.rest.reduce(
      (left, [operator, right]) => `(${operator} ${left} ${operand(right)})`,
      operand(definition.first),
    );
    return `(= ${name} ${term})`;
  });
}
