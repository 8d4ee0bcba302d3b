import { expect, test } from "vitest";
import { SolveRequest } from "../../src/core/solve-schema.js";
import { replay } from "../../src/eval/replay/replay.js";
import { leastCertainty } from "../../src/search/deepconf.js";
import { FakeSolver, FakeVerifier } from "../support/fakes.js";
import { search, toy } from "./harness.js";

const sample = (answer, certainty) => ({
  text: `It is \\boxed{${answer}}.`,
  tokens: 100,
  certainties: Array(100).fill(certainty),
});
const run = async (fields, samples) => {
  const request = SolveRequest.parse({
    problem: "What is 3 + 4?",
    k: samples.length,
    trust: 0.375,
    ...fields,
  });
  return (await replay(request, samples, new FakeVerifier())).result;
};

test.each(["auto", "best_of_k"])("under %s, the surer sample breaks a tie", async (strategy) => {
  const samples = [sample(8, 5), sample(7, 9)];
  expect((await run({ strategy }, samples)).answer).toBe("7");
  expect((await run({ strategy, certainty_weight: 0 }, samples)).answer).toBe("8");
});

test("no certainty overrules five samples with three", async () => {
  const samples = [...Array(3).fill(sample(8, 40)), ...Array(5).fill(sample(7, 1))];
  expect((await run({ strategy: "best_of_k", certainty_weight: 64 }, samples)).answer).toBe("7");
});

test("once nine samples have ended, a weaker one is dropped at its first window", async () => {
  const samples = [
    ...Array.from({ length: 9 }, (_, at) => sample(7 + (at % 3), 5)),
    sample(8, 4),
    sample(7, 6),
  ];
  const fields = { in_flight: 1, certainty_window: 10 };
  expect(await run(fields, samples)).toMatchObject({
    answer: "7",
    lost: { weak: 1, cut: 0 },
    usage: { solver_completion_tokens: 1_010 },
  });
  expect((await run({ ...fields, drop_weak: 0 }, samples)).lost.weak).toBeUndefined();
});

test("samples that overtook a running one do not set the bar, as they are short", () => {
  const [low, high] = [{ certainty: 2 }, { certainty: 9 }];
  expect(leastCertainty([low, null, undefined, high, high, high], { drop_weak: 0.5 })).toBe(2);
  expect(leastCertainty([undefined, high, high, high], { drop_weak: 0.5 })).toBeUndefined();
});

test.each([{ certainty_weight: 0, drop_weak: 0 }, { k: 1 }, { strategy: "majority" }, { strategy: "beam" }])(
  "%j asks for no log probabilities",
  async (fields) => {
    const solver = new FakeSolver(toy());
    await search(fields, solver);
    expect(solver.calls.filter(({ options }) => options.certainty)).toEqual([]);
  },
);
