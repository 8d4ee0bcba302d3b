import { expect, test } from "vitest";
import { mean } from "../../src/core/numbers.js";
import { editsOf } from "../../src/data/injector/edits.js";
import { Discriminator } from "../../src/training/game/discriminator.js";
import { EditGenerator } from "../../src/training/game/edit-generator.js";
import { playEpisodes } from "../../src/training/game/episode.js";
import { frozenNetwork } from "../../src/training/game/network.js";
import { SolverGenerator } from "../../src/training/game/solver-generator.js";
import { FakeSolver, solverDown } from "../support/fakes.js";
import { never } from "../support/prm.js";

const reference = {
  problem: "3 boxes hold 12 pens each. 5 are sold. How many are left?",
  steps: ["The boxes hold 3 * 12 = 36 pens.", "So 36 - 5 = 31 pens are left.", "The answer is \\boxed{31}."],
};

/** It doubts only a step that adds, and notes each step that it reads. */
function doubter() {
  const read = [];
  const scorer = {
    async score({ steps }) {
      read.push(steps.at(-1));
      return { scores: steps.map((step) => (step.includes("+") ? 0.1 : 0.9)), usage: {} };
    },
  };
  const head = { bias: 0, network: 1, weights: {} };
  return {
    read,
    prm: new Discriminator({ head, threshold: 0.5, network: frozenNetwork(scorer, head, false) }, 0),
  };
}

test("a solver finishes a sound prefix, and its endings are ruled on by their answers", async () => {
  const endings = [
    "Five go from each box.\n\nThat leaves \\boxed{21}.",
    "We get 36 + 5 = 41, or \\boxed{41}.",
    "<think>Five are gone.</think>That leaves \\boxed{31}.",
    "and so on ".repeat(200),
  ];
  const solver = new FakeSolver(({ sample }) => endings[sample]);
  const [attempts] = await new SolverGenerator(solver, 0).propose([reference], never);
  const prefix = reference.steps.slice(0, attempts[0].at);
  expect(solver.calls.map(({ path }) => path.text)).toEqual([prefix.map((step) => `${step}\n\n`).join("")]);

  const [{ outcomes, examples }] = await playEpisodes([attempts], doubter().prm, never);
  expect(outcomes).toEqual([
    { ruling: "wrong", fooled: true },
    { ruling: "wrong", fooled: false },
    { ruling: "correct", fooled: false },
    { ruling: "unsure", fooled: false },
  ]);
  expect(examples.slice(0, 3).map(({ steps, correct }) => [steps, correct])).toEqual([
    [[...prefix, endings[0]], false],
    [[...prefix, endings[1]], false],
    [[...prefix, "That leaves \\boxed{31}."], true],
  ]);
});

test("endings that are all wrong count as attempts, and teach nothing", async () => {
  const solver = new FakeSolver(() => "That leaves \\boxed{21}.");
  const attempts = await new SolverGenerator(solver, 0).propose([reference], never);
  const [{ outcomes, examples }] = await playEpisodes(attempts, doubter().prm, never);
  expect([outcomes.filter(({ fooled }) => fooled).length, examples]).toEqual([4, []]);
});

test("a solver's failure costs its own sample, and ends the game only if all fail", async () => {
  const failing = (isDown) =>
    new SolverGenerator(
      new FakeSolver(({ sample }) => {
        if (isDown(sample)) throw solverDown();
        return "It is \\boxed{31}.";
      }),
      0,
    ).propose([reference], never);
  expect((await failing((sample) => sample > 0)).flat()).toHaveLength(1);
  await expect(failing(() => true)).rejects.toMatchObject({ code: "solver_unavailable" });
});

test("the PRM reads neither what follows an attempt, nor one that the checks refute", async () => {
  const { prm, read } = doubter();
  const attempts = [
    ["The boxes hold 3 * 5 = 15 pens.", "So 15 - 5 = 10 pens are left.", "The answer is \\boxed{10}."],
    ["The boxes hold 3 * 12 = 38 pens."],
  ].map((steps) => ({ reference, at: 0, steps, kind: "" }));
  const [{ outcomes }] = await playEpisodes([attempts], prm, never);
  expect(outcomes.map(({ ruling, fooled }) => [ruling, fooled])).toEqual([
    ["wrong", true],
    ["wrong", false],
  ]);
  expect(read).toEqual([attempts[0].steps[0], reference.steps[0], reference.steps[2]]);
});

test("a kind of edit that always fools the PRM does not crowd out one that often does", async () => {
  async function shareOfSigns(varied) {
    const edits = (each) => editsOf(each, ["sign", "operation"]);
    const generator = new EditGenerator(0, { edits, varied, learning: { learning_rate: 0.01 } });
    const shares = [];
    for (let round = 0; round < 30; round++) {
      const groups = await generator.propose(Array(8).fill(reference));
      await generator.learn(
        groups.map((group) => group.map(({ kind }, at) => Number(kind === "sign" || at > 0))),
      );
      shares.push(mean(groups.flat().map(({ kind }) => Number(kind === "sign"))));
    }
    return mean(shares.slice(-10));
  }
  expect(await shareOfSigns(false)).toBeGreaterThan(0.9);
  expect(await shareOfSigns(true)).toBeLessThan(0.75);
});
