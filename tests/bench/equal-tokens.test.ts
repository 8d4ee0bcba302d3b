import { expect, it } from "vitest";
import { gainAtEqualTokens, type Point } from "../../bench/real-solver/equal-tokens.js";
import { faultOf } from "../../bench/real-solver/faults.js";
import { measure } from "../../src/eval/statistic.js";

/** Ten problems, of which the first `right` are solved. */
const point = (tokens: number, right: number): Point =>
  Array.from({ length: 10 }, (_, row) => ({ tokens, correct: row < right }));

function gain(ours: Point, ...curves: Point[][]): number | undefined {
  const statistic = gainAtEqualTokens(ours, curves);
  return statistic && measure(statistic);
}

const rising = [point(100, 2), point(400, 6)];

it("reads a baseline between its efforts on a log scale", () => {
  expect(gain(point(200, 7), rising)).toBeCloseTo(0.3);
});

it("gives no figure past a baseline's greatest cost, and its cheapest accuracy below its least", () => {
  expect(gain(point(401, 10), rising, [point(100, 1), point(800, 2)])).toBeUndefined();
  expect(gain(point(50, 3), rising)).toBeCloseTo(0.1);
});

it("lets a baseline spend less where that did better, and takes the best baseline", () => {
  expect(gain(point(200, 7), rising, [point(100, 6), point(400, 2)])).toBeCloseTo(0.1);
});

it("pairs the sides by problem", () => {
  const onlyFirst = (row: number) => Number(row === 0);
  expect(gainAtEqualTokens(point(200, 7), [rising])?.(onlyFirst)).toBe(0);
});

it.each([
  ["20 + 10 = 40.\n\n40 * 2 = 80.", "slip"],
  ["20 - 10 = 10.\n\n10 * 2 = 20.", "misreading"],
  ["20 + 10 = 40.", "slip and misreading"],
])("names the fault of %j", (solution, fault) => {
  expect(faultOf(solution, { problem: "", solution: "20 + 10 = 30.\n\n30 * 2 = 60.", answer: "60" })).toBe(
    fault,
  );
});
