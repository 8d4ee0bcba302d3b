import { getEventListeners } from "node:events";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { StepwiseError } from "../../src/core/errors.js";
import { Random } from "../../src/core/random.js";
import { SolveNode } from "../../src/core/solve-schema.js";
import { Aggregate } from "../../src/core/verify-schema.js";
import { FakeSolver, FakeVerifier, replay, solverDown } from "../support/fakes.js";
import { search, strategies, TOY_TOKENS, timed, toy } from "./harness.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const HOUR = 3_600_000;

describe.each(strategies)("%s", (strategy) => {
  const run = (fields, ...rest) => timed(search({ strategy, ...fields }, ...rest));
  // Where samples agree, `auto` stops after three, and the others use all their effort.
  const [ending, agreeing] = strategy === "auto" ? ["settled", 3] : ["completed", 8];

  describe("the reply", () => {
    test("gives a candidate, its scored steps and true usage", async () => {
      const [solver, verifier] = [new FakeSolver(toy(0)), new FakeVerifier()];
      const result = await run({}, solver, verifier);
      expect(result).toMatchObject({ answer: "7", strategy, prm: "fake-prm@1", stop_reason: ending });
      expect(result.steps).toHaveLength(6);
      expect(result.candidates[result.selected]).toMatchObject({
        solution: result.solution,
        score: result.score,
      });
      expect(result.usage).toMatchObject({
        solver_calls: solver.samples,
        solver_completion_tokens: solver.tokens,
        prm_tokens: verifier.tokens,
      });
    });

    test("names the model that the solver settled on", async () => {
      const solver = new FakeSolver(() => {
        solver.name = "loaded-late";
        return "\\boxed{7}";
      });
      expect((await run({}, solver)).solver).toBe("loaded-late");
    });

    test("follows nodes that join up into every candidate", async () => {
      const { nodes, candidates } = await run({}, new FakeSolver(toy()));
      const seen = new Map([[null, { text: "", depth: -1 }]]);
      for (const { id, parent, depth, text, steps, score } of nodes.map((node) => SolveNode.parse(node))) {
        expect(seen.has(id)).toBe(false);
        expect(depth).toBe(seen.get(parent).depth + 1);
        if (score !== null) expect(steps.map((step) => step.text).join("\n\n")).toBe(text.trim());
        seen.set(id, { text: seen.get(parent).text + text, depth });
      }
      expect(candidates.map(({ node }) => seen.get(node).text)).toEqual(candidates.map((c) => c.solution));
    });

    test("repeats from a seed, whatever order the calls finish in", async () => {
      const jittered = async (seed, timing) => {
        const random = new Random(timing);
        const delay = () => random.int(1, 500);
        const models = [new FakeSolver(toy(), delay), new FakeVerifier({ delay })];
        const { nodes, elapsed, ...result } = await run({ seed, k: 12 }, ...models);
        return result;
      };
      const first = await jittered(5, 0);
      for (const timing of [1, 2, 3]) expect(await jittered(5, timing)).toEqual(first);
      const others = (await jittered(6, 0)).candidates.map(({ solution }) => solution);
      expect(first.candidates.filter(({ solution }) => others.includes(solution))).toEqual([]);
    });
  });

  describe("effort", () => {
    test.each([1, 2, 3, 8, 33])("k = %i costs about k samples", async (k) => {
      const solver = new FakeSolver(toy());
      const { candidates } = await run({ k }, solver);
      expect(candidates.length).toBeGreaterThan(0);
      const excess = solver.tokens / TOY_TOKENS - k;
      expect(strategy === "auto" ? excess : Math.abs(excess)).toBeLessThanOrEqual(0.5 + 0.15 * k);
    });

    test("a one-line answer with no box takes k samples, not hundreds", async () => {
      const solver = new FakeSolver(() => "So 3 + 4 = 7");
      expect((await run({}, solver)).answer).toBe("7");
      expect(solver.samples).toBe(agreeing);
    });

    test("equal samples are scored once, and are a vote each", async () => {
      const verifier = new FakeVerifier();
      const result = await run({}, new FakeSolver(() => "It is \\boxed{7}."), verifier);
      expect(verifier.calls).toHaveLength(1);
      expect(result.votes).toEqual([{ answer: "7", count: agreeing }]);
    });

    test("paths that end at different depths are not padded with copies", async () => {
      const solver = new FakeSolver(({ sample, depth, random }) =>
        depth > 0 && random.chance(0.4) ? `End w${sample}${depth}: \\boxed{7}.` : `Go on w${sample}.\n\n`,
      );
      const { candidates } = await run({}, solver);
      expect(new Set(candidates.map(({ solution }) => solution)).size).toBe(candidates.length);
      expect(candidates.length).toBeLessThanOrEqual(strategy === "mcts" ? 16 : 8);
    });

    test("solver calls overlap", async () => {
      const solver = new FakeSolver(toy(), () => 100);
      const { elapsed } = await run({}, solver);
      expect(solver.mostRunning).toBeGreaterThanOrEqual(Math.min(4, agreeing));
      expect(elapsed).toBeLessThanOrEqual((100 * solver.samples) / (strategy === "auto" ? 1.5 : 2.5));
    });
  });

  describe("the token budget", () => {
    const uneven = ({ depth, random }) =>
      depth > 2 && random.chance(0.3) ? "\\boxed{7}" : `${"word ".repeat(random.int(1, 90))}.\n\n`;

    test("is never overspent", async () => {
      for (let seed = 0; seed < 25; seed++) {
        const random = new Random(seed);
        const max_tokens = random.int(1, 2_500);
        const solver = new FakeSolver(uneven, () => random.int(1, 50));
        await run({ seed, budget: { max_tokens }, max_sample_tokens: random.int(100, 900) }, solver);
        expect(solver.tokens).toBeLessThanOrEqual(max_tokens);
      }
    });

    test.each([1, 3, 5])("of %i samples finishes solutions rather than cutting all k", async (samples) => {
      const result = await run(
        { budget: { max_tokens: samples * TOY_TOKENS } },
        new FakeSolver(toy(0), () => 10),
      );
      expect(result).toMatchObject({ answer: "7", stop_reason: samples < agreeing ? "budget" : ending });
      expect(result.candidates.length).toBeGreaterThanOrEqual(samples / 2);
    });

    test("of less than one sample gives a null answer", async () => {
      const result = await run({ budget: { max_tokens: 20 } }, new FakeSolver(toy()));
      expect(result).toMatchObject({ answer: null, solution: null, confidence: 0, stop_reason: "budget" });
    });

    test("lets calls overlap where it suffices, though it is less than their token limits", async () => {
      const solver = new FakeSolver(toy(0), () => 10);
      expect((await run({ budget: { max_tokens: 2_000 } }, solver)).stop_reason).toBe(ending);
      expect(solver.mostRunning).toBeGreaterThanOrEqual(2);
    });
  });

  describe("the deadline", () => {
    const budget = { max_seconds: 2.5 };

    test("holds with a slow solver, and the finished solution is returned", async () => {
      const solver = new FakeSolver(toy(0), (sample) => (sample === 0 ? 1_000 : 1_000 + 800 * sample));
      const result = await run({ budget }, solver);
      expect(result).toMatchObject({ answer: "7", stop_reason: "deadline", elapsed: 2_500 });
      expect(solver.running).toBe(0);
      expect(result.usage.solver_calls).toBe(solver.samples);
    });

    test("holds while the solver waits an hour to retry", async () => {
      const result = await run({ budget }, new FakeSolver(toy(), () => HOUR));
      expect(result).toMatchObject({ answer: null, candidates: [], stop_reason: "deadline", elapsed: 2_500 });
    });

    test("holds where the solver ignores it", async () => {
      const deaf = {
        name: "deaf",
        extend: (_, { n }) => Array.from({ length: n }, () => new Promise(() => {})),
      };
      expect((await run({ budget }, deaf)).elapsed).toBeLessThan(2_600);
    });

    test("keeps a finished solution whose score never came", async () => {
      const stuck = { id: "stuck@1", verify: () => new Promise(() => {}) };
      const result = await run({ budget }, new FakeSolver(toy(0)), stuck);
      expect(result).toMatchObject({ answer: "7", score: null, stop_reason: "deadline", elapsed: 2_500 });
      expect(result.nodes.map(({ id }) => id)).toContain(result.candidates[0].node);
    });

    test("leaves no timer or listener where it is not reached", async () => {
      const { signal } = new AbortController();
      const result = await search({ strategy, budget }, new FakeSolver(toy(0)), undefined, signal);
      expect(result.stop_reason).toBe(ending);
      await vi.advanceTimersByTimeAsync(0);
      expect([vi.getTimerCount(), getEventListeners(signal, "abort").length]).toEqual([0, 0]);
    });
  });

  describe("failures", () => {
    const failing = (fails) => (turn) => {
      if (fails(turn)) throw solverDown();
      return toy(0)(turn);
    };

    test("one failed sample costs only itself", async () => {
      const result = await run({}, new FakeSolver(failing(({ sample }) => sample === 0)));
      expect(result).toMatchObject({ answer: "7", stop_reason: ending, lost: { failed: 1, cut: 0 } });
      expect(result.candidates.length).toBeGreaterThanOrEqual(agreeing - 1);
    });

    test.each([
      ["from the start", 0, undefined],
      ["from the start, under a budget", 0, { max_tokens: 500 }],
      ["after two steps", 2, undefined],
    ])("a solver that fails %s has its error thrown, after few calls", async (_, depth, budget) => {
      const solver = new FakeSolver(failing((turn) => turn.depth >= depth));
      await expect(run({ budget }, solver)).rejects.toThrow("The fake solver is down.");
      expect(solver.samples).toBeLessThanOrEqual(2 * 8 * (depth + 1));
    });

    test("a solver that writes nothing is a clear error", async () => {
      for (const nothing of ["", "\n\n"]) {
        await expect(run({}, new FakeSolver(() => nothing))).rejects.toMatchObject({
          code: "solver_unavailable",
          message: expect.stringContaining("fake-solver gave only empty text"),
        });
      }
    });

    test("a verifier that is down fails the search and cancels the solver", async () => {
      const down = {
        id: "down@1",
        verify: () => Promise.reject(new StepwiseError("prm_unavailable", "Down.")),
      };
      const solver = new FakeSolver(toy(), (sample) => 10 + sample);
      await expect(run({}, solver, down)).rejects.toMatchObject({ code: "prm_unavailable" });
      if (strategy !== "majority") expect(solver.tokens).toBeLessThanOrEqual(TOY_TOKENS);
    });

    test.each([undefined, { max_tokens: 500 }])(
      "an abort cancels everything (budget: %o)",
      async (budget) => {
        for (const moment of [5, 15]) {
          const client = new AbortController();
          const [solver, verifier] = [new FakeSolver(toy(), () => 10), new FakeVerifier({ delay: () => 10 })];
          const outcome = search({ strategy, budget }, solver, verifier, client.signal).catch(
            (error) => error,
          );
          await vi.advanceTimersByTimeAsync(moment);
          const calls = [solver.samples, verifier.calls.length];
          client.abort(new Error("The client left."));
          expect(await outcome).toBe(client.signal.reason);
          await vi.advanceTimersByTimeAsync(0);
          expect([solver.running, verifier.running, vi.getTimerCount()]).toEqual([0, 0, 0]);
          expect([solver.samples, verifier.calls.length]).toEqual(calls);
        }
      },
    );

    test("an abort before the start calls nothing", async () => {
      const solver = new FakeSolver(toy());
      await expect(run({}, solver, undefined, AbortSignal.abort(new Error("Gone.")))).rejects.toThrow(
        "Gone.",
      );
      expect(solver.calls).toEqual([]);
    });

    test("paths that outgrow the PRM's context still vote", async () => {
      const result = await run({}, new FakeSolver(toy(0)), new FakeVerifier({ contextTokens: 20 }));
      expect(result).toMatchObject({ answer: "7", score: null, steps: [], stop_reason: ending });
    });
  });

  describe("exact checks", () => {
    const problem = "3 boxes hold 12 pens each. 5 are sold. How many are left?";
    /** It always slips in its first step, and then works soundly from whatever value stands there. */
    const slipping = ({ text, depth }) => {
      const pens = Number(/= (\d+)/.exec(text)?.[1]);
      return ["3 * 12 = 38 pens.\n\n", `${pens} - 5 = ${pens - 5}.\n\n`, `\\boxed{${pens - 5}}`][depth];
    };
    const checked = (fields) =>
      run({ problem, ...fields }, new FakeSolver(slipping), new FakeVerifier({ checks: true }));

    test.skipIf(strategy === "majority")(
      "repair a step, which is marked, and the solver goes on from it",
      async () => {
        const result = await checked({ repair: true });
        expect(result.solution).toBe("3 * 12 = 36 pens.\n\n36 - 5 = 31.\n\n\\boxed{31}");
        expect(result.repairs).toEqual([{ step: 0, claim: "3 * 12 = 38", expected: "36" }]);
        expect(result.steps.map(({ repaired }) => repaired)).toEqual([true, undefined, undefined]);
      },
    );

    test("change and cancel nothing unless they are asked to", async () => {
      const solution = "3 * 12 = 38 pens.\n\n38 - 5 = 33.\n\n\\boxed{33}";
      expect(await checked({})).toMatchObject({ solution, verdict: "refuted", lost: { refuted: 0 } });
    });

    test("that refute every sample still leave an answer, marked as refuted", async () => {
      const result = await checked({ repair: strategy === "majority", cancel_refuted: true });
      expect(result).toMatchObject({ answer: "33", verdict: "refuted", repairs: [] });
    });
  });

  describe("odd solvers", () => {
    test("a greedy solver gives the same text a step at a time as in one go", async () => {
      const text = "First add.\n\nThen check:\n\n\\[ 3 + 4 = 7 \\]\n\nIt is \\boxed{7}.";
      expect((await run({ temperature: 0 }, new FakeSolver(replay(text)))).solution).toBe(text);
    });

    test("one that ends right after a blank line has finished", async () => {
      expect((await run({}, new FakeSolver(replay("The answer is 7.\n\n")))).answer).toBe("7");
    });

    test("one that never writes a blank line costs k samples", async () => {
      const solver = new FakeSolver(() => "First add.\nThen check.\nIt is \\boxed{7}.");
      expect((await run({}, solver)).steps).toHaveLength(3);
      expect(solver.samples).toBe(agreeing);
    });

    test("one that never ends gives a null answer for k token limits", async () => {
      const solver = new FakeSolver(({ sample }) => `And again ${sample}.\n\n`);
      const result = await run({ max_sample_tokens: 100, max_steps: 10 }, solver);
      expect(result).toMatchObject({ answer: null, candidates: [], stop_reason: "samples_lost" });
      expect(result.lost.cut).toBeGreaterThanOrEqual(8);
      expect(solver.tokens).toBeLessThanOrEqual(9 * 100);
      expect(Math.max(...result.nodes.map(({ depth }) => depth))).toBeLessThan(10);
    });

    test("one that goes on and on after its boxed answer is taken at that answer", async () => {
      const steps = ["Add 🙂 them.\n\n", "It is \\boxed{7}.\n\n"];
      const solver = new FakeSolver(({ depth }) => steps[depth] ?? "Next problem: \\boxed{1}.\n\n");
      const result = await run({ max_sample_tokens: 60 }, solver);
      expect([result.answer, result.solution.trim()]).toEqual(["7", steps.join("").trim()]);
    });

    test("a finished sample beats a cut one that scores higher", async () => {
      const solver = new FakeSolver(replay(`[0.99] \\boxed{9}\n${"on ".repeat(99)}`, "[0.6] \\boxed{7}"));
      expect((await run({ k: 2, max_sample_tokens: 50 }, solver)).answer).toBe("7");
    });

    test.each(Aggregate.options)(
      "one 0.99 step with no answer loses to five at 0.95 (%s)",
      async (aggregate) => {
        const worked = `${"We go on.\n\n".repeat(4)}It is \\boxed{7}.`;
        const verifier = new FakeVerifier({ score: (step) => (step.includes("easy") ? 0.99 : 0.95) });
        const solver = new FakeSolver(replay("This is easy.", worked));
        expect((await run({ aggregate, select: "best" }, solver, verifier)).solution).toBe(worked);
        expect(verifier.calls.every((call) => call.aggregate === aggregate)).toBe(true);
      },
    );

    test("after 200 paragraphs of reasoning, only the solution is scored and searched", async () => {
      const text = `<think>\n${"Hmm.\n\n".repeat(200)}</think>\n\nFirst add.\n\nIt is \\boxed{7}.`;
      const verifier = new FakeVerifier();
      const result = await run({ k: 2 }, new FakeSolver(replay(text)), verifier);
      expect(result.solution).toBe(text);
      expect(result.steps.map((step) => step.text)).toEqual(["First add.", "It is \\boxed{7}."]);
      expect(verifier.calls.length).toBeLessThanOrEqual(2);
    });

    test("nothing but a reasoning block is no answer, and no error", async () => {
      const result = await run({}, new FakeSolver(replay("<think>\nHmm, 5.\n\nOr 6.\n</think>")));
      expect(result).toMatchObject({ answer: null, score: null });
    });
  });

  test("candidates are chosen among with no solver call", async () => {
    const solver = new FakeSolver(toy());
    const candidates = ["", ...Array(4).fill("I do not know."), "\\boxed{7}", "The answer is 14/2."];
    const result = await run({ candidates, k: 1 }, solver);
    expect(result).toMatchObject({
      answer: "7",
      solver: null,
      selected: 5,
      votes: [{ answer: "7", count: 2 }],
    });
    expect(result.candidates.map(({ solution }) => solution)).toEqual(candidates);
    expect(solver.calls).toEqual([]);
  });
});
