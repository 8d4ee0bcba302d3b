import { expect, it } from "vitest";
import { poolReport } from "../../src/eval/pool/report.js";
import { scorePools } from "../../src/eval/pool/score.js";
import { FakeVerifier } from "../support/fakes.js";
import { never } from "../support/prm.js";

const says = (answer: string, first = 0.9, last = 0.9) =>
  `First [${first}].\n\nThen [${last}] we get \\boxed{${answer}}.`;

async function report(texts: string[], options = {}, verifier = new FakeVerifier()) {
  const pool = { problem: "Halve 1.", answer: "0.5", candidates: texts.map((text) => ({ text })) };
  const scored = await scorePools([pool], verifier, {}, never);
  return poolReport(scored, { aggregate: "min", threshold: 0.5, shuffles: 16, seed: 0, ...options });
}

it("grades by value, and lets scores overturn the vote", async () => {
  const { curve } = await report([says("2", 0.2), says("2", 0.2), says("\\frac12"), says("3", 0.1)]);
  expect(curve.map(({ k }) => k)).toEqual([1, 2, 4]);
  expect(new Set(Object.values(curve[0]?.accuracy ?? {}).map(({ value }) => value))).toEqual(new Set([0.25]));
  expect(curve[1]?.accuracy.any_right.value).toBe(0.5);
  expect(curve[2]).toMatchObject({
    accuracy: { vote: { value: 0 }, hmr: { value: 0 }, best: { value: 1 }, any_right: { value: 1 } },
    over_vote: { weighted: { value: 1 } },
  });
});

it("averages a tied vote, where the rule `majority` asks the scores", async () => {
  const { curve } = await report([says("2", 0.2), says("1/2"), "I give up"]);
  expect(curve.at(-1)?.accuracy).toMatchObject({ vote: { value: 0.5 }, majority: { value: 1 } });
});

it("gives the stored order no say", async () => {
  const { curve } = await report([says("1/2"), says("2")], { shuffles: 400 });
  expect(curve.at(-1)?.accuracy.best.value).toBeCloseTo(0.5, 1);
});

it("applies the aggregate to the step scores", async () => {
  const texts = [says("1/2", 0.1, 0.9), says("2", 0.5, 0.5)];
  const best = async (aggregate: string) =>
    (await report(texts, { aggregate })).curve.at(-1)?.accuracy.best.value;
  expect([await best("min"), await best("last")]).toEqual([0, 1]);
});

it("counts a candidate past the context, and lets it vote", async () => {
  const long = `${"word ".repeat(30)}${says("1/2")}`;
  const { unscored, curve } = await report(
    [long, long, says("2")],
    {},
    new FakeVerifier({ contextTokens: 20 }),
  );
  expect([unscored, curve.at(-1)?.accuracy.weighted.value]).toEqual([2, 1]);
});

it("measures both biases", async () => {
  const { biases } = await report([says("1/2", 0.9, 0.2), says("1/2"), says("2", 0.1), says("2", 0.1)]);
  expect(biases).toMatchObject({
    right_but_doubted: { value: 0.5 },
    lowest_on_last_step: { value: 1.5 / 4 },
    last_step_by_chance: { value: 0.5 },
  });
});
