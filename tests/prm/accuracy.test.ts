import { afterAll, beforeAll, expect, it } from "vitest";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { never, openOnCpu } from "../support/prm.js";

/** A problem, a right solution and a wrong one, all model-written. Their arithmetic holds, so only the head can tell. */
const PAIRS = [
  [
    "Omar buys 6 boxes of candles with 8 candles in each box. He burns 13 of them. How many candles does he have left?",
    "Omar buys 6 * 8 = 48 candles.|He has 48 - 13 = 35 candles left.|The answer is 35.",
    "Omar buys 6 * 8 = 48 candles.|The answer is 48.",
  ],
  [
    "A school has 9 classes of 24 pupils. On Monday 17 pupils are absent. How many pupils are at school on Monday?",
    "The school has 9 * 24 = 216 pupils.|On Monday 216 - 17 = 199 pupils are at school.|The answer is 199.",
    "The school has 9 * 31 = 279 pupils.|On Monday 279 - 17 = 262 pupils are at school.|The answer is 262.",
  ],
  [
    "Lena has 54 beads. She gives 18 beads to her sister and makes 4 equal bracelets from the rest. How many beads are on each bracelet?",
    "Lena keeps 54 - 18 = 36 beads.|Each bracelet has 36 / 4 = 9 beads.|The answer is 9.",
    "Lena keeps 54 - 4 = 50 beads.|Each bracelet has 50 / 4 = 12.5 beads.|The answer is 12.5.",
  ],
  [
    "A farmer picks 85 pears and sells 47 of them. Then he picks 26 more. How many pears does he have now?",
    "After selling he has 85 - 47 = 38 pears.|Now he has 38 + 26 = 64 pears.|The answer is 64.",
    "After selling he has 47 - 85 = -38 pears.|Now he has -38 + 26 = -12 pears.|The answer is -12.",
  ],
  [
    "Tickets for the zoo cost $7 each. Ravi buys 5 tickets and a map for $3. How much does he spend?",
    "The tickets cost 5 * $7 = $35.|He spends $35 + $3 = $38.|The answer is 38.",
    "The tickets cost 5 + $7 = $12.|He spends $12 + $3 = $15.|The answer is 15.",
  ],
  [
    "Nina swims 14 laps every day for 5 days, and 20 laps on Saturday. How many laps does she swim in all?",
    "In 5 days Nina swims 14 * 5 = 70 laps.|In all she swims 70 + 20 = 90 laps.|The answer is 90.",
    "I assume that Nina probably swims 100 laps in those days.|In all she swims 100 + 20 = 120 laps.|The answer is 120.",
  ],
  [
    "A baker makes 120 rolls. She sells 45 in the morning and 38 in the afternoon. How many rolls are left?",
    "She sells 45 + 38 = 83 rolls.|There are 120 - 83 = 37 rolls left.|The answer is 37.",
    "She sells 45 + 38 = 83 rolls.|There are 120 - 45 = 75 rolls left.|The answer is 75.",
  ],
  [
    "Theo has 16 toy cars. His cousin has 3 times as many. How many toy cars do they have together?",
    "His cousin has 3 * 16 = 48 toy cars.|Together they have 16 + 48 = 64 toy cars.|The answer is 64.",
    "His cousin has 3 * 16 = 48 toy cars.|Together they have 16 + 48 = 64 toy cars.|The answer is 71.",
  ],
  [
    "A library has 12 shelves with 35 books on each. It lends 64 books. How many books remain in the library?",
    "The library has 12 * 35 = 420 books.|After lending, 420 - 64 = 356 books remain.|The answer is 356.",
    "The library has 12 + 35 = 47 books.|After lending, 47 - 64 = -17 books remain.|The answer is -17.",
  ],
  [
    "Jia plants 7 rows of 9 tulips and 15 roses. How many flowers does she plant?",
    "Jia plants 7 * 9 = 63 tulips.|She plants 63 + 15 = 78 flowers.|The answer is 78.",
    "Jia plants 7 * 9 = 63 tulips.|She plants 63 + 22 = 85 flowers.|The answer is 85.",
  ],
];

let shipped;
beforeAll(async () => {
  shipped = await openOnCpu();
});
afterAll(() => shipped.close());

/** The pairs in which the right solution passes and the wrong one is doubted by the model alone. */
async function toldApart(prm) {
  const found = PAIRS.map(async ([problem, ...solutions]) => {
    const [right, wrong] = await Promise.all(
      solutions.map((each) => prm.verify({ problem, steps: each.split("|") }, never)),
    );
    return (
      right.verdict === "no_error_found" &&
      wrong.steps.some(({ model_score }) => model_score < wrong.threshold)
    );
  });
  return (await Promise.all(found)).filter(Boolean).length;
}

it("the bundled PRM tells right work from wrong where no check can", async () => {
  expect(await toldApart(shipped)).toBeGreaterThanOrEqual(7);
});

it("which it could not do with its head's weights at zero", async () => {
  const { head } = shipped.recipe;
  const zeroed = new StepVerifier({
    ...shipped.recipe,
    head: { bias: head.bias, network: head.network, weights: {} },
  });
  expect(await toldApart(zeroed)).toBeLessThanOrEqual(3);
});
