import { afterEach, describe, expect, test } from "vitest";
import { servedAs } from "../../src/prm/registry.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { OpenAiSolver } from "../../src/solver/openai/openai-solver.js";
import { FakeSolver, FakeVerifier, replay } from "../support/fakes.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { search } from "./harness.js";

const WRONG = "Smile 🙂. Then 3 * 12 = 38 pens.\n\n";
const RIGHT = "Smile 🙂. Then 3 * 12 = 36 pens.\n\n";
const LONG_TAIL = `${"We go on and on.\n\n".repeat(100)}\\boxed{33}`;

const checked = (fields, solver) =>
  search(
    { strategy: "best_of_k", k: 1, repair: true, cancel_refuted: true, ...fields },
    solver,
    new FakeVerifier({ checks: true }),
  );

describe("over HTTP, with the real checks", () => {
  const usage = { prm_tokens: 0, cached_tokens: 0 };
  const score = async ({ steps }) => ({ scores: steps.map(() => 0.9), usage });
  const verifier = servedAs(
    "renamed",
    new StepVerifier({ id: "flat@1", threshold: 0.5, aggregate: "min", scorer: { score } }),
  );
  let llm: Awaited<ReturnType<typeof startScriptedLlm>>;
  afterEach(() => llm.close());

  async function run(fields, solution) {
    await verifier.check(
      { problem: "Starts the thread.", steps: ["1 + 1 = 2"] },
      new AbortController().signal,
    );
    llm = await startScriptedLlm({ solution, tokenDelayMs: 5 });
    const solver = new OpenAiSolver({ url: llm.url, dialect: "vllm" });
    return search(
      { strategy: "best_of_k", k: 1, repair: true, cancel_refuted: true, ...fields },
      solver,
      verifier,
    );
  }

  test("a refuted sample is cancelled as it streams, and its sibling is not", async () => {
    let samples = 0;
    const result = await run({ k: 2, repair: false }, () =>
      samples++ ? `${RIGHT}\\boxed{31}` : WRONG + LONG_TAIL,
    );
    expect(result).toMatchObject({ answer: "31", lost: { refuted: 1, failed: 0, cut: 0 } });
    expect(result.nodes.find(({ state }) => state === "refuted").text).toBe(WRONG);
    expect(llm.stats.completionTokens).toBeLessThan(400);
    expect(result.usage.solver_completion_tokens).toBeGreaterThan(2 * 8);
  });

  test("a step that goes on after a blank line is judged whole, however slowly it comes", async () => {
    const solution = `We get\n\n$$3 \\times 12 = 38$$\n\nwhich is false. ${"So we go on. ".repeat(20)}\n\n\\boxed{31}`;
    expect(await run({}, solution)).toMatchObject({ solution, repairs: [] });
  });

  test("the solver is shown the repaired step, and goes on from it", async () => {
    const result = await run({}, ({ written }) => (written ? `${RIGHT}\\boxed{31}` : WRONG + LONG_TAIL));
    expect(llm.requests.at(-1).body.messages.at(-1).content).toBe(RIGHT);
    expect(result).toMatchObject({ solution: `${RIGHT}\\boxed{31}`, verdict: "no_error_found" });
    expect(result.candidates[0].repairs).toHaveLength(1);
    expect(llm.stats.completionTokens).toBeLessThan(400);
  });
});

test("with both turned off, samples stay as they were written", async () => {
  const result = await checked(
    { k: 2, repair: false, cancel_refuted: false },
    new FakeSolver(replay(`${WRONG}\\boxed{33}`)),
  );
  expect(result).toMatchObject({ votes: [{ answer: "33", count: 2 }], lost: { refuted: 0 } });
});

test.each(["best_of_k", "beam"])("%s drops a repair to which the solver adds nothing", async (strategy) => {
  const solver = new FakeSolver(replay(`${WRONG}\\boxed{33}`, "Count them.\n\n\\boxed{31}"));
  const result = await checked({ strategy, k: 2, beam_width: 2 }, solver);
  expect(new Set(result.candidates.map(({ answer }) => answer))).toEqual(new Set(["31"]));
});

test.each([
  ["the last step", "So 3 * 12 = 38.", "So 3 * 12 = 36."],
  ["a boxed result", "So $3 * 12 = \\boxed{38}$.\n\nI hope so.", "So $3 * 12 = \\boxed{36}$."],
])("a repair of %s needs no further call", async (_, written, solution) => {
  const solver = new FakeSolver(replay(written));
  expect(await checked({}, solver)).toMatchObject({ solution, answer: "36" });
  expect(solver.samples).toBe(1);
});

test("each slip of a sample is repaired in turn, up to a limit", async () => {
  const slips =
    (count) =>
    ({ depth }) =>
      depth < count ? `${depth + 10} + 100 = 5${depth}.\n\n` : "\\boxed{7}";
  expect((await checked({}, new FakeSolver(slips(3)))).repairs.map(({ step }) => step)).toEqual([0, 1, 2]);
  const lost = await checked({}, new FakeSolver(slips(20)));
  expect([lost.repairs.length, lost.verdict]).toEqual([8, "refuted"]);
});

test("repairs stay within the token budget", async () => {
  for (let max_tokens = 1; max_tokens < 80; max_tokens += 3) {
    const solver = new FakeSolver(({ depth }) =>
      depth < 3 ? `${depth + 10} + 100 = 5${depth}.\n\n` : "\\boxed{7}",
    );
    await checked({ k: 4, budget: { max_tokens } }, solver);
    expect(solver.tokens).toBeLessThanOrEqual(max_tokens);
  }
});

test.each([
  ["in a reasoning block", "<think>\n3 * 12 = 38.\n\nNo, 36.\n</think>\n\n\\boxed{36}"],
  ["under an assumption", "Assume that x = 3 is a root.\n\nThen 3^2 - 4 = 0.\n\nSo it is none: \\boxed{0}"],
  ["after the boxed answer", "It is \\boxed{36}.\n\nAnd 2 + 2 = 5.\n\nDone."],
])("a slip %s is left alone", async (_, solution) => {
  expect(await checked({}, new FakeSolver(replay(solution)))).toMatchObject({ solution, repairs: [] });
});

describe.each([false, true])("with cancel_refuted %s", (cancel_refuted) => {
  test.each([
    "17 × 23 = 381.\n\nWait, that is wrong: 340 + 51 = 391.\n\n\\boxed{391}",
    "17 × 23 = 381.\n\nNein, 340 + 51 = 391.\n\n\\boxed{391}",
    "17 × 23 = 381.\n\nHmm, I made a mistake.\n\nTake 17 × 20 and 17 × 3.\n\nAdd them.\n\n\\boxed{391}",
  ])("a solver that corrects itself is left alone: %j", async (solution) => {
    for (const strategy of ["best_of_k", "beam"]) {
      const result = await checked({ strategy, cancel_refuted }, new FakeSolver(replay(solution)));
      expect(result).toMatchObject({ solution, repairs: [], lost: { refuted: 0 } });
    }
  });
});

test("without cancelling, a late correction is waited for, and a failed repair leaves the sample", async () => {
  const late = `17 × 23 = 381.\n\n${"We look at it.\n\n".repeat(6)}Wait, it is 391.\n\n\\boxed{391}`;
  for (const solution of [late, `${WRONG}\\boxed{33}`]) {
    const result = await checked({ cancel_refuted: false }, new FakeSolver(replay(solution)));
    expect(result).toMatchObject({ solution, repairs: [], lost: { refuted: 0 } });
  }
});

test("candidates that the caller sent are never changed", async () => {
  const candidates = [`${WRONG}\\boxed{33}`];
  expect((await checked({ candidates }, new FakeSolver(replay("")))).solution).toBe(candidates[0]);
});

test("a repair is marked on its step, though shortening it has changed how the text splits", async () => {
  const opening = "We count the pens with care. ".repeat(4);
  const long = `${opening}Then 3 * 12 = 38 pens. ${"We go on and on. ".repeat(40)}\n\n`;
  const result = await checked({}, new FakeSolver(({ depth }) => (depth === 0 ? long : "\\boxed{31}")));
  expect(result.repairs).toMatchObject([{ step: 0 }]);
  expect(result.steps.map(({ repaired }) => repaired)).toEqual([true, undefined]);
});

test("a whole sample that was refuted stands in where the budget lets nothing finish", async () => {
  const solution = `${WRONG}\\boxed{33}`;
  const plain = new FakeSolver(replay(solution));
  await checked({ repair: false, cancel_refuted: false }, plain);
  const result = await checked({ budget: { max_tokens: plain.tokens } }, new FakeSolver(replay(solution)));
  expect(result).toMatchObject({ solution, answer: "33", verdict: "refuted", stop_reason: "budget" });
});

test("samples that agree on a refuted solution give little confidence", async () => {
  const solver = new FakeSolver(replay(`${WRONG}\\boxed{33}`));
  const result = await checked({ k: 32, repair: false, cancel_refuted: false }, solver);
  expect(result.confidence).toBe(0.5);
});

test("a step search whose repairs all lead nowhere does not blame the solver", async () => {
  const result = await checked({ strategy: "beam", k: 2 }, new FakeSolver(replay(`${WRONG}\\boxed{33}`)));
  expect(result).toMatchObject({ answer: null, stop_reason: "completed" });
});
