import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";

const seeded = { seed: 7, numRuns: 300 };
const range = (low, high) => Array.from({ length: high - low + 1 }, (_, index) => low + index);
const divisors = (n) => range(1, n).filter((d) => n % d === 0);
const not = (isSo) => (isSo ? "" : "not ");

// Each is true when `slip` is 0 and false when it is 1. The right values come from brute force.
const statements = [
  (a, b, slip, m) => `${m(a)} is ${not((a % b === 0) !== !!slip)}divisible by ${m(b)}`,
  (a, _, slip, m) => `${m(a)} is ${not((divisors(a).length === 2) !== !!slip)}prime`,
  (a, _, slip, m) => `${m(a)} is ${(a + slip) % 2 ? "odd" : "even"}`,
  (a, _, slip, m) => `${m(a * a + slip)} is a perfect square`,
  (a, b, slip, m) =>
    `the gcd of ${m(a)} and ${m(b)} is ${m(divisors(a).findLast((d) => b % d === 0) + slip)}`,
  (a, b, slip, m) => `the remainder when ${m(a)} is divided by ${m(b)} is ${m((a + slip) % b)}`,
  (a, b, slip, m) =>
    m(`${a}^{${a}} \\equiv ${(BigInt(a) ** BigInt(a) % BigInt(b)) + BigInt(slip)} \\pmod{${b}}`),
  (a, _, slip, m) => `the units digit of ${m(a)} is ${m((a + slip) % 10)}`,
  (a, _, slip, m) =>
    `the sum of the divisors of ${m(a)} is ${m(divisors(a).reduce((sum, d) => sum + d, slip))}`,
  (a, b, slip, m) => `there are ${m(Math.floor(a / b) + slip)} multiples of ${m(b)} from 1 to ${m(a)}`,
  (a, b, slip, m) =>
    `${m(a)} in base ${m(2 + (b % 8))} is ${m(`${(a + slip).toString(2 + (b % 8))}_${2 + (b % 8)}`)}`,
];
const styles = [(maths) => `${maths}`, (maths) => `$${maths}$`, (maths) => `\\( ${maths} \\)`];

const sentence = (slip) =>
  fc
    .tuple(
      fc.constantFrom(...statements),
      fc.integer({ min: 20, max: 999 }),
      fc.integer({ min: 2, max: 19 }),
      fc.constantFrom(...styles),
      fc.constantFrom("", "So ", "Next, ", "We know that ", "- "),
      fc.constantFrom(".", "", ", so we go on."),
    )
    .map(([state, a, b, style, lead, end]) => lead + state(a, b, slip, style) + end);

const pieces = [
  ..."is are not the of and or , . : = ≡ mod \\pmod{ ( ) { } $ \\[ \\] \n - ^ ! / \\boxed{ 0 1 7 -3 0.5 99999999999 9^{9^9} x".split(
    " ",
  ),
  ...[
    "divisible by",
    "prime",
    "multiples of",
    "the sum of",
    "the smallest",
    "less than",
    "there are",
    "digit",
    "in base",
  ],
];
const jumble = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(" "));
const number = fc.constantFrom(
  "0",
  "1",
  "-1",
  "-7",
  "0.5",
  "1/0",
  "10^{400}",
  "9^{9^9}",
  "200!",
  "999999999989",
  "i",
  "\\infty",
);
const extreme = fc
  .tuple(sentence(0), fc.infiniteStream(number))
  .map(([text, odd]) => text.replace(/\d+/g, () => odd.next().value));

describe("checkSolution", () => {
  it.each([
    [0, "verified"],
    [1, "refuted"],
  ])("with a slip of %i, has a generated statement %s", (slip, status) => {
    fc.assert(
      fc.property(sentence(slip), (step) => {
        expect(checkSolution("", [step])).toMatchObject([[{ status }]]);
      }),
      seeded,
    );
  });

  it("gives each step the same checks whatever follows it, and never throws", () => {
    const text = fc.oneof(fc.string({ unit: "binary" }), jumble, extreme, sentence(1));
    fc.assert(
      fc.property(text, fc.array(text, { maxLength: 5 }), text, (problem, steps, next) => {
        expect(checkSolution(problem, [...steps, next]).slice(0, -1)).toEqual(checkSolution(problem, steps));
      }),
      seeded,
    );
  });

  it.each([
    "1, ",
    "1 = ",
    "2 ≡ ",
    "( ",
    "positive ",
    "9",
    "999999999989 is prime. ",
    "there are 5 primes less than 9999. ",
  ])("finishes on a long run of %j", (piece) => {
    const step = `prime mod 7 \\boxed{1} ${piece.repeat(90_000 / piece.length)}`;
    expect(checkSolution("", [step])[0].length).toBeLessThanOrEqual(1);
  });

  it("stops checking past its limits", () => {
    expect(
      checkSolution("", ["91 is prime.", " ".repeat(100_001), "91 is prime."]).map(({ length }) => length),
    ).toEqual([1, 0, 0]);
    const costly = checkSolution("", Array(100).fill("999999999989 is prime."));
    expect([costly[0].length, costly[99].length]).toEqual([1, 0]);
  });
});
