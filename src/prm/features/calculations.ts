import { readChains } from "../../checks/reading/chains.js";
import type { Expression } from "../../math/expression/tree.js";
import { rounded } from "./mentions.js";

/** A calculation that a step makes, whether or not it is right. */
export interface Calculation {
  readonly expression: Expression;
  readonly value: number;
  /** The text that leads up to it, and the text that follows its result. */
  readonly before: string;
  readonly after: string;
}

const REACH_BEFORE = 120;
const REACH_AFTER = 40;

export function statedCalculations(step: string): Calculation[] {
  let previousEnd = 0;
  return readChains(step).flatMap((chain) => {
    const side = chain.map(({ left }) => left).find((left) => left?.expression?.kind === "binary");
    const result = chain.at(-1)?.right;
    if (!side?.expression || result?.expression?.kind !== "number") return [];
    const before = step.slice(Math.max(previousEnd, side.start - REACH_BEFORE), side.start);
    previousEnd = result.end;
    const after = step.slice(result.end, result.end + REACH_AFTER).split(/\.(?:\s|$)/)[0] ?? "";
    return [
      { expression: side.expression, value: rounded(result.expression.value.valueOf()), before, after },
    ];
  });
}
