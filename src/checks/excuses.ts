import { multiply, subtract } from "../math/expression/operations.js";
import { nodesOf } from "../math/expression/tree.js";
import { exact, sameValue, toComplex } from "../math/expression/value.js";
import { isLone, type Operand, type Quantity, quantityOf, type Setting } from "./operand.js";
import { otherReadings } from "./other-readings.js";
import { couldBeRounding } from "./rounding.js";
import { couldBeConversion, countsSomethingElse } from "./units.js";

/** Two sides that are said to be equal and, read literally, are not. */
export interface Mismatch {
  left: Operand;
  right: Operand;
  /** The sign is `≈`. */
  rough: boolean;
  /** The chain goes on after `right`. */
  continues: boolean;
  /** The chain adds up powers, as when a numeral is turned into base ten. */
  expandsPowers: boolean;
}

type Excuse = (mismatch: Mismatch, setting: Setting) => boolean;

const isTangledInWords: Excuse = ({ left, right }) => left.uncertain || right.uncertain;

/** `Day 2 = 3 * 5`, `25% of it = 0.25 * 16`. */
const isLabel: Excuse = ({ left }) =>
  isLone(left.expression) && (left.followsWord || left.units.length > 0 || left.source.includes("%"));

/** `2/3 = $20` says what a share is worth. */
const namesShare: Excuse = ({ left, right }) =>
  /^[1-9]\/(?:[2-9]|1[02])$/.test(left.source) &&
  toComplex(left.value).re < 1 &&
  toComplex(right.value).re > 1;

/** `pages 3-5 = 3 pages`. */
const isRange: Excuse = ({ left, right }) => {
  const excess = toComplex(right.value).re + toComplex(left.value).re;
  return (
    left.followsWord &&
    /^\d+-\d+$/.test(left.source) &&
    toComplex(left.value).re < 0 &&
    (excess === 0 || excess === 1)
  );
};

/** A `3-4-5` triangle. */
const listsSides: Excuse = ({ left, right }) =>
  [left, right].every(({ source }) => /^\d+-\d+-\d+$/.test(source));

/** `0900 - 0130 = 0730`. */
const isClockTime: Excuse = ({ left }) => /(?<![\d.,}!])0\d/.test(left.source);

/** `e` and `i` are as often unknowns as constants, and an inverse angle may be in any unit or quadrant. */
const hasDoubtfulName: Excuse = ({ left, right }, { conventions }) =>
  [...nodesOf(left.expression), ...nodesOf(right.expression)].some(
    (node) =>
      "name" in node &&
      (node.name === "i" ? !conventions.complex : /^(?:e|infinity|arc\w+)$/.test(node.name)),
  );

/** In a sum of sines, the index may count degrees. */
const hasUnmarkedAngle: Excuse = ({ left, right }) =>
  [left, right].some(
    ({ source }) =>
      /sum|prod|dots|\.\.\./.test(source) &&
      /sin|cos|tan|cot|sec|csc/.test(source) &&
      !/circ|°|pi|π/.test(source),
  );

const isInAnotherBase: Excuse = ({ left, right, expandsPowers }, { conventions }) =>
  conventions.nonstandard && (!expandsPowers || `${left.source}${right.source}`.includes("_"));

/** `C(5, 2)` may be a point, or a function of the problem's own. */
const mayNotBeBinomial: Excuse = ({ left, right }, { conventions }) =>
  !conventions.counting && `${left.source}${right.source}`.includes("C");

const changesUnit: Excuse = ({ left, right }) =>
  couldBeConversion(left, right) || countsSomethingElse(left, right);

/** `3 + 4 = 7 * 2 = 14` starts each side with the result of the last. */
const isRunningChain: Excuse = ({ left, right, rough, continues }, setting) => {
  if (!continues && !/\b(?:of|times|by|plus|minus)\b/.test(right.text)) return false;
  for (let part = right.expression; part.kind === "binary" && part.operator !== "^"; part = part.left) {
    const start =
      nodesOf(part.left).filter(({ kind }) => kind === "number").length <= 2 &&
      quantityOf(part.left, setting);
    if (start && agree(left, start, rough)) return true;
  }
  return false;
};

/** `7 * 8 = 6`, where only last digits matter. A fraction stands for an inverse. */
const isCongruence: Excuse = ({ left, right }, { conventions }) => {
  const difference = subtract(left.value, right.value);
  if (difference?.kind !== "exact") return false;
  const [before, after] = [Math.abs(toComplex(left.value).re), Math.abs(toComplex(right.value).re)];
  return conventions.moduli.some(
    (modulus) => difference.fraction.n % modulus === 0n && (after < before || after <= modulus),
  );
};

const holdsInSomeReading: Excuse = ({ left, right, rough }, setting) => {
  const readingsOf = (side: Operand): Quantity[] => [
    side,
    ...otherReadings(side).flatMap((reading) => quantityOf(reading, setting) ?? []),
  ];
  const [lefts, rights] = [readingsOf(left), readingsOf(right)];
  for (const scale of setting.conventions.scales) {
    // Only a share can be meant as a percentage: `5% * 40 = 200` is a slip.
    const value = (scale !== 100 || /[/÷]|frac/.test(left.source)) && multiply(left.value, exact(scale));
    if (value) lefts.push({ expression: left.expression, value });
  }
  return lefts.some((a) => rights.some((b) => agree(a, b, rough)));
};

function agree(a: Quantity, b: Quantity, rough: boolean): boolean {
  return sameValue(a.value, b.value) || couldBeRounding(a, b, rough);
}

// The cheapest come first.
const excuses = [
  isInAnotherBase,
  isTangledInWords,
  isLabel,
  namesShare,
  isRange,
  listsSides,
  isClockTime,
  hasDoubtfulName,
  hasUnmarkedAngle,
  mayNotBeBinomial,
  changesUnit,
  isCongruence,
  isRunningChain,
  holdsInSomeReading,
];

/** Whether a careful writer could have meant something true by it. */
export function isExcused(mismatch: Mismatch, setting: Setting): boolean {
  return setting.conventions.ownOperators || excuses.some((excuse) => excuse(mismatch, setting));
}
