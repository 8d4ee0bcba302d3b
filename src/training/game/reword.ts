import type { Random } from "../../core/random.js";
import { type Calculation, calculationsIn, isNumber } from "../../data/injector/calculations.js";
import { exchange, type Patch, patched } from "../../data/injector/rewrite.js";

const LEADS = ["", "", "So ", "Now, ", "This means that ", "From this, "];
const SIGNS: Record<string, readonly string[]> = {
  "*": ["*", "×", "x", "·"],
  "/": ["/", "÷"],
  "-": ["-", "−"],
};

/** The same step in other words and signs, with some calculations turned round. It is exactly as true as before. */
export function reword(step: string, random: Random): string {
  const patches = calculationsIn(step).flatMap((calculation) => [
    ...(random.chance(0.5) ? commuted(step, calculation) : []),
    ...calculation.tokens.flatMap((token) => {
      const plain = step[token.start] !== "\\" && step[token.end] === " ";
      const signs = plain ? SIGNS[token.term] : undefined;
      return signs ? [{ ...token, text: random.pick(signs) }] : [];
    }),
  ]);
  return patched(step, patches).replace(/^(?:The|There|Then|It|He|She|They|We|Each|That|This)\b/, (word) => {
    const lead = random.pick(LEADS);
    return lead ? lead + word.toLowerCase() : word;
  });
}

function commuted(step: string, calculation: Calculation): readonly Patch[] {
  const [first, operator, second] = calculation.tokens;
  if (calculation.tokens.length !== 3 || !first || !second || !isNumber(first.term)) return [];
  // A unit or a currency sign would stay behind, and be attached to the wrong number.
  const bare = /^[^$]?[\d.,]+ ?(?:[+*×x·]|\\times|\\cdot) ?[\d.,]+ ?=/.test(
    step.slice(Math.max(0, first.start - 1)),
  );
  return bare && ["+", "*"].includes(String(operator?.term))
    ? exchange(step, calculation, first, second).patches
    : [];
}
