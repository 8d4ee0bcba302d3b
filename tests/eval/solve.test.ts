import { join } from "node:path";
import { expect, it } from "vitest";
import { isCorrect } from "../../src/data/answer-form.js";
import { solveReport } from "../../src/eval/solve/report.js";
import { solveProblems } from "../../src/eval/solve/run.js";
import { FakeSolver, FakeVerifier, replay } from "../support/fakes.js";
import { never, scratchFolder } from "../support/prm.js";

const problem = { problem: "What is 3 + 4?", answer: "7", form: "value" } as const;
const [right, wrong] = ["Add them [0.9].\n\nSo \\boxed{7}", "Multiply them [0.1].\n\nSo \\boxed{12}"];
const models = () => ({ solver: new FakeSolver(replay(wrong, wrong, right)), verifier: new FakeVerifier() });

it.each([
  ["choice", "B", "(B) 6.4", true],
  ["choice", "B", "B, C", false],
  ["choices", "ABD", "\\text{(D), (A) and (B)}", true],
  ["choices", "ABD", "A, B", false],
  ["decimal", "0.75", "0.76", true],
  ["decimal", "0.75", "0.77", false],
  ["decimal", "4.47", "v = 2\\sqrt{5}", true],
  ["decimal", "5.56", "5.555 \\text{ m}", true],
  ["decimal", "0", "none", false],
  ["integer", "9", "9.01", false],
  ["values", "$69$,$84$", "84, 69", true],
] as const)("grades a %s of %s against %s as %s", (form, answer, given, expected) => {
  expect(isCorrect({ problem: "", form, answer }, given)).toBe(expected);
});

it("tells the solver the form of the answer", async () => {
  const both = models();
  await solveProblems([{ ...problem, form: "choices" }], both, { search: { k: 1 } }, never);
  expect(both.solver.calls[0]?.path.problem).toMatch(/3 \+ 4\?\n\nOne or more options are right/);
});

it("does not blame the PRM's context for samples that auto had no need to score", async () => {
  const both = { ...models(), solver: new FakeSolver(({ sample }) => `Way ${sample}. ${right}`) };
  const rows = await solveProblems([problem], both, { search: {} }, never);
  expect(solveReport(rows, 0)).toMatchObject({ unscored: 0, cost: { search_solutions: 3 } });
});

const plain = { strategy: "best_of_k", repair: false, cancel_refuted: false };

it("votes on the very samples of a best_of_k that leaves them as they are", async () => {
  const both = models();
  const rows = await solveProblems([problem], both, { search: { ...plain, k: 3 } }, never);
  expect(both.solver.samples).toBe(3);
  expect(solveReport(rows, 0)).toMatchObject({
    one_sample: { value: 1 / 3 },
    vote: { value: 0 },
    search: { value: 1 },
    search_over_vote: { value: 1 },
  });
});

it.each(["auto", "best_of_k", "beam", "mcts"] as const)(
  "gives the vote the tokens of %s, to half a sample",
  async (strategy) => {
    const both = models();
    const { cost } = solveReport(
      await solveProblems([problem], both, { search: { strategy, k: 7 } }, never),
      0,
    );
    expect(Math.abs(cost.vote_tokens - cost.search_tokens)).toBeLessThanOrEqual(2.5);
    // The samples of best_of_k are the vote's too.
    const voteOwn = strategy === "best_of_k" ? 0 : cost.vote_tokens;
    expect(voteOwn + cost.search_tokens).toBe(both.solver.tokens);
  },
);

it("resumes under the same options and solver, and under no others", async () => {
  const results = join(scratchFolder(), "results.jsonl");
  const samplesFor = async (search: object, name = "fake-solver") => {
    const both = models();
    both.solver.name = name;
    await solveProblems([problem], both, { results, search: { ...plain, k: 2, ...search } }, never);
    return both.solver.samples;
  };
  expect(await samplesFor({})).toBe(2);
  expect(await samplesFor({})).toBe(0);
  expect(await samplesFor({ seed: 1 })).toBe(2);
  expect(await samplesFor({}, "another")).toBe(2);
});
