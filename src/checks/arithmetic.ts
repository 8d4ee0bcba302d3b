import { multiply } from "../math/expression/operations.js";
import { approximate, exact, formatValue, sameValue, toComplex } from "../math/expression/value.js";
import { type Finding, type Setting, spanOf } from "./finding.js";
import { isLone, type Operand, operandOf } from "./operand.js";
import { isMiscalculation, isNearMiss } from "./proof/miscalculation.js";
import { isRounded } from "./proof/rounding.js";
import { isOnTrial } from "./proof/stance.js";
import type { Chain, Link } from "./reading/side.js";

/** A decimal has ten digits, so from here on it would have none after its point. */
const LARGEST_DECIMAL = 1e9;

/** Judges each `=` or `≈` of a chain that has no unknown on either side. */
export function checkArithmetic(chain: Chain, setting: Setting): Finding[] {
  return chain.flatMap((link, index) => {
    // In `1/2 < x < 3/4 = 0.5 < x < 0.75`, the sign joins two statements.
    if (isInequality(chain[index - 1]) && isInequality(chain[index + 1])) return [];
    return checkLink(link, chain, setting) ?? [];
  });
}

function isInequality(link: Link | undefined): boolean {
  return link !== undefined && "<>≤≥".includes(link.relation);
}

function checkLink(link: Link, chain: Chain, setting: Setting): Finding | null {
  if (link.relation !== "=" && link.relation !== "≈") return null;
  const left = operandOf(link.left, setting);
  const right = left && operandOf(link.right, setting);
  // `2 = 120` is no calculation, but a conversion, a label or a contradiction reached on purpose.
  if (!left || !right || (isLone(left.expression) && isLone(right.expression))) return null;

  const mismatch = { left, right, rough: link.relation === "≈" };
  const found = {
    kind: "arithmetic",
    claim: `${left.text}${left.suffix} ${link.relation} ${right.text}`,
    ...spanOf(link),
  };
  if (sameValue(left.value, right.value) || isRounded(left, right, mismatch.rough))
    return { ...found, status: "verified" };

  // A guess is tried against the value that an equation asks for, and `==` is a test.
  const { text, notation } = setting;
  const meetsTarget = isLone(right.expression) && notation.targets.includes(toComplex(right.value).re);
  if (chain.length === 1 && (meetsTarget || isOnTrial(text, link.position))) return null;
  if (text.startsWith("==", link.position) || !isMiscalculation(mismatch, setting)) return null;

  const [worked, stated] = isLone(left.expression) ? [right, left] : [left, right];
  return {
    ...found,
    status: "refuted",
    expected: inStyleOf(stated, worked),
    // What is supposed or denied of a chain is its first claim or its result, and never the working between.
    isInference: link !== chain[0] && link !== chain.at(-1),
    isNearMiss: isNearMiss(mismatch),
  };
}

/** The right value, as a percentage, a decimal or a fraction, to match the wrong one. */
function inStyleOf(stated: Operand, { value, source }: Operand): string {
  const isPercentage = stated.expression.kind === "unary" && stated.expression.operator === "percent";
  const scaled = (isPercentage && multiply(value, exact(100))) || value;
  const written = formatValue(scaled);
  const isFraction = /\/|frac/.test(stated.source);
  // To say that 417 / 23 is 417/23 would tell nothing.
  const restates = digitsOf(source) === digitsOf(written) && !isFraction;
  const { re } = toComplex(scaled);
  const wantsDecimal = written.includes("/") && (stated.source.includes(".") || restates);
  const decimal = wantsDecimal && Math.abs(re) < LARGEST_DECIMAL && approximate(re);
  if (scaled.kind === "exact" && isFraction && !decimal) return scaled.fraction.toFraction();
  return (decimal ? formatValue(decimal) : written) + (isPercentage ? "%" : "");
}

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}
