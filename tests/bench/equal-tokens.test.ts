import { expect, it } from "vitest";
import { gainAtEqualTokens, type Point } from "../../bench/real-solver/equal-tokens.js";
import { measure } from "../../src/eval/statistic.js";

/** Ten problems, of which the first `right` are solved. */
const point = (tokens: number, right: number): Point =>
  Array.from({ length: 10 }, (_, row) => ({ tokens, correct: Number(row < right) }));

function gain(ours: Point, curve: Point[]): number | undefined {
  const statistic = gainAtEqualTokens(ours, curve);
  return statistic && measure(statistic);
}

const rising = [point(100, 2), point(400, 6)];

it("reads a baseline between its efforts on a log scale", () => {
  expect(gain(point(200, 7), rising)).toBeCloseTo(0.3);
});

it("gives no figure past a baseline's greatest cost, and its cheapest accuracy below its least", () => {
  expect(gain(point(401, 10), rising)).toBeUndefined();
  expect(gain(point(50, 3), rising)).toBeCloseTo(0.1);
});

it("lets a baseline spend less where that did better", () => {
  expect(gain(point(200, 7), [point(100, 6), point(400, 2)])).toBeCloseTo(0.1);
});

it("pairs the sides by problem", () => {
  const onlyFirst = (row: number) => Number(row === 0);
  expect(gainAtEqualTokens(point(200, 7), rising)?.(onlyFirst)).toBe(0);
});
