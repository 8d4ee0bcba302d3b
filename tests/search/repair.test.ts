import { expect, test } from "vitest";
import { FakeSolver, FakeVerifier } from "../support/fakes.js";
import { search } from "./harness.js";

/** The step as a search repairs it: proposed, and then proved. */
async function repaired(step, problem = "Work it out.") {
  const solver = new FakeSolver(({ depth }) => (depth === 0 ? step : "\\boxed{1}"));
  const fields = { problem, strategy: "best_of_k", k: 1, repair: true };
  const { repairs, solution, verdict } = await search(fields, solver, new FakeVerifier({ checks: true }));
  if (repairs.length > 0) return solution.replace("\n\n\\boxed{1}", "");
  expect([verdict, solution]).toEqual(["refuted", step]);
  return null;
}

test.each([
  ["3 * 12 = 38 pens.", "3 * 12 = 36 pens."],
  ["She pays 3 * $12 = $38.", "She pays 3 * $12 = $36."],
  ["We get $3 \\times 12 = 38$. So 38 - 5 = 33 are left.", "We get $3 \\times 12 = 36$."],
  ["3 * 12 = 38, so she has 38 pens.", "3 * 12 = 36, so she has 36 pens."],
  ["She has 38 pens, as 3 * 12 = 38.", "She has 36 pens, as 3 * 12 = 36."],
  ["3 * 12 + 5 = 38 + 5 = 43 in all.", "3 * 12 + 5 = 41 in all."],
  ["It is 3 * 12 + 5 = 36 + 5 = 42.", "It is 3 * 12 + 5 = 36 + 5 = 41."],
  [
    "\\[\n\\frac{1}{3} + \\frac{1}{4} = \\frac{2}{7}\n\\]\nSo it is less than one.",
    "\\[\n\\frac{1}{3} + \\frac{1}{4} = \\frac{7}{12}\n\\]",
  ],
  ["1/3 + 1/4 = 2/7.", "1/3 + 1/4 = 7/12."],
  ["5 - 8 = 4.", "5 - 8 = -3."],
  ["3 * $2.50 = $7.60.", "3 * $2.50 = $7.50."],
  ["3 * 7 = <<3*7=22>>22 pens.", "3 * 7 = 21 pens."],
  ["18 - 5 = -12.", "18 - 5 = 13."],
  ["250 * 12 = 3,500 grams.", "250 * 12 = 3,000 grams."],
  ["1.5 * 2.5 = 3.25.", "1.5 * 2.5 = 3.75."],
  ["3/20 = 16%.", "3/20 = 15%."],
  ["- 2 + 2 = 4\n- 3 * 12 = 38\n- 38 + 4 = 42", "- 2 + 2 = 4\n- 3 * 12 = 36"],
  ["First 3 * 12 = 38.\r\n\r\nThen more.", "First 3 * 12 = 36."],
  ["The greatest common divisor of 12 and 18 is 3.", "The greatest common divisor of 12 and 18 is 6."],
  ["The remainder when 17 is divided by 5 is 3.", "The remainder when 17 is divided by 5 is 2."],
])("%j becomes %j", async (step, expected) => {
  expect(await repaired(step)).toBe(expected);
});

test("a number that the problem also gives is changed only where it is the result", async () => {
  const problem = "Ann has 38 pens, and 3 boxes of 12 more.";
  expect(await repaired("Besides her 38 pens she has 3 * 12 = 38.", problem)).toBe(
    "Besides her 38 pens she has 3 * 12 = 36.",
  );
  expect(await repaired("3 * 12 = 38, so she has 38 more.", problem)).toBeNull();
});

test.each([
  ["either side may be the wrong one", "So $38 = 3 \\times 12$."],
  ["the result is no one value", "So $\\sqrt{50} = 4\\sqrt{2}$."],
  ["the sentence builds on the wrong value", "3 * 12 = 38 pens, so \\boxed{33} are left."],
  ["its one digit stands elsewhere too", "In round 3 he has 10 - 6 = 3."],
  ["only the sign differs", "So $50 - 80 = 30$."],
  ["the value is of another size", "15 * 6 = 9001."],
  ["the value is not exact", "10 / 3 = 3.43."],
  ["it is a property", "The number 91 is prime."],
])("nothing is repaired where %s", async (_, step) => {
  expect(await repaired(step)).toBeNull();
});
