import type { Check } from "../core/verify-schema.js";
import { multiply } from "../math/expression/operations.js";
import {
  approximate,
  exact,
  formatValue,
  sameValue,
  toComplex,
  type Value,
} from "../math/expression/value.js";
import { isExcused } from "./excuses.js";
import { isLone, type Operand, operandOf, type Setting } from "./operand.js";
import type { Chain, Link } from "./reading/side.js";
import { isRounded } from "./rounding.js";
import { isAsserted, isOnTrial, isSupposed } from "./stance.js";

/** Judges each `=` or `≈` of a chain that has no unknown on either side. */
export function checkArithmetic(chain: Chain, setting: Setting): Check[] {
  return chain.flatMap((link, index) => {
    // In `1/2 < x < 3/4 = 0.5 < x < 0.75`, the sign joins two statements.
    if (isInequality(chain[index - 1]) && isInequality(chain[index + 1])) return [];
    return checkLink(link, chain, setting) ?? [];
  });
}

function isInequality(link: Link | undefined): boolean {
  return link !== undefined && "<>≤≥".includes(link.relation);
}

function checkLink(link: Link, chain: Chain, setting: Setting): Check | null {
  if (link.relation !== "=" && link.relation !== "≈") return null;
  const left = operandOf(link.left, setting);
  const right = left && operandOf(link.right, setting);
  // `2 = 120` is no calculation, but a conversion, a label or a contradiction reached on purpose.
  if (!left || !right || (isLone(left.expression) && isLone(right.expression))) return null;

  const rough = link.relation === "≈";
  const claim = `${left.text}${left.suffix} ${link.relation} ${right.text}`;
  if (sameValue(left.value, right.value) || isRounded(left, right, rough)) {
    return { kind: "arithmetic", status: "verified", claim };
  }
  // What is denied of a chain is its first claim or its result, and never the working between.
  const isWorking = link !== chain[0] && link !== chain.at(-1);
  if (isWorking ? isSupposed(setting.text, link.position) : !isAsserted(setting.text, link.position))
    return null;
  if (chain.length === 1 && isOnTrial(setting.text, link.position)) return null;
  const expandsPowers = chain.length <= 8 && chain.some((other) => /\^.*\+/.test(other.left?.source ?? ""));
  if (isExcused({ left, right, rough, continues: link !== chain.at(-1), expandsPowers }, setting))
    return null;
  // With the budget spent, some excuse may have gone untried.
  if (setting.budget.remaining <= 0) return null;

  const [worked, stated] = isLone(left.expression) ? [right, left] : [left, right];
  return { kind: "arithmetic", status: "refuted", claim, expected: inStyleOf(stated, worked.value) };
}

/** The right value, as a percentage, a decimal or a fraction, to match the wrong one. */
function inStyleOf(stated: Operand, value: Value): string {
  const isPercentage = stated.expression.kind === "unary" && stated.expression.operator === "percent";
  const scaled = (isPercentage && multiply(value, exact(100))) || value;
  const written = formatValue(scaled);
  const decimal = written.includes("/") && stated.source.includes(".") && approximate(toComplex(scaled).re);
  if (scaled.kind === "exact" && /\/|frac/.test(stated.source) && !decimal)
    return scaled.fraction.toFraction();
  return (decimal ? formatValue(decimal) : written) + (isPercentage ? "%" : "");
}
