import { afterEach, describe, expect, test, vi } from "vitest";
import { FakeSolver, FakeVerifier, replay } from "../support/fakes.js";
import { search, stepSearches, TOY_TOKENS, timed, toy } from "./harness.js";

afterEach(() => void vi.useRealTimers());

const TRIALS = 60;

async function measure(fields, verifier = () => new FakeVerifier()) {
  let [right, tokens] = [0, 0];
  for (let seed = 0; seed < TRIALS; seed++) {
    const result = await search({ seed, ...fields }, new FakeSolver(toy(0.35)), verifier());
    right += Number(result.answer === "7");
    tokens += result.usage.solver_completion_tokens;
  }
  return { accuracy: right / TRIALS, samples: tokens / TRIALS / TOY_TOKENS };
}

const parentsAt = (nodes, depth) =>
  new Set(nodes.filter((node) => node.depth === depth).map((n) => n.parent));

describe.each(stepSearches)("%s", (strategy) => {
  test("uses the scores to beat one sample, and whole samples at equal tokens", async () => {
    const guided = await measure({ strategy });
    const blind = await measure({ strategy }, () => new FakeVerifier({ score: () => 0.9 }));
    const one = await measure({ strategy: "best_of_k", k: 1 });
    const whole = await measure({ strategy: "best_of_k" });
    expect(guided.samples).toBeLessThan(1.1 * whole.samples);
    expect(guided.accuracy).toBeGreaterThan(whole.accuracy + 0.1);
    expect(guided.accuracy).toBeGreaterThan(Math.max(one.accuracy, blind.accuracy) + 0.3);
  });

  test("goes on elsewhere when every child of the best node is empty", async () => {
    const solver = new FakeSolver(({ text, sample }) => {
      if (text === "") return sample === 0 ? "A dead end [0.999].\n\n" : "A modest start [0.1].\n\n";
      return text.includes("dead") ? "\n\n" : "It is \\boxed{7}.";
    });
    expect((await search({ strategy, k: 4, beam_width: 1 }, solver)).answer).toBe("7");
  });

  test("follows the better step where an earlier one holds the minimum", async () => {
    const steps = (sample) => ["Start [0.6].\n\n", sample % 2 ? "Good [0.95].\n\n" : "Fair [0.7].\n\n"];
    const solver = new FakeSolver(({ depth, sample }) => steps(sample)[depth] ?? "\\boxed{7}");
    const { candidates } = await search({ strategy, k: 2 }, solver);
    expect(candidates.some(({ solution }) => solution.includes("Good"))).toBe(true);
  });

  test("scores open paths as partial, and finished ones as whole", async () => {
    const verifier = new FakeVerifier();
    await search({ strategy }, new FakeSolver(replay("Add.\n\n\\boxed{7}")), verifier);
    expect(verifier.calls.map(({ solution, partial }) => [solution, partial])).toEqual([
      ["Add.\n\n", true],
      ["Add.\n\n\\boxed{7}", false],
    ]);
  });

  test("runs a path to its end at max_steps", async () => {
    const result = await search({ strategy, max_steps: 2 }, new FakeSolver(toy(0)));
    expect(result.answer).toBe("7");
    expect(Math.max(...result.nodes.map(({ depth }) => depth))).toBe(1);
  });
});

test("beam goes on from beam_width paths, and asks for siblings in one call", async () => {
  const solver = new FakeSolver(toy());
  const { nodes } = await search({ strategy: "beam", beam_width: 3 }, solver);
  expect(parentsAt(nodes, 2).size).toBe(3);
  expect(solver.calls.slice(0, 4).map(({ options }) => options.n)).toEqual([8, 3, 3, 2]);
});

test("dvts keeps its subtrees apart to the end, where k is no multiple of their number", async () => {
  const { candidates } = await search({ strategy: "dvts", k: 7, beam_width: 3 }, new FakeSolver(toy()));
  expect(candidates).toHaveLength(7);
  expect(new Set(candidates.map(({ solution }) => solution.split("\n")[0])).size).toBe(3);
});

test("particle narrows to the best path as resample_temperature falls", async () => {
  const parents = async (resample_temperature) =>
    parentsAt((await search({ strategy: "particle", resample_temperature }, new FakeSolver(toy()))).nodes, 1)
      .size;
  expect(await parents(0.01)).toBe(1);
  expect(await parents(100)).toBeGreaterThanOrEqual(7);
});

test("mcts samples `branching` steps at a time, and returns to nodes below the root", async () => {
  const solver = new FakeSolver(toy());
  await search({ strategy: "mcts", k: 24, branching: 3 }, solver);
  expect(Math.max(...solver.calls.map(({ options }) => options.n))).toBe(3);
  const below = solver.calls.map(({ path }) => path.text).filter((text) => text !== "");
  expect(new Set(below).size).toBeLessThan(below.length);
});

describe("majority", () => {
  const samples = replay("[0.1] One way: \\boxed{8}", "[0.1] Another: \\boxed{8}", "[0.9] \\boxed{7}");

  test("votes, and scores only the winner", async () => {
    const verifier = new FakeVerifier();
    const result = await search({ strategy: "majority", k: 3 }, new FakeSolver(samples), verifier);
    expect(result).toMatchObject({ answer: "8", select: "majority", score: 0.1 });
    expect(verifier.calls.map(({ solution }) => solution)).toEqual([result.solution]);
  });

  test("scores all under another rule", async () => {
    const result = await search({ strategy: "majority", k: 3, select: "weighted" }, new FakeSolver(samples));
    expect(result.answer).toBe("7");
  });
});

test("a sample is scored while its siblings are still being written", async () => {
  vi.useFakeTimers();
  const verifier = new FakeVerifier();
  const running = search(
    { seed: undefined },
    new FakeSolver(toy(), (sample) => (sample === 2 ? 10 : 1_000)),
    verifier,
  );
  await vi.advanceTimersByTimeAsync(20);
  expect(verifier.calls).toHaveLength(1);
  await timed(running);
});

test("a sample that outgrows its share of an ample budget is drawn again, to the same result", async () => {
  let longSeed: number | undefined;
  const script = ({ sample, random }) => {
    const seed = random.int(0, 1e9);
    if (sample === 1) longSeed = seed;
    return `${"word ".repeat(seed === longSeed ? 600 : 5)}\\boxed{7}`;
  };
  const solver = new FakeSolver(script);
  const rationed = await search({ strategy: "best_of_k", budget: { max_tokens: 2_000 } }, solver);
  expect([solver.samples, rationed.stop_reason]).toEqual([9, "completed"]);
  expect(rationed.candidates).toEqual(
    (await search({ strategy: "best_of_k" }, new FakeSolver(script))).candidates,
  );
});

test("with no seed, none is sent to the solver", async () => {
  const solver = new FakeSolver(toy());
  await search({ strategy: "particle", seed: undefined }, solver);
  expect(new Set(solver.calls.map(({ options }) => options.seed))).toEqual(new Set([undefined]));
});
