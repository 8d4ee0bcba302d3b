import { multiply, subtract } from "../../math/expression/operations.js";
import { nodesOf } from "../../math/expression/tree.js";
import { approximate, exact, sameValue, toComplex, toInteger } from "../../math/expression/value.js";
import type { Setting } from "../finding.js";
import { isLone, type Operand, type Quantity, quantityOf } from "../operand.js";
import { otherArithmetics, otherReadings } from "./readings.js";
import { couldBeRounding } from "./rounding.js";
import { areUnmeasured, namesMeasure, unitsAgree } from "./units.js";

/** Two sides that are said to be equal and, read literally, are not. */
export interface Mismatch {
  left: Operand;
  right: Operand;
  /** The sign is `≈`. */
  rough: boolean;
}

const realOf = ({ value }: Quantity): number => toComplex(value).re;

/** Whether the mismatch can only be an error in calculating. */
export function isMiscalculation(mismatch: Mismatch, setting: Setting): boolean {
  return (
    isWhollyRead(mismatch, setting) &&
    (isNearMiss(mismatch) || isBare(mismatch, setting)) &&
    !holdsInSomeReading(mismatch, setting) &&
    // With the budget spent, some reading may have gone untried.
    setting.budget.remaining > 0
  );
}

/** Within a fifth. Numbers of one digit are that close by chance. */
export function isNearMiss({ left, right }: Mismatch): boolean {
  const [a, b] = [realOf(left), realOf(right)];
  const isOneDigit = [a, b].every((value) => Number.isInteger(value) && Math.abs(value) < 10);
  return !isOneDigit && Math.abs(a - b) <= Math.max(Math.abs(a), Math.abs(b)) / 5;
}

/** Figures that are no quantity: `0930`, `0x21`, `4/19/1969`, `10-4-3`, `5–9`. */
const code = /(?<![\d.,}!] ?)0[\dx]|\d\/\d+\/\d|^\d+-\d+-\d+$|\d{4}-\d\d?-\d|[\d%]–\W?\d/;

/** Each side is all of what the writer equates, and each numeral, name and unit in it has one meaning. */
function isWhollyRead({ left, right }: Mismatch, { notation }: Setting): boolean {
  const source = `${left.source} ${right.source}`;
  // `Day 2 = 3 * 5`, `5 km = 5 * 1000`.
  const isLabel =
    isLone(left.expression) && (left.followsWord || left.units.length > 0 || /[%°$€£]/.test(left.text));
  // `e` and `i` are as often unknowns as constants, and an inverse angle may be in any unit or quadrant.
  const hasDoubtfulName = [left, right]
    .flatMap(({ expression }) => nodesOf(expression))
    .some(
      (node) =>
        "name" in node && (node.name === "i" ? !notation.complex : /^(?:e|infinity|arc\w+)$/.test(node.name)),
    );
  // In a sum of sines, the index may count degrees.
  const hasUnmarkedAngle =
    /sum|prod|dots|\.\.\./.test(source) &&
    /sin|cos|tan|cot|sec|csc/.test(source) &&
    !/circ|°|pi|π/.test(source);
  // In most programming languages, `12 ^ 1` is 13.
  const mayBeXor = notation.isSpecialised && !left.isTypeset && /\d ?\^ ?\d/.test(source);
  return (
    [left, right].every(({ uncertain, text }) => !uncertain && !code.test(text)) &&
    !isLabel &&
    !hasDoubtfulName &&
    !hasUnmarkedAngle &&
    !mayBeXor &&
    (notation.counting || !source.includes("C")) &&
    unitsAgree(left, right, notation.english !== null)
  );
}

/**
 * A value that is far from the right one may be in another unit, or come of a rule that goes unsaid. So it counts only
 * in a calculation on pure numbers: one typeset as a formula, or one in an exercise, with no measure near it.
 */
function isBare({ left, right }: Mismatch, { text, notation }: Setting): boolean {
  if (!areUnmeasured(left, right, notation.english)) return false;
  if (left.isTypeset) return true;
  // `9-5` may be a range or a score, `3/1` odds, and `3/15 + 14 = 3/29` two dates.
  const isOneFigure = isLone(left.expression) || /^\d+[-/]\d+$|\d-\d.* | .*\d-\d/.test(left.source);
  const mayBeDates = /^\d+\/\d+ ?[-+] ?\d+$/.test(left.source) && /^\d+\/\d+$/.test(right.source);
  return !isOneFigure && !mayBeDates && notation.isExercise && !namesMeasure(text);
}

function holdsInSomeReading(mismatch: Mismatch, setting: Setting): boolean {
  const { left, right, rough } = mismatch;
  const { notation } = setting;
  const readingsOf = (side: Operand): Quantity[] => [
    side,
    ...otherReadings(side, notation).flatMap((reading) => quantityOf(reading, setting) ?? []),
  ];
  // `3 + 4 = 7 * 2` starts the next calculation with the result of the last.
  const starts: Quantity[] = [];
  for (let part = right.expression; part.kind === "binary" && part.operator !== "^"; part = part.left) {
    const start =
      nodesOf(part.left).filter(({ kind }) => kind === "number").length <= 2 &&
      quantityOf(part.left, setting);
    if (start) starts.push(start);
  }
  const scaled = factorsOf(mismatch, setting).flatMap((factor) => {
    const value = multiply(left.value, approximate(factor) ?? exact(1));
    return value ? { expression: left.expression, value } : [];
  });
  const [lefts, rights] = [readingsOf(left), readingsOf(right)];
  const agree = (a: Quantity, b: Quantity): boolean =>
    sameValue(a.value, b.value) || couldBeRounding(a, b, rough, notation);
  return (
    lefts.some((a) => rights.some((b) => agree(a, b))) ||
    starts.some((start) =>
      toInteger(start.value) === null ? agree(left, start) : sameValue(left.value, start.value),
    ) ||
    scaled.some((a) => sameValue(a.value, right.value) || (realOf(right) % 1 !== 0 && agree(a, right))) ||
    isCongruence(mismatch, setting) ||
    otherArithmetics(`${left.source} = ${right.source}`, notation).some((arithmetic) => {
      const [a, b] = [left, right].map(({ expression }) => quantityOf(arithmetic(expression), setting));
      return !!a && !!b && sameValue(a.value, b.value);
    })
  );
}

/** What the result may have been multiplied by without a word: a prefix, a rate in the prompt, or the sign of a loss. */
function factorsOf({ left, right }: Mismatch, { notation }: Setting): number[] {
  const hasUnit = right.units.length > 0 || /[$€£]/.test(right.text);
  const factors = [
    ...(notation.hasMeasures ? [10, 100, 1e3, 1e6, 1e9, 12, 60, 3_600] : []),
    ...(hasUnit ? notation.numbers.flatMap((number) => [number, 1 + number / 100, 1 - number / 100]) : []),
  ];
  const isDifference =
    left.expression.kind === "binary" && left.expression.operator === "-" && realOf(left) < 0;
  return [
    ...factors.flatMap((factor) => [factor, 1 / factor]),
    ...(isDifference && (hasUnit || !left.isTypeset) ? [-1] : []),
  ];
}

/** Check digits, clocks, letters, compasses and machine words. */
const customaryModuli = [9, 12, 24, 26, 60, 360, 2 ** 8, 2 ** 16, 2 ** 32, 2 ** 64];

/** `7 * 8 = 6`, where only last digits matter. A fraction stands for an inverse. */
function isCongruence({ left, right }: Mismatch, { notation }: Setting): boolean {
  const difference = subtract(left.value, right.value);
  if (difference?.kind !== "exact") return false;
  const [before, after] = [Math.abs(realOf(left)), Math.abs(realOf(right))];
  const operands = nodesOf(left.expression).flatMap((node) =>
    node.kind === "number" ? node.value.valueOf() : [],
  );
  // A modulus that goes unnamed shows itself in that no number passes it.
  const unnamed = [...customaryModuli, ...notation.numbers]
    .filter(
      (modulus) =>
        Number.isInteger(modulus) &&
        modulus > Math.max(1, after, ...operands) &&
        toInteger(left.value) !== null,
    )
    .map(BigInt);
  return [...notation.moduli, ...unnamed].some(
    (modulus) => difference.fraction.n % modulus === 0n && (after < before || after <= modulus),
  );
}
