import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Random } from "../../src/core/random.js";
import { FakeSolver, FakeVerifier, replay, solverDown } from "../support/fakes.js";
import { search, TOY_TOKENS, timed, toy } from "./harness.js";

const boxed = (answer, score = 0.9) => `It is [${score}] \\boxed{${answer}}.`;

describe("stopping", () => {
  test.each([
    [{ k: 8 }, 3],
    [{ k: 32 }, 3],
    [{ k: 256 }, 6],
    [{ k: 8, lead: 2 }, 2],
  ])("%j is settled by %i samples that agree", async (fields, samples) => {
    const solver = new FakeSolver(() => boxed(7));
    expect((await search(fields, solver)).stop_reason).toBe("settled");
    expect([solver.samples, solver.mostRunning]).toEqual([samples, samples]);
  });

  test.each([
    ["a dissenting sample is outvoted by a few more", boxed(8), 5],
    ["two that a check refutes delay it no more", `3 + 4 = 8. ${boxed(8)}`, 6],
  ])("%s", async (_, dissent, samples) => {
    const solver = new FakeSolver(({ sample }) => (sample < samples - 4 ? dissent : boxed(7)));
    const result = await search({ k: 32, in_flight: 1 }, solver, new FakeVerifier({ checks: true }));
    expect([result.answer, result.stop_reason, solver.samples]).toEqual(["7", "settled", samples]);
  });

  test("in weights, well-scored samples settle it sooner than doubted ones", async () => {
    const samplesAt = async (score) => {
      const solver = new FakeSolver(() => boxed(7, score));
      await search({ k: 32, settle_on: "weights", lead: 1.5 }, solver);
      return solver.samples;
    };
    expect([await samplesAt(0.9), await samplesAt(0.4)]).toEqual([2, 4]);
  });

  test("agreement that the verifier only doubts costs no more samples", async () => {
    const solver = new FakeSolver(() => boxed(7, 0.1));
    await search({ k: 32 }, solver);
    expect(solver.samples).toBe(3);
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

  test("answers that never agree are given up on", async () => {
    const solver = new FakeSolver(({ sample }) => boxed(sample));
    const result = await search({ k: 256 }, solver);
    expect(result.stop_reason).toBe("unsettled");
    expect(solver.samples).toBeLessThan(40);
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

describe("the race", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());
  const race = (fields, ...rest) => timed(search({ seed: undefined, k: 32, ...fields }, ...rest));

  test("does not wait for slow samples, and cancels them with their calls counted", async () => {
    const solver = new FakeSolver(
      () => boxed(7),
      (sample) => (sample < 2 ? 9_000 : 100),
    );
    const result = await race({}, solver);
    expect(result).toMatchObject({
      stop_reason: "settled",
      elapsed: 100,
      votes: [{ count: 3 }],
      lost: { failed: 0 },
    });
    expect([solver.running, result.usage.solver_calls]).toEqual([0, 5]);
  });

  test("widens as samples disagree, up to in_flight", async () => {
    const solver = new FakeSolver(replay(boxed(7), boxed(8)), (sample) => 100 + sample);
    const { elapsed } = await race({ in_flight: 9 }, solver);
    expect([solver.mostRunning, solver.samples]).toEqual([9, 32]);
    expect(elapsed).toBeLessThan(600);
  });

  test("at the default effort, quick wrong answers cannot outrun a slow right one", async () => {
    const solver = new FakeSolver(
      ({ sample }) => boxed(sample < 2 ? 8 : 7),
      (sample) => (sample < 2 ? 10 : 1_000),
    );
    expect((await race({ k: 8 }, solver)).answer).toBe("7");
  });

  test("samples that wait for tokens are cancelled too, and the budget is not blamed", async () => {
    const solver = new FakeSolver(
      () => boxed(7),
      () => 10,
    );
    const { stop_reason } = await race({ budget: { max_tokens: 140 } }, solver);
    expect([stop_reason, solver.running]).toEqual(["settled", 0]);
  });

  test("a deadline finds the leader scored", async () => {
    const solver = new FakeSolver(
      () => boxed(7),
      (sample) => (sample === 1 ? 100 : 9_000),
    );
    expect(await race({ budget: { max_seconds: 1 } }, solver)).toMatchObject({
      score: 0.9,
      stop_reason: "deadline",
    });
  });

  test("a deadline finds a tie broken by scores", async () => {
    const solver = new FakeSolver(
      ({ sample }) => (sample === 0 ? boxed(8, 0.1) : boxed(7)),
      (sample) => [100, 200][sample] ?? 9_000,
    );
    const result = await race({ budget: { max_seconds: 1 } }, solver);
    expect(result).toMatchObject({ answer: "7", score: 0.9, stop_reason: "deadline" });
  });

  test("a PRM that fails ends it at once", async () => {
    const solver = new FakeSolver(
      () => boxed(7),
      (sample) => (sample === 1 ? 100 : 9_000),
    );
    const down = { id: "down@1", verify: () => Promise.reject(new Error("Down.")) };
    await expect(race({}, solver, down)).rejects.toThrow("Down.");
    expect([solver.running, solver.tokens]).toEqual([0, 4]);
  });

  test("with a seed, timing changes nothing, whatever the samples and the settings", async () => {
    for (let seed = 0; seed < 30; seed++) {
      const pick = new Random(seed);
      const fields = {
        ...{ seed, k: pick.int(1, 33), in_flight: pick.int(1, 17), drop_weak: 0.4, max_sample_tokens: 20 },
        settle_on: pick.chance(0.3) ? "weights" : "votes",
      };
      const script = ({ random }) => {
        if (random.chance(0.1)) throw solverDown();
        return random.chance(0.1) ? "on ".repeat(30) : boxed(random.int(7, 10), random.next().toFixed(3));
      };
      const run = async (timing) => {
        const random = new Random(timing);
        const delay = () => random.int(1, 500);
        const solver = unsure(new FakeSolver(script, delay));
        const { nodes, elapsed, ...result } = await race(fields, solver, new FakeVerifier({ delay })).catch(
          ({ message }) => ({ message }),
        );
        return result;
      };
      const first = await run(0);
      for (const timing of [1, 2]) expect(await run(timing)).toEqual(first);
    }
  });

  /** Gives each sample a certainty by its seed, and cuts the weak ones as they end. */
  const unsure = (solver) => ({
    name: solver.name,
    extend: (path, options, signal) =>
      solver.extend(path, options, signal).map(async (sample) => {
        const [written, certainty] = [await sample, new Random(options.seed + 1).next()];
        const isWeak = certainty < options.certainty?.least();
        return {
          ...written,
          certainties: [certainty],
          ...(isWeak && { state: "cut", extras: { weak: true } }),
        };
      }),
  });
});

describe("scoring", () => {
  const scoredIn = async (fields, texts, verifier = new FakeVerifier()) => {
    const solver = new FakeSolver(({ sample }) => `Way ${sample}. ${texts[sample % texts.length]}`);
    return { ...(await search(fields, solver, verifier)), scored: verifier.calls.length };
  };

  test("where samples agree, only the winner is scored, unless all are asked for", async () => {
    expect(await scoredIn({}, [boxed(7)])).toMatchObject({ scored: 1, score: 0.9, steps: { length: 1 } });
    expect((await scoredIn({ score_all: true }, [boxed(7)])).scored).toBe(3);
  });

  test("one who watches the nodes gets their scores", async () => {
    const { nodes } = await scoredIn({ score_all: undefined }, [boxed(7)]);
    expect(nodes.map(({ score }) => score)).toEqual([0.9, 0.9, 0.9]);
  });

  test("a rival that no score could lift to the winner is not scored", async () => {
    const result = await scoredIn({ trust: 0.375 }, [
      boxed(7, 0.1),
      boxed(8),
      ...Array(6).fill(boxed(7, 0.1)),
    ]);
    expect(result).toMatchObject({ answer: "7", scored: 1, votes: [{ count: 4 }, { count: 1 }] });
  });

  test("where the PRM abstains, a tie costs one score, and checks still count", async () => {
    const fake = new FakeVerifier({ checks: true });
    const verify = fake.verify.bind(fake);
    fake.verify = async (...args) => ({ ...(await verify(...args)), abstained: true, trust: 0 });
    const result = await scoredIn({ k: 3, trust: 1 }, [`3 + 4 = 9. ${boxed(9)}`, boxed(7), boxed(8)], fake);
    expect(result).toMatchObject({ answer: "7", scored: 1 });
  });

  test("the answer is the one that scoring every sample would give", async () => {
    const totals = { lazy: 0, all: 0 };
    for (let seed = 0; seed < 100; seed++) {
      const random = new Random(seed);
      const texts = Array.from({ length: 12 }, () =>
        boxed(random.int(7, 10), (0.99 * random.next()).toFixed(6)),
      );
      const fields = { k: 12, trust: 0.05 + 0.95 * random.next() };
      const [lazy, all] = [
        await scoredIn(fields, texts),
        await scoredIn({ ...fields, score_all: true }, texts),
      ];
      expect([lazy.answer, lazy.score === null]).toEqual([all.answer, false]);
      totals.lazy += lazy.scored;
      totals.all += all.scored;
    }
    expect(totals.lazy).toBeLessThan(0.7 * totals.all);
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

  test("takes a request's own coefficients", async () => {
    const confidence_model = { bias: Math.log(3), backing: 0, dissent: 0, margin: 0, unjudged: 0 };
    expect((await search({ confidence_model }, new FakeSolver(toy(0)))).confidence).toBeCloseTo(0.75);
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
