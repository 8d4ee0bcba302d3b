import { expect, it } from "vitest";
import { renderVerification } from "../../src/cli/render.js";
import { wordingOf } from "../../web/shared/verdict.js";
import { never, trusting } from "../support/prm.js";

const problem = "3 boxes hold 12 pens each. 5 are sold. How many are left?";
const other = "A train covers 240 km in 4 hours. At that speed, how far does it travel in 90 minutes?";
const steps = ["The boxes hold 3 * 12 = 36 pens.", "After the sale, 36 - 5 = 31 are left."];

it.each([
  [{ problem, steps }, /Score: 1\.00\.$/, /No error found/],
  [{ problem, steps: ["The boxes hold pens."] }, /Answer: none\. Score: 0\.10\.$/, /No final answer/],
  [{ problem, steps: ["We start from the given 12"] }, /only ends on a number/, /only repeats a number/],
  [{ problem: other, steps }, /another question/, /another question/],
  [{ problem: other, steps: ["The boxes hold 3 * 12 = 37 pens."] }, /another question/, /another question/],
])("the terminal and the playground say what %j lacks", async (request, inTerminal, inPage) => {
  const verification = await trusting.verify(request, never);
  const { title, detail } = wordingOf(verification);
  expect(renderVerification(verification)).toMatch(inTerminal);
  expect(`${title}. ${detail}`).toMatch(inPage);
});
