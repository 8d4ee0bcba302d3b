import { LRUCache } from "lru-cache";
import { limits } from "../../core/limits.js";
import type { Expression } from "../expression/tree.js";
import type { Answer, Group, Quantity, Relation, Time } from "./answer.js";
import { normalise } from "./normalise.js";
import { readAnswer } from "./read.js";
import { constantRatio, sameExpression } from "./same-expression.js";

// A vote compares every pair of its answers.
const parsed = new LRUCache<string, { text: string; answer: Answer }>({
  max: 1_024,
  memoMethod: (written) => {
    const text = normalise(written);
    return { text, answer: readAnswer(text) };
  },
});

/**
 * Whether two final answers have the same value. It is symmetric but not transitive, as a unit or a name may
 * be left off: `5` is both `5 cm` and `5 m`.
 */
export function sameAnswer(a: string, b: string): boolean {
  if (a === b) return true;
  if (Math.max(a.length, b.length) > limits.referenceLength) return false;
  const [first, second] = [parsed.memo(a < b ? a : b), parsed.memo(a < b ? b : a)];
  return first.text === second.text || same(first.answer, second.answer);
}

function same(a: Answer, b: Answer): boolean {
  if (a.kind === "quantity" && b.kind === "quantity") return sameQuantity(a, b);
  if (a.kind === "group" && b.kind === "group") return sameGroup(a, b);
  if (a.kind === "relation" && b.kind === "relation") return sameRelation(a, b);
  if (a.kind === "time" && b.kind === "time") return sameTime(a, b);
  if (a.kind === "choices" && b.kind === "choices") return a.letters === b.letters;
  if (a.kind === "words" && b.kind === "words") return a.key === b.key;
  return standsFor(a, b) || standsFor(b, a);
}

/** Whether `a` can be read as an answer of another kind. */
function standsFor(a: Answer, b: Answer): boolean {
  if (a.kind === "relation") return a.names && same(a.right, b);
  return a.kind === "time" && b.kind === "quantity" && !!a.asNumber && sameExpression(a.asNumber, b.written);
}

function sameQuantity(a: Quantity, b: Quantity): boolean {
  if (a.unit && b.unit) {
    return a.unit.dimension === b.unit.dimension && sameExpression(a.unit.converted, b.unit.converted);
  }
  if (sameExpression(a.written, b.written)) return true;
  const [unit, bare] = a.unit ? [a.unit, b] : [b.unit, a];
  return unit?.dimension === "number" && sameExpression(unit.converted, bare.written);
}

function sameGroup(a: Group, b: Group): boolean {
  if (a.items.length !== b.items.length) return false;
  const shapes = new Set([a.shape, b.shape]);
  if ([...shapes].every((shape) => shape === "list" || shape === "set"))
    return sameInAnyOrder(a.items, b.items);
  // A tuple may be written without its brackets.
  if (shapes.size > 1 && !(shapes.has("list") && shapes.has("()"))) return false;
  return a.items.every((item, index) => {
    const other = b.items[index];
    return other !== undefined && same(item, other);
  });
}

function sameInAnyOrder(a: readonly Answer[], b: readonly Answer[]): boolean {
  const unmatched = [...b];
  return a.every((item) => {
    const index = unmatched.findIndex((other) => same(item, other));
    return index >= 0 && unmatched.splice(index, 1).length > 0;
  });
}

function sameRelation(a: Relation, b: Relation): boolean {
  if (a.operator !== b.operator) return false;
  if (same(a.left, b.left) && same(a.right, b.right)) return true;
  const [x, y] = [difference(a), difference(b)];
  const factor = x && y && constantRatio(x, y);
  return !!factor && (factor > 0 || a.operator === "=" || a.operator === "≠");
}

function difference({ left, right }: Relation): Expression | null {
  if (left.kind !== "quantity" || right.kind !== "quantity" || left.unit || right.unit) return null;
  return { kind: "binary", operator: "-", left: left.written, right: right.written };
}

function sameTime(a: Time, b: Time): boolean {
  const apart = Math.abs(a.minutes - b.minutes);
  return apart === 0 || (apart === 12 * 60 && (a.eitherHalf || b.eitherHalf));
}
