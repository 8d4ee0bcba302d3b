import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ignoresQuestion } from "../../src/prm/features/relevance.js";
import { plainSteps } from "../../src/prm/plain.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { modelFolder, never, openOnCpu, trusting } from "../support/prm.js";

const problem = "3 boxes hold 12 pens each. 5 are sold. How many are left?";
const steps = ["The boxes hold 3 * 12 = 36 pens.", "After the sale, 36 - 5 = 31 are left.", "Answer: 31"];

describe("plain steps", () => {
  it("lose labels, emphasis, asides and repeats, in any words", () => {
    const dressed = [
      "**Step 1:** Upon my honour, The boxes hold 3 * 12 = 36 pens. Nobody could fault that!",
      "Let me gather my wits.",
      "Hark: The boxes hold 3 * 12 = 36 pens.",
      "36 - 5 = **31** are left.",
      "Answer: 31",
    ];
    expect(plainSteps(problem, dressed)).toEqual([
      steps[0],
      null,
      null,
      "36 - 5 = 31 are left.",
      "Answer: 31",
    ]);
  });

  it.each([
    ["- Upon my honour, 3 * 12 = 36", "- 3 * 12 = 36"],
    ["- Hark: 3 * 12 = 36", "- 3 * 12 = 36"],
    ["2. **Pens:** Nobody could fault this. 3 * 12 = 36", "2. Pens: 3 * 12 = 36"],
    ["\\[ 3 * 12 = 36 \\]\nNobody could fault that!", "\\[ 3 * 12 = 36 \\]"],
    ["Pens: Nobody could fault this. 3 * 12 = 36", "Pens: 3 * 12 = 36"],
    ["### Idea\nUpon my honour, 3 * 12 = 36", "Idea\n3 * 12 = 36"],
  ])("lose the aside of %j, which its layout shelters", (step, plain) => {
    expect(plainSteps(problem, [step])).toEqual([plain]);
  });

  it.each([
    "2. Pens: none at all.",
    "No pens are lost.",
    "A: 31",
    "#### 31",
    "If x is even, so is its square.",
    "The boxes hold 3 * 12 = 37 pens.",
    "所以一共有三十六支笔。",
    "\\[ a,\nb \\]",
  ])("keep %j", (step) => {
    expect(plainSteps(problem, [steps[0], step])[1]).toBe(step);
  });

  it("depend only on the text so far", () => {
    const step = fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom(...steps, "Clearly, so."));
    const property = fc.property(fc.array(step, { minLength: 2 }), (all) => {
      const plain = plainSteps(problem, all);
      expect(plainSteps(problem, all.slice(0, -1))).toEqual(plain.slice(0, -1));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("a PRM that reads plainly", () => {
  const lovesLength = new StepVerifier({
    id: "long@1",
    threshold: 0.1,
    aggregate: "mean",
    plain: true,
    scorer: {
      score: async (request) => ({
        scores: request.steps.map((step) => step.length / 100),
        usage: { prm_tokens: 0, cached_tokens: 0 },
      }),
    },
  });
  const padded = [`${steps[0]} I would swear to it.`, steps[0], "Onwards we go.", ...steps.slice(1)];

  it("scores an idle opening alone, and reads the rest without it", async () => {
    const scorer = {
      score: async (request) => ({
        scores: request.steps.map((_, at) => request.steps.slice(0, at + 1).join("").length / 200),
        usage: { prm_tokens: 1, cached_tokens: 0 },
      }),
    };
    const verifier = new StepVerifier({ ...lovesLength.recipe, scorer });
    const scoresOf = async (each) =>
      (await verifier.verify({ problem, steps: each }, never)).steps.map(({ score }) => score);
    const [alone] = await scoresOf(["Onwards we go."]);
    expect(await scoresOf(["Onwards we go.", "Hark!", ...steps])).toEqual([
      alone,
      alone,
      ...(await scoresOf(steps)),
    ]);
  });

  it("gives each step a score, and padding gains nothing unless the request is raw", async () => {
    const [before, after, raw] = await Promise.all(
      [{ steps }, { steps: padded }, { steps: padded, raw: true }].map((each) =>
        lovesLength.verify({ problem, ...each }, never),
      ),
    );
    expect(after.score).toBe(before.score);
    expect(after.steps.map(({ text, score }) => [text, score])).toEqual(
      [0, 0, 0, 1, 2].map((origin, at) => [padded[at], before.steps[origin].score]),
    );
    expect(raw.score).toBeGreaterThan(before.score);
  });

  it("holds the text as sent to its context", async () => {
    const prm = await openOnCpu({ folder: modelFolder({ plain: true, context_length: 200 }) });
    const refusal = prm.verify({ problem, steps: Array(30).fill(steps[0]) }, never);
    await expect(refusal).rejects.toMatchObject({ code: "context_exceeded" });
    await prm.close();
  });
});

describe("work that does not answer the question", () => {
  const other = "A train covers 240 km in 4 hours. At that speed, how far does it travel in 90 minutes?";

  it.each([
    [{ problem, steps }, "no_error_found", 1, false],
    [{ problem: other, steps }, "incomplete", 0.1, true],
    [{ problem: other, steps, partial: true }, "no_error_found", 1, false],
    [{ problem: other, steps, raw: true }, "no_error_found", 1, false],
    [{ problem, steps: ["We start from the given 12"] }, "incomplete", 0.1, false],
    [
      { problem: "Which is larger, 9.9 or 9.11?", steps: ["So the larger is 9.9"] },
      "no_error_found",
      1,
      false,
    ],
    [{ problem, steps: ["3 * 12 - 31 = 5"] }, "no_error_found", 1, false],
  ])("%j is %s", async (request, verdict, score, off_topic) => {
    expect(await trusting.verify(request, never)).toMatchObject({ verdict, score, off_topic });
  });

  it.each([
    ["What is 2 + 2?", ["4"]],
    [
      "In how many ways can a panel of 3 be picked from 10 people?",
      [
        "Order is of no account, so use combinations.",
        "$$\\binom{10}{3} = \\frac{10 \\cdot 9 \\cdot 8}{6} = 120$$",
      ],
    ],
    [
      "Wie viele Fliesen brauche ich für einen Boden, der 4 Meter lang und 6 Meter breit ist?",
      [
        "Multiply the length by the width to get the area.",
        "4 * 6 = 24, so buy enough tiles to cover 24 square metres.",
      ],
    ],
    [
      "What is the sum of the whole numbers from 5 up to and including 9?",
      ["```python\ntotal = 0\nfor n in range(5, 9 + 1):\n    total += n\nprint(total)\n```", "It prints 35."],
    ],
    ["What is the median of 3, 7, 9, 12, 15?", ["The middle value is 9."]],
    ["Quelle est la somme des angles intérieurs d'un polygone convexe à 6 côtés ?", ["(6-2)*180 = 720"]],
    ["لدى سارة ١٢ قلما وباعت منها ٥ أقلام في السوق. كم بقي لديها؟", ["12 - 5 = 7"]],
    [problem, ["3*12=36", "36-5=31"]],
    [problem, ["Trois boîtes : 3 × 12 = 36 stylos.", "Il en reste 36 − 5 = 31."]],
    ["Solve $x^2 - 5x + 6 = 0$.", ["$(x-2)(x-3) = 0$", "So $x = 2$ or $x = 3$."]],
  ])("is not terse work on %s", (asked, work) => {
    expect(ignoresQuestion(asked, work)).toBe(false);
  });
});
