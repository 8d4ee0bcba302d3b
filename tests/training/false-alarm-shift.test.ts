import { describe, expect, test } from "vitest";
import { logit } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { withEvidence } from "../../src/prm/evidence-head.js";
import { examplesOf } from "../../src/training/game/example.js";
import { holdFalseAlarms } from "../../src/training/game/false-alarm-shift.js";
import { take } from "../../src/training/game/game.js";
import { restyled } from "../../src/training/game/restyle.js";
import { endlessReferences, hasSteps } from "../../src/training/game/setup.js";
import { never } from "../support/prm.js";

const story = {
  problem: "3 boxes hold 12 pens each. 5 are sold. How many are left?",
  steps: ["First, the boxes hold 3 * 12 = 36 pens.", "So 36 - 5 = 31 pens are left in total."],
};
const algebra = { problem: "Solve $2x = 6$.", steps: ["Halve both sides of $2x = 6$.", "So $x = 3$."] };

/** A player that is only an evidence head, whose weights a test sets. */
function discriminatorOf(head) {
  return {
    examplesOf: (solution) => examplesOf(solution, false),
    logits: async (examples) => examples.map(({ evidence }) => logit(withEvidence(head, 0.5, evidence))),
    head: () => head,
  };
}

describe("a head that has learned to doubt", () => {
  test.each([
    ["both kinds of problem", [story, algebra]],
    ["algebra alone", [algebra]],
  ])("is shifted back, for word problems and others apart, given %s", async (_, sound) => {
    const head = { bias: 1, network: 1, weights: { story: 0.5 } };
    const levelled = await holdFalseAlarms(discriminatorOf(head), sound, never);
    Object.assign(head, { bias: 0.25, weights: { story: -1.5 } });
    expect(await levelled()).toMatchObject({ bias: 1, weights: { story: 0.5 } });
  });

  test("is shifted back on other work too, given word problems alone", async () => {
    const head = { bias: 1, network: 1, weights: { story: 0.5 } };
    const levelled = await holdFalseAlarms(discriminatorOf(head), [story], never);
    head.bias = 0.25;
    expect(await levelled()).toMatchObject({ bias: 1, weights: { story: 0.5 } });
  });

  test("is held level on the solutions nearest to being flagged, unless a check refutes them", async () => {
    const doubtful = { ...algebra, steps: ["However, $x = 3$."] };
    const refuted = { ...algebra, steps: ["But wait, 66 / 2 = 34."] };
    const head = { bias: 1, network: 1, weights: { doubts: -1 } };
    const levelled = await holdFalseAlarms(
      discriminatorOf(head),
      [algebra, algebra, doubtful, refuted],
      never,
    );
    head.weights.doubts = -2;
    expect((await levelled()).bias).toBeCloseTo(1 + Math.log(2), 3);
  });

  test("has sound solutions to be held on, even if every labelled row starts wrong", () => {
    const references = endlessReferences(
      { worked: [], labelled: [{ ...story, labels: [false, null] }], seed: 0 },
      hasSteps,
    );
    expect(take(references, 1)[0].steps).not.toEqual([]);
  });
});

describe("a restyled step", () => {
  const flawed = { ...story, labels: [false, null] };
  const pairs = (plain) =>
    Array.from({ length: 20 }, (_, seed) => restyled(flawed, 0, plain, new Random(seed)));

  test("stands beside the original, with its label and its calculation", () => {
    for (const [original, other] of pairs(false)) {
      expect(original).toEqual({ problem: story.problem, steps: [story.steps[0]], labels: [false] });
      expect(other.labels.filter((label) => label !== null)).toEqual([false]);
      expect(other.steps.at(-1)).toMatch(/3 . 12 = 36/);
    }
    expect(new Set(pairs(false).map(([, other]) => other.steps.join())).size).toBeGreaterThan(5);
  });

  test("differs in what the PRM is shown", () => {
    for (const pair of pairs(true)) {
      const [original, other] = pair.map((each) => examplesOf(each, true)[0].steps);
      expect(other).not.toEqual(original);
    }
  });
});
