import { describe, expect, test } from "vitest";
import { FakeSolver, FakeVerifier, replay, solverDown } from "../support/fakes.js";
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

  test("one that a check refutes delays it less", async () => {
    const solver = new FakeSolver(({ sample }) => (sample === 0 ? `3 + 4 = 8. ${boxed(8)}` : boxed(7)));
    await search({ k: 32 }, solver, new FakeVerifier({ checks: true }));
    expect(waves(solver)).toEqual([4, 1]);
  });

  test("agreement that the verifier only doubts costs no more samples", async () => {
    const solver = new FakeSolver(() => boxed(7, 0.1));
    await search({ k: 32 }, solver);
    expect(solver.samples).toBe(4);
  });

  test("one answer among failures is not called settled", async () => {
    const solver = new FakeSolver(({ sample }) => {
      if (sample > 0) throw solverDown();
      return boxed(7);
    });
    expect(await search({}, solver)).toMatchObject({ answer: "7", stop_reason: "samples_lost" });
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

  test.each([
    [[16, 16], 0.5],
    [[128, 128], 0.5],
    [[51, 51, 51, 51, 51], 0.2],
    [[17, 16], 0.6],
  ])("of votes of %j is at most %d", async (counts, most) => {
    const candidates = counts.flatMap((count, answer) =>
      Array(count).fill(boxed(answer, 0.99 - answer / 10)),
    );
    expect(await confidenceIn(...candidates)).toBeLessThanOrEqual(most);
  });

  test("counts the candidates of two beams as about two samples", async () => {
    const run = (fields) => search(fields, new FakeSolver(toy(0)), new FakeVerifier({ score: () => 0.9 }));
    const beam = await run({ strategy: "beam", beam_width: 2 });
    expect(beam.votes).toMatchObject([{ count: 8, independent: expect.toSatisfy((votes) => votes < 3) }]);
    expect(beam.confidence).toBeLessThan((await run({ strategy: "best_of_k", k: 3 })).confidence);
    const sent = await run({ candidates: beam.candidates.map(({ solution }) => solution) });
    expect(sent.confidence).toBe(beam.confidence);
  });
});
