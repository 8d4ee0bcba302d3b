import { LRUCache } from "lru-cache";
import { limits } from "../../core/limits.js";
import type { Expression } from "../expression/tree.js";
import type { Answer, Group, Quantity, Relation, Time } from "./answer.js";
import { type Code, readCode, sameCode } from "./literal.js";
import { normalise } from "./normalise.js";
import { isPhysical } from "./quantity.js";
import { namesEach, readAnswer } from "./read.js";
import { constantRatio, type Effort, sameExpression } from "./same-expression.js";

interface Parsed {
  readonly text: string;
  readonly answer: Answer;
  readonly code: Code;
}

// A search counts its votes again and again.
const parsed = new LRUCache<string, Parsed>({
  max: 1_024,
  memoMethod: (written) => {
    const text = normalise(written);
    return { text, answer: readAnswer(text), code: readCode(written) };
  },
});

/** In units of about one operation on small numbers. Ordinary answers take tens. */
const WORK_PER_PAIR = 30_000;
const WORK_PER_CHARACTER = 3;

export type SameAnswer = (a: string, b: string) => boolean;

/**
 * Whether two final answers have the same value. It is symmetric but not transitive, as a unit or a name may
 * be left off: `5` is both `5 cm` and `5 m`. What is too costly to work out is compared as written.
 */
export function sameAnswer(a: string, b: string): boolean {
  return answerComparer()(a, b);
}

/** As `sameAnswer`, for many comparisons that share one bound on their work. Past it, only equal texts match. */
export function answerComparer(work = WORK_PER_PAIR): SameAnswer {
  const effort: Effort = { remaining: work, samples: new Map() };
  // Each is paid for once, whether or not `parsed` has it, so that results repeat.
  const seen = new Map<string, Parsed>();
  const read = (written: string): Parsed => {
    if (!seen.has(written)) {
      effort.remaining -= WORK_PER_CHARACTER * written.length;
      seen.set(written, parsed.memo(written));
    }
    return seen.get(written) as Parsed;
  };
  return (a, b) => {
    if (a === b) return true;
    if (effort.remaining <= 0 || Math.max(a.length, b.length) > limits.referenceLength) return false;
    const [first, second] = a < b ? [read(a), read(b)] : [read(b), read(a)];
    return sameCode(first.code, second.code) ?? sameParsed(first, second, effort);
  };
}

/**
 * Numbers answers by their value, from 0. One joins a group only if it equals all that are in it, or a bare `68` would
 * unite `68 J` with `68 kJ`.
 */
export function answerGrouper(same: SameAnswer = sameAnswer): (answer: string) => number {
  const groups: string[][] = [];
  const bySpelling = new Map<string, number>();
  return (answer) => {
    if (!bySpelling.has(answer)) {
      const known = groups.findIndex((group) => group.every((member) => same(member, answer)));
      groups[known]?.push(answer);
      bySpelling.set(answer, known < 0 ? groups.push([answer]) - 1 : known);
    }
    return bySpelling.get(answer) as number;
  };
}

function sameParsed(a: Parsed, b: Parsed, effort: Effort): boolean {
  const isAll = (pattern: RegExp): boolean => pattern.test(a.text) && pattern.test(b.text);
  const areAlike = a.text.toLowerCase() === b.text.toLowerCase();
  // As products, `abc` and `cba` would be equal.
  if (isAll(/^[a-z]{3,}$/i) || (areAlike && isAll(/^(?=.*\p{L}{4})[\p{L} ,.'-]+$/u))) return areAlike;
  // As lists, the decimals `2,5` and `5,2` would be equal.
  if (isAll(/^\d+,\d+$/)) return areAlike;
  return a.text === b.text || same(a.answer, b.answer, effort);
}

function same(a: Answer, b: Answer, effort: Effort): boolean {
  if (effort.remaining-- <= 0) return false;
  if (a.kind === "quantity" && b.kind === "quantity") return sameQuantity(a, b, effort);
  if (a.kind === "group" && b.kind === "group") return sameGroup(a, b, effort);
  if (a.kind === "relation" && b.kind === "relation") return sameRelation(a, b, effort);
  if (a.kind === "time" && b.kind === "time") return sameTime(a, b);
  if (a.kind === "either" && b.kind === "either") return same(a.forms[0], b.forms[0], effort);
  if (a.kind === "choices" && b.kind === "choices") return a.letters === b.letters;
  if (a.kind === "words" && b.kind === "words") return a.key === b.key;
  return standsFor(a, b, effort) || standsFor(b, a, effort);
}

/** Whether `a` can be read as an answer of another kind. */
function standsFor(a: Answer, b: Answer, effort: Effort): boolean {
  if (a.kind === "either") return a.forms.some((form) => same(form, b, effort));
  if (a.kind === "choices")
    return (
      b.kind === "quantity" &&
      b.written.kind === "variable" &&
      b.written.name === a.letters.toLowerCase() &&
      a.letters.length === 1
    );
  if (a.kind === "relation") return a.names && same(a.right, b, effort);
  return (
    a.kind === "time" &&
    b.kind === "quantity" &&
    !!a.asNumber &&
    sameExpression(a.asNumber, b.written, effort)
  );
}

function sameQuantity(a: Quantity, b: Quantity, effort: Effort): boolean {
  const isWithin = ({ label = [] }: Quantity, other: Quantity): boolean =>
    label.every((word) => other.label?.includes(word));
  if (!isWithin(a, b) && !isWithin(b, a)) return false;
  // A label may be a unit that we do not know, and then the other's is not one that was left off.
  const clashes = (measured: Quantity, other: Quantity): boolean =>
    isPhysical(measured.unit) && !other.unit && !isWithin(other, measured);
  if (clashes(a, b) || clashes(b, a)) return false;
  if (a.unit && a.unit.dimension === b.unit?.dimension)
    return sameExpression(a.unit.converted, b.unit.converted, effort);
  const scalesTo = ({ unit }: Quantity, other: Quantity): boolean =>
    (unit?.dimension === "scale" || (unit?.dimension === "number" && !other.unit)) &&
    sameExpression(unit.converted, other.written, effort);
  return (
    (!(a.unit && b.unit) && sameExpression(a.written, b.written, effort)) || scalesTo(a, b) || scalesTo(b, a)
  );
}

function sameGroup(a: Group, b: Group, effort: Effort): boolean {
  if (a.items.length !== b.items.length || (a.variable && b.variable && a.variable !== b.variable))
    return false;
  const shapes = new Set([a.shape, b.shape]);
  const isUnordered =
    [...shapes].every((shape) => shape === "list" || shape === "set") || [...shapes].join() === "or";
  if (isUnordered && namesEach(a) === namesEach(b)) return sameInAnyOrder(a.items, b.items, effort);
  // A tuple may be written without its brackets.
  if (shapes.size > 1 && !(shapes.has("list") && shapes.has("()"))) return false;
  return a.items.every((item, index) => {
    const other = b.items[index];
    return other !== undefined && same(item, other, effort);
  });
}

function sameInAnyOrder(a: readonly Answer[], b: readonly Answer[], effort: Effort): boolean {
  const unmatched = [...b];
  return a.every((item) => {
    const index = unmatched.findIndex((other) => same(item, other, effort));
    return index >= 0 && unmatched.splice(index, 1).length > 0;
  });
}

function sameRelation(a: Relation, b: Relation, effort: Effort): boolean {
  if (a.operator !== b.operator) return false;
  if (same(a.left, b.left, effort) && same(a.right, b.right, effort)) return true;
  const [x, y] = [difference(a), difference(b)];
  const factor = x && y && constantRatio(x, y, effort);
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
