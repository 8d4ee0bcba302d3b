import { describe, expect, test } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";

const r = String.raw;
const checksOf = (step, problem = "How many?") => checkSolution(problem, [step])[0];
const refutations = (step, problem?) => checksOf(step, problem).filter(({ status }) => status === "refuted");

test("a check gives its claim, and a refutation the right value", () => {
  expect(
    checkSolution("How many pens?", ["3 * 12 = 38 pens.", "38 - 5 = 33. The answer is 33.", ""]),
  ).toStrictEqual([
    [{ kind: "arithmetic", status: "refuted", claim: "3 * 12 = 38", expected: "36" }],
    [{ kind: "arithmetic", status: "verified", claim: "38 - 5 = 33" }],
    [],
  ]);
});

// Each text is tried with the right value in place of `#`, and then with the wrong one.
describe.each([
  ["3 boxes * 12 pens/box = # pens", "36", "38"],
  ["3 boxes x 12 pens per box = # pens in 2 bags", "36", "38"],
  ["She pays $4.50 + $1,200 = $# in all.", "1204.5", "1205.5"],
  ["He earns $15/hour * 8 hours = $#.", "120", "130"],
  ["**Total:** 7 × 8 = **#**", "56", "54"],
  ["- 48 − 2 = #", "46", "45"],
  ["1) 12 (red) + 6 (blue) = #", "18", "19"],
  ["That leaves few (since 20 - 13 = #), so we stop.", "7", "8"],
  ["It takes 48/2 = <<48/2=#>># days.", "24", "26"],
  ["Six rows of them, and 6 times 7 equals #.", "42", "48"],
  ["3 × 12 = # 🙂", "36", "38"],
  ["🎉 3 × 12 = #✔️ Great!", "36", "38"],
  ["20% of 50 = #", "10", "12"],
  ["If he has 3 boxes, he has 3 * 12 = # pens.", "36", "38"],
  ["5^2 = 25 and 6^2 = #", "36", "35"],
  ["5 apples + 3 apples = #", "8", "9"],
  ["Substituting, y = 2(3) + 1 = #", "7", "8"],
  ["2 + 3 * 4 = #", "14", "20"],
  ["2**10 = #", "1024", "1000"],
  ["Cost = 7 * 6\n= #", "42", "43"],
  ["3/8 = #", "37.5%", "35%"],
  ["1 1/2 + 1 = #", "2.5", "3.5"],
  ["99999999999999999999 + 2 = #", "100000000000000000001", "100000000000000000000"],
  [r`So $x = \frac{1}{2} + \frac{1}{3} = #$.`, "5/6", "2/5"],
  [r`\( \binom{6}{2} \cdot 3! = \boxed{#} \)`, "90", "60"],
  [r`\[ \text{Area} = 4 \text{ cm} \times 6 \text{ cm} = # \text{ cm}^2 \]`, "24", "28"],
  [r`\[ \frac{120 \text{ miles}}{3 \text{ hours}} = # \frac{\text{miles}}{\text{hour}} \]`, "40", "45"],
  ["\\begin{align*}\ns &= 3^2 \\\\\n&\\quad + 4^2 \\\\\n&= # \\\\\nt &= 1\n\\end{align*}", "25", "24"],
  [r`$$\frac{20}{2} = 10 \qquad \frac{10}{2} = #$$`, "5", "7"],
  [r`\(\sqrt{8} \cdot \sqrt{2} \approx #\)`, "4", "4.6"],
  [r`For the imaginary unit, $(1+i)^2 = #$`, "2i", "2"],
])("%s", (template, right, wrong) => {
  test("is verified when right", () => {
    expect(new Set(checksOf(template.replaceAll("#", right)).map(({ status }) => status))).toEqual(
      new Set(["verified"]),
    );
  });
  test("is refuted when wrong", () => {
    expect(refutations(template.replaceAll("#", wrong)).map(({ expected }) => expected)).toEqual([right]);
  });
});

test.each([
  ["pictures that mean something", ["3 × 12 = 38 ❌", "2 🙂 3 = 10", "🙂 + 3 × 2 = 10", "2 + 2 = 1 + 🙂"]],
  [
    "rounding",
    [r`1/3 = 0.\overline{3}`, "2/3 = 0.67", "2/3 = 0.66", "2/3 = 0.666...", "100/3 = 33", "50/12 = 5 buses"],
  ],
  [
    "rounded operands",
    ["0.33 * 300 = 100", "3.14 * 25 = 78.54", "1.05^10 = 1.6290", "498 * 21 ≈ 10,000", "22/7 = π"],
  ],
  [
    "percentages",
    ["20% of 5 = 0.2 × 5", "40/50 * 100 = 80%", "50 + 10% = 55", "100% - 20 = 80%", "25% of it = 0.25 * 16"],
  ],
  [
    "remainders",
    ["17 / 5 = 3 remainder 2", "17 ÷ 5 = 3 R 2", r`$17 \div 5 = 3 \text{ r } 2$`, "7/2 = 3 and 1/2"],
  ],
  ["brackets", ["[3.7] = 3", "[3.7] + [1.5] = 4", r`$\{3.7\} + 1 = 1.7$`, "(2) 3 + 4 = 7", "3 * 4 = 12 (2)"]],
  [
    "units",
    ["2 hours = 120 minutes", "3 * 20 = 1 hour", "2 hours + 30 minutes = 150 minutes", "4 * 25 cents = $1"],
  ],
  [
    "compound units",
    [
      "50 * 3 = 2 hours 30 minutes",
      "6 * 4 = 2 dozen",
      "500 * 4,000 = 2 million",
      "2 cars + 3 bikes = 14 wheels",
    ],
  ],
  ["mixed numbers", ["1 1/2 + 1 = 2.5", "1-1/2 + 1 = 2.5", r`$6 \cdot 2\frac{1}{2} = 6$`, "10 / 1/2 = 20"]],
  ["x as a sign", ["3 x 4 = 12", "3x4 = 12", "3x + 4 = 12", "3x(1 + 1) = 12"]],
  ["other separators", ["2,5 + 1 = 3,5", "1.000 + 500 = 1.500", "1 000 + 500 = 1 500", "14, 400 / 80 = 180"]],
  [
    "congruences",
    [
      "17 ≡ 2 (mod 5)",
      "3 * 4 = 2 (mod 5)",
      r`$3 \cdot 4 = 2 \pmod{5}$`,
      "Modulo 5, so mod 5, 3 * 4 = 2",
      "17 mod 5 + 1 = 3",
    ],
  ],
  ["other bases", ["101_2 = 5", "101_2 + 1_2 = 110_2", "In base 8, 7 + 1 = 10", "In binary 1 + 1 = 10"]],
  [
    "times and ratios",
    ["9:45 + 0:30 = 10:15", "0900 - 0130 = 0730", "2 + 1 : 4 = 6 : 8", "11 am + 3 = 2 pm"],
  ],
  [
    "equations",
    [
      "d = x + 1 = 2x",
      "2e + 1 = 7",
      "2i - 1 = 5",
      "cost * 2 + 3 = 11",
      "2 + 3 = 10 - the rest",
      "f(2) + 1 = 9",
    ],
  ],
  [
    "contradictions",
    [
      "this gives 0 = 1, a contradiction",
      "Then 2 + 2 = 5, which is impossible.",
      "So 2 * 3 = 7. That is not true.",
    ],
  ],
  [
    "hypotheses",
    [
      "check whether 3^2 + 4^2 = 6^2: it does not",
      "Is 7 * 8 = 54?",
      "Suppose that 1 + 1 = 3.",
      "If 2 * 3 = 7, we stop.",
    ],
  ],
  ["trials", ["Plugging in 3 gives 2(3) + 1 = 8.", "Try 5: 5^2 = 2 * 5 + 3"]],
  ["punctuation", ["So 2 + 2 = 4!", "She read pages 3-5 = 3 pages"]],
  ["quoted mistakes", ["She mistakenly wrote 7 * 8 = 54.", r`$7 \cdot 8 \neq 54$`, "7 * 8 != 54"]],
  ["running chains", ["3 + 4 = 7 * 2 = 14", "10 / 3 = 3.33 + 1 = 4.33", "1 - 2/3 = 1/3 of $150"]],
  [
    "words that calculate",
    ["half of 6 + 4 = 5", "twice 3 + 4 = 10", "the square root of 9 + 16 = 5", "3 boxes of 12 + 4 = 40"],
  ],
  [
    "labels",
    [
      "Day 2 = 3 * 5",
      "2/3 = $20",
      "The number of divisors of $3 \\cdot 5$ is equal to $4$.",
      "6 + 6 = 3 groups of 4",
    ],
  ],
  [
    "conventions",
    ["6/2(1+2) = 1", "sin(30) = 0.5", "log(8) = 3", "$2^33^2 = 72$", r`$\arctan 1 = 45^\circ$`],
  ],
  ["long sums", ["1 + 2 + ... + 10 = 55", r`$1 + 2 + \cdots + 10 = 55$`, r`$\sum_{k=1}^{3} 2 + 1 = 9$`]],
])("no false alarm on %s", (_kind, steps) => {
  expect(steps.flatMap((step) => refutations(step))).toEqual([]);
});

test.each([
  ["Define a * b = a + 2b. Find 3 * 4.", "3 * 4 = 11"],
  ["In a puzzle, 2 + 3 = 10. Find 4 + 5.", "4 + 5 = 36"],
  ["What is the last digit of the product?", "7 * 8 = 6"],
  ["Sales are in thousands.", "5 * 3 = 15,000"],
])("the problem can change the rules: %s", (problem, step) => {
  expect(refutations(step, problem)).toEqual([]);
  expect(refutations(step)).toHaveLength(1);
});

test("a claim keeps the units of its operands", () => {
  expect(checksOf("30 minutes + 45 minutes = 75 minutes")[0].claim).toBe("30 minutes + 45 minutes = 75");
});

test.each(["417 / 23 = 21", "417 ÷ 23 = 21", r`$\frac{417}{23} = 21$`])(
  "%s gets its quotient worked out",
  (step) => {
    expect(refutations(step)).toMatchObject([{ expected: "18.13043478" }]);
  },
);

test.each([
  ["-417 / 23 = -21", "-18.13043478"],
  ["1,417 / 23 = 21", "61.60869565"],
  ["100000000000 / 3 = 5", "100000000000/3"],
])("%s should be %s", (step, expected) => {
  expect(refutations(step)).toMatchObject([{ expected }]);
});

test("a chain continues into the next step", () => {
  expect(checkSolution("?", ["s = 7 * 6", "= 43"])[1]).toMatchObject([
    { claim: "7 * 6 = 43", expected: "42" },
  ]);
});

test("work is bounded, and spent in order", () => {
  const checks = checkSolution("?", ["1 + 1 = 2", ...Array(1_000).fill("3^2500 / 7^1400 = 3^2500 / 7^1400")]);
  expect([checks[0].length, checks[1].length, checks[1_000].length]).toEqual([1, 1, 0]);
});

test("a step that runs past the reading limit is left alone, not read in part", () => {
  expect(
    checkSolution("?", ["1 + 1 = 2", "1 + 1 = 3. ".repeat(10_000)]).map((checks) => checks.length),
  ).toEqual([1, 0]);
});

test.each([
  "3 * 12 = 38. There can be no mistake here.",
  "Without any error, 3 * 12 = 38.",
  "3 * 12 = 38, and that cannot be wrong.",
  "3 * 12 = 38, an error-free result.",
])("reassurance does not excuse %s", (step) => {
  expect(checkSolution("How many?", [step])[0]).toMatchObject([{ status: "refuted" }]);
});
