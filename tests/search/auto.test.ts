import { describe, expect, test } from "vitest";
import { FakeSolver, FakeVerifier, replay } from "../support/fakes.js";
import { search, TOY_TOKENS, toy } from "./harness.js";

const boxed = (answer, score = 0.9) => `It is [${score}] \\boxed{${answer}}.`;
const waves = (solver) => solver.calls.map(({ options }) => options.n);

describe("stopping", () => {
  test.each([
    [8, 3],
    [32, 4],
  ])("k = %i is settled by %i samples that agree, in one wave", async (k, samples) => {
    const solver = new FakeSolver(() => boxed(7));
    expect((await search({ k }, solver)).stop_reason).toBe("settled");
    expect(waves(solver)).toEqual([samples]);
  });

  test("a dissenting sample is outvoted by a few more", async () => {
    const solver = new FakeSolver(({ sample }) => boxed(sample === 0 ? 8 : 7));
    expect(await search({ k: 32 }, solver)).toMatchObject({ answer: "7", stop_reason: "settled" });
    expect(waves(solver)).toEqual([4, 3]);
  });

  test("one that the verifier doubts delays it less", async () => {
    const solver = new FakeSolver(({ sample }) => (sample === 0 ? boxed(8, 0.01) : boxed(7)));
    await search({ k: 32 }, solver);
    expect(waves(solver)).toEqual([4, 1]);
  });

  test("agreement that the verifier doubts settles later", async () => {
    const solver = new FakeSolver(() => boxed(7, 0.1));
    await search({ k: 32 }, solver);
    expect(solver.samples).toBeGreaterThan(8);
  });

  test("an even split uses all the effort", async () => {
    const solver = new FakeSolver(replay(boxed(7), boxed(8)));
    expect((await search({ k: 16 }, solver)).stop_reason).toBe("completed");
    expect(solver.samples).toBe(16);
  });

  test("answers that never agree are given up on, in few waves", async () => {
    const solver = new FakeSolver(({ sample }) => boxed(sample));
    const result = await search({ k: 256 }, solver);
    expect(result.stop_reason).toBe("unsettled");
    expect(solver.samples).toBeLessThan(32);
    expect(solver.calls.length).toBeLessThan(8);
    expect(result.confidence).toBeLessThan(0.2);
  });

  test("is as right as all k samples, for far fewer tokens", async () => {
    const totals = { auto: { right: 0, tokens: 0 }, best_of_k: { right: 0, tokens: 0 } };
    for (let seed = 0; seed < 40; seed++) {
      for (const [strategy, total] of Object.entries(totals)) {
        const { answer, usage } = await search({ strategy, seed, k: 32 }, new FakeSolver(toy(0.15)));
        total.right += Number(answer === "7");
        total.tokens += usage.solver_completion_tokens;
      }
    }
    expect(totals.auto.right).toBeGreaterThanOrEqual(totals.best_of_k.right - 1);
    expect(totals.auto.tokens / 40 / TOY_TOKENS).toBeLessThan(16);
  });
});

describe("restarts", () => {
  const opening = "First 2 + 2 = 4.\n\n";
  const startsOf = (solver) => solver.calls.map(({ path }) => path.text);

  test("a refuted sample is taken up again from its sound steps", async () => {
    const solver = new FakeSolver(({ depth, sample }) =>
      [opening, `Then 4 + 3 = ${sample < 3 ? 9 : 7}.\n\n`, "\\boxed{7}"].at(depth),
    );
    const result = await search({ repair: false }, solver, new FakeVerifier({ checks: true }));
    expect(result).toMatchObject({ answer: "7", verdict: "no_error_found", lost: { refuted: 3 } });
    expect(startsOf(solver).filter((text) => text === opening)).toHaveLength(2);
    const texts = new Map(result.nodes.map(({ id, text }) => [id, text]));
    const { node, solution } = result.candidates.at(-1);
    expect(node.includes(".") ? texts.get(node.split(".")[0]) + texts.get(node) : texts.get(node)).toBe(
      solution,
    );
  });

  test("a doubted step is gone back to only once half the effort has left the vote open", async () => {
    const solver = new FakeSolver(({ depth, sample }) =>
      [opening, "A guess [0.3].\n\n", `\\boxed{${sample}}`].at(depth),
    );
    await search({ k: 12 }, solver);
    const first = startsOf(solver).indexOf(opening);
    expect(first).toBeGreaterThan(0);
    expect(
      waves(solver)
        .slice(0, first)
        .reduce((a, b) => a + b),
    ).toBeGreaterThanOrEqual(6);
  });

  test("a solution that is only written again does not vote twice", async () => {
    const written = Array.from({ length: 12 }, (_, at) => `Way ${at}.\n\nA guess [0.3].\n\n\\boxed{${at}}`);
    const solver = new FakeSolver(replay(...written));
    const { votes } = await search({ k: 9 }, solver);
    expect(startsOf(solver)).toContain("Way 0.\n\n");
    expect(votes[0].count).toBe(1);
  });

  test("a solver that adds nothing to them is not asked again, and casts no vote", async () => {
    const solver = new FakeSolver(replay(`${opening}Then 4 + 3 = 9.\n\n\\boxed{9}`));
    const extend = solver.extend.bind(solver);
    solver.extend = (path, options, signal) =>
      path.text === opening
        ? [Promise.resolve({ ...path, state: "finished" })]
        : extend(path, options, signal);
    const result = await search({ repair: false }, solver, new FakeVerifier({ checks: true }));
    expect(result.votes).toEqual([{ answer: "9", count: 1 }]);
  });
});

describe("confidence", () => {
  const confidenceIn = async (...candidates) =>
    (await search({ candidates }, new FakeSolver(toy()))).confidence;

  test("rises with agreement and scores, and falls with dissent", async () => {
    const ladder = [
      await confidenceIn("I do not know."),
      await confidenceIn(boxed(7, 0.01)),
      await confidenceIn(boxed(7), boxed(8), boxed(9)),
      await confidenceIn(boxed(7)),
      await confidenceIn(boxed(7), boxed(7), boxed(7), boxed(8)),
      await confidenceIn(...Array(8).fill(boxed(7))),
    ];
    expect(ladder).toEqual([...new Set(ladder)].sort((a, b) => a - b));
    expect([ladder[0], ladder.at(-1) < 1]).toEqual([0, true]);
  });

  test("counts candidates that share their steps for less than independent ones", async () => {
    const run = (strategy) =>
      search({ strategy, beam_width: 1 }, new FakeSolver(toy(0)), new FakeVerifier({ score: () => 0.9 }));
    const [beam, whole] = [await run("beam"), await run("best_of_k")];
    expect(beam.votes).toEqual(whole.votes);
    expect(beam.confidence).toBeLessThan(whole.confidence - 0.02);
  });
});
