import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";
import { sigmoid } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { calculationsIn } from "../../src/data/injector/calculations.js";
import { editsOf } from "../../src/data/injector/edits.js";
import { generateWordProblem } from "../../src/label/formal/word-problems.js";
import { rewardOf } from "../../src/training/game/episode.js";
import { priorOffset } from "../../src/training/game/offset.js";
import { judgeAttempt } from "../../src/training/game/oracle.js";
import { probeSolutions } from "../../src/training/game/probes.js";
import { referenceOf, soundPrefix } from "../../src/training/game/references.js";
import { reword } from "../../src/training/game/reword.js";

const reference = {
  problem:
    "3 boxes hold 4 pens each. 5 are sold and 2 are lost. Each of the rest lasts an hour. How many minutes is that?",
  steps: [
    "The boxes hold 3 * 4 = 12 pens.",
    "Step 2: of the 12, there are 12 - 5 + 2 - 3 = 6 left.",
    "They last \\( 6 \\times 60 = 360 \\) minutes.",
    "The answer is \\boxed{360}.",
  ],
};
const written = (kind) => editsOf(reference, [kind]).map((edit) => edit.apply());
const rule = (step, at = 0) =>
  judgeAttempt({ reference, at, kind: "", steps: [...reference.steps.slice(0, at), step] });
const generated = fc.nat().map((seed) => {
  const random = new Random(seed);
  return { random, sound: referenceOf(generateWordProblem(random), random) };
});

describe("calculations are found as people write them", () => {
  test.each([
    ["She pays 3 pens x $1.50/pen = $4.50.", [3, "*", 1.5]],
    ["\\[ \\frac{1,200}{4} = 300 \\]", ["(", 1200, ")/(", 4, ")"]],
    ["Tax: 20% × 50 = 10", [20, "%", "*", 50]],
    ["On day 2 he has (4 + 6) ÷ 5 = 2 left", ["(", 4, "+", 6, ")", "/", 5]],
  ])("%s", (step, terms) => {
    expect(calculationsIn(step).map(({ tokens }) => tokens.map(({ term }) => term))).toEqual([terms]);
  });

  test.each(["3 * 4 = 13", "x = 12", "2 * 3 + 4 = 6 + 4 = 10", "Step 3 - 1 = 2"])("not in %s", (step) => {
    expect(calculationsIn(step)).toEqual([]);
  });
});

describe("edits", () => {
  test("a wrong operation is carried to the answer, and step numbers are left alone", () => {
    expect(written("operation")).toContainEqual([
      "The boxes hold 3 + 4 = 7 pens.",
      "Step 2: of the 7, there are 7 - 5 + 2 - 3 = 1 left.",
      "They last \\( 1 \\times 60 = 60 \\) minutes.",
      "The answer is \\boxed{60}.",
    ]);
  });

  test.each([
    ["quantity", 0, "The boxes hold 3 * 5 = 15 pens."],
    ["sign", 1, "Step 2: of the 12, there are 12 + 5 + 2 - 3 = 16 left."],
    ["dropped", 1, "Step 2: of the 12, there are 12 + 2 - 3 = 11 left."],
    ["dropped", 2, "They last \\( 12 \\times 60 = 720 \\) minutes."],
    ["unit", 2, "They last \\( 6 \\times 100 = 600 \\) minutes."],
    ["invented", 0, "The boxes hold 3 * 7 = 21 pens."],
    ["extra_term", 2, "They last \\( 6 \\times 60 \\times 5 = 1800 \\) minutes."],
    ["slip", 0, "The boxes hold 3 * 4 = 13 pens."],
    ["skipped", 3, "The answer is \\boxed{6}."],
    ["operation", 2, "They last \\( 6 \\div 60 = 0.1 \\) minutes."],
  ])("%s, at step %i", (kind, at, step) => {
    expect(written(kind).map((steps) => steps?.[at])).toContain(step);
  });

  const shop = {
    problem: "A hat costs $40, which is 6 more than a cap. Caps are 25% off. What does Al save on one?",
    steps: [
      "A cap costs 40 - 6 = 34.",
      "He saves 34 * 0.25 = 8.5 dollars.",
      "So the answer is \\boxed{8.5}.",
    ],
  };
  const circle = {
    problem: "A circle's radius is $r$, where $3(r - 1) = 12$. Find its area.",
    steps: [
      "Expanding gives $3r - 3 = 12$, so $r = 5$.",
      "The area is $A = \\pi r^2$, or $\\boxed{25\\pi}$.",
    ],
  };
  test.each([
    ["misread", shop, "A cap costs 40 + 6 = 46."],
    ["misread", shop, "He saves 34 * 0.75 = 25.5 dollars."],
    ["leap", shop, "So the answer is \\boxed{34}."],
    ["leap", circle, "So the answer is $\\boxed{5}$."],
    ["algebra", circle, "Expanding gives $3r + 3 = 12$, so $r = 5$."],
    ["algebra", circle, "Expanding gives $3r = 12$, so $r = 5$."],
    ["formula", circle, "The area is $A = \\pi r$, or $\\boxed{25\\pi}$."],
  ])("%s writes a step that the oracle finds wrong: %#", (kind, reference, step) => {
    const attempts = editsOf(reference, [kind]).map(({ at, apply }) => ({
      reference,
      at,
      kind,
      steps: apply(),
    }));
    expect(attempts.filter(({ at, steps }) => steps[at] === step).map(judgeAttempt)).toEqual(["wrong"]);
  });

  test.each(["60 * 1/3 = 20", "$60 \\times \\frac{1}{3} = 20$"])(
    "%s is not divided by its fraction",
    (sum) => {
      const third = { problem: "Al has 60 pens, and Bo a third as many.", steps: [`Bo has ${sum} pens.`] };
      const steps = editsOf(third, ["operation"]).map(({ apply }) => apply()?.[0]);
      expect(steps.length).toBeGreaterThan(0);
      expect(steps.join()).not.toMatch(/60 (\/|\\div)/);
    },
  );

  test("a leap copies a result as it was written, and never the answer in another form", () => {
    const leapFrom = (step) =>
      editsOf({ problem: "Find $x$.", steps: [step, "It is $\\boxed{1}$."] }, ["leap"]).map(
        ({ apply }) => apply()[1],
      );
    expect(leapFrom("So $x = \\frac{5}{3}$.")).toEqual(["It is $\\boxed{\\frac{5}{3}}$."]);
    expect(leapFrom("So $x = \\tan 225^\\circ$.")).toEqual([]);
  });

  test("a drawing's code is no step to edit", () => {
    const solution = "So $x + 1 = 3$.\n\n[asy]\nreal y = x + 1;\n[/asy]\n\nThus $x = \\boxed{2}$.";
    expect(referenceOf({ problem: "Find $x$.", solution }, new Random(0)).steps.join()).not.toContain(
      "real y",
    );
  });

  test("the exact checks pass every edit, and the steps before it are untouched", () => {
    const property = fc.property(generated, ({ random, sound }) => {
      const { at, apply } = random.pick(editsOf(sound));
      const steps = apply() ?? sound.steps;
      expect(steps.slice(0, at)).toEqual(sound.steps.slice(0, at));
      expect(
        checkSolution(sound.problem, steps)
          .flat()
          .filter(({ status }) => status === "refuted"),
      ).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("the oracle", () => {
  test.each([
    ["The boxes hold 4 * 3 = 12 pens.", "correct"],
    ["The boxes hold 3 + 4 = 7 pens.", "wrong"],
    ["The boxes hold 3 * 4 = 14 pens.", "wrong"],
    // Another true quantity, the right value by luck, a value that comes later anyway, and no claim at all.
    ["First, those sold or lost come to 5 + 2 = 7.", "unsure"],
    ["The boxes hold 7 + 5 = 12 pens.", "unsure"],
    ["The boxes hold 3 * 2 = 6 pens.", "unsure"],
    ["", "unsure"],
  ])("%s is %s", (step, ruling) => {
    expect(rule(step)).toBe(ruling);
  });

  test.each([
    ["So, adding up what we know, the garden has 25 ÷ 100 × 18 = 4.5 green flowers.", "wrong"],
    ["Adding up what we know, the garden has 25 × 28 purple ones = 700 green flowers.", "wrong"],
    ["Adding up what we know, the garden has 10 + 18 = 28 purple flowers.", "unsure"],
    ["Adding up what we know, the garden has 10 + 18 = 28 flowers.", "unsure"],
  ])("tells a long step's quantity by all of its words: %s is %s", (step, ruling) => {
    const flowers = {
      problem: "A garden has 10 light and 18 dark purple flowers, and 25% as many green ones. How many?",
      steps: ["Adding up what we know, the garden has 25 ÷ 100 × 28 = 7 green flowers."],
    };
    expect(judgeAttempt({ reference: flowers, at: 0, kind: "", steps: [step] })).toBe(ruling);
  });

  test.each([
    ["So $x^2 - 1 = 8$.", "So $x^2 + 1 = 8$.", "wrong"],
    ["So $2(x + 1) = 8$.", "So $2x + 2 = 8$.", "correct"],
    // A definition, a product that is still zero, and a change to both sides.
    ["Let $y = x + 1$.", "Let $y = x - 1$.", "unsure"],
    ["So $2(x - 3) = 0$.", "So $4(x - 3) = 0$.", "unsure"],
    ["So $2x = 6$.", "So $4x = 12$.", "unsure"],
    // A true calculation vouches for nothing else in its step.
    ["There are 2 * 3 = 6 of the 4x.", "There are 2 * 3 = 6 of the 3x.", "unsure"],
    ["We get 2 * 3 = 6, which is 3! ways.", "We get 2 * 3 = 6, which is 3 ways.", "unsure"],
  ])("compares equations by value: %s, as %s, is %s", (original, step, ruling) => {
    const algebra = { problem: "Find the positive $x$.", steps: [original] };
    expect(judgeAttempt({ reference: algebra, at: 0, kind: "", steps: [step] })).toBe(ruling);
  });

  test.each([
    ["Six pens last six hours, which is \\boxed{360} minutes.", "correct"],
    ["Six pens last six hours, which is \\boxed{600} minutes.", "wrong"],
    ["Six pens last six hours.", "unsure"],
    ["Six pens last 6 * 50 = 360 minutes, so the answer is \\boxed{360}.", "wrong"],
  ])("judges an ending in other words by its answer: %s is %s", (step, ruling) => {
    expect(rule(step, 2)).toBe(ruling);
  });

  test("never finds a reworded step wrong", () => {
    const property = fc.property(generated, ({ random, sound }) => {
      const { at } = random.pick(editsOf(sound));
      const steps = sound.steps.with(at, reword(sound.steps[at], random));
      expect(judgeAttempt({ reference: sound, at, steps, kind: "" })).not.toBe("wrong");
    });
    fc.assert(property, { seed: 2, numRuns: 200 });
  });

  test("the generator is paid only for a wrong step that gets through", () => {
    const rewards = [
      ["wrong", true],
      ["wrong", false],
      ["correct", false],
      ["unsure", false],
    ];
    expect(rewards.map(([ruling, fooled]) => rewardOf({ ruling, fooled }))).toEqual([1, 0, -1, 0]);
  });
});

test("rewording changes the text and keeps units with their numbers", () => {
  const versions = (step) => new Set(Array.from({ length: 60 }, (_, seed) => reword(step, new Random(seed))));
  expect(versions("The total is 3 * 4 = 12.")).toContain("The total is 4 × 3 = 12.");
  for (const version of versions("It is 3 boxes * $4 = $12."))
    expect(version).toMatch(/3 boxes . \$4 = \$12/);
});

test("only the steps before the first doubt are taken for reference", () => {
  expect(soundPrefix({ ...reference, labels: [true, null, true, false] }).steps).toEqual(
    reference.steps.slice(0, 1),
  );
});

test("probes are the solution itself, and copies that end at their one wrong step", () => {
  const [sound, ...flawed] = probeSolutions(
    [{ problem: reference.problem, solution: reference.steps.join("\n\n").replace("Step 2: of", "Of") }],
    0,
  );
  expect(sound.labels).toEqual([true, true, true, true]);
  expect(flawed).toHaveLength(2);
  for (const { steps, labels } of flawed) expect(labels.indexOf(false)).toBe(steps.length - 1);
});

test("the offset takes a set's share of errors out of what the PRM learns", () => {
  const halfWrong = Array.from({ length: 100 }, (_, at) => at % 2 === 0);
  expect(priorOffset(Array(100).fill(3), halfWrong)).toBeCloseTo(3);
  expect(sigmoid(3 - priorOffset([3, 3], [false, false]))).toBeCloseTo(0.25);
});
