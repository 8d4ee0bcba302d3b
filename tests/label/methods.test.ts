import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Chat } from "../../src/core/chat.js";
import { noUsage } from "../../src/core/solver.js";
import { labelByConsensus } from "../../src/label/by-consensus.js";
import { labelByRollout } from "../../src/label/by-rollout.js";
import { findDoubt } from "../../src/label/doubt.js";
import { FakeSolver, FakeVerifier, type Script, solverDown } from "../support/fakes.js";
import { newMeter } from "./helpers.js";

const problem = "What is the number?";
const gold = { problem, answer: "7", form: "value" } as const;
const solution = (...steps: string[]) => ({ problem, gold, steps });
const box = (right: boolean) => `So \\boxed{${right ? "14/2" : 8}}.`;
/** Reaches the answer unless a step has slipped. */
const careful: Script = ({ text }) => box(!text.includes("slip"));

function rolling(script: Script, rollouts = 8) {
  return { solver: new FakeSolver(script), rollouts, temperature: 1, maxTokens: 20, seed: 0 };
}

function judging(verdict: string | number) {
  const reply = { text: `<verdict>${verdict}</verdict>`, reasoning: "", cut: false, usage: noUsage };
  const judge: Chat = { name: "judge", chat: async () => reply };
  return { judge, maxTokens: 100, seed: 0 };
}

describe("rollout", () => {
  it("gives hard and soft labels, and stops at the first zero", async () => {
    const options = rolling(({ depth, sample }) => box(depth === 1 || (depth === 2 && sample % 4 === 0)));
    expect(await labelByRollout(solution("a", "b", "c", "d"), options, newMeter())).toEqual({
      prompt: problem,
      completions: ["a", "b", "c"],
      labels: [true, true, false],
      soft_labels: [1, 0.25, 0],
      rollouts: [8, 8, 8],
      reached: [8, 2, 0],
      source: "rollout",
    });
    expect(options.solver.samples).toBe(24);
  });

  it.each([true, false])("grades a marked answer as it stands: %s", async (right) => {
    const options = rolling(careful);
    const row = await labelByRollout(solution("a", box(right)), options, newMeter());
    expect(row).toMatchObject({ labels: [true, right], soft_labels: [1, Number(right)], rollouts: [8, 0] });
  });

  it("gives no label where a call fails", async () => {
    const options = rolling(({ sample }) => {
      if (sample === 3) throw solverDown();
      return box(false);
    });
    await expect(labelByRollout(solution("a"), options, newMeter())).rejects.toMatchObject({
      code: "solver_unavailable",
    });
  });

  it("counts a completion that was cut off as neither right nor wrong", async () => {
    const label = (script: Script) =>
      labelByRollout(solution("First \\boxed{3}.", "b"), rolling(script), newMeter());
    const rambling = "and 7 ".repeat(50);
    expect(await label(({ sample }) => (sample % 8 < 6 ? rambling : box(sample % 8 === 6)))).toMatchObject({
      soft_labels: [0.5, 0.5],
      rollouts: [2, 2],
    });
    await expect(label(({ sample }) => (sample < 5 ? rambling : box(false)))).rejects.toMatchObject({
      reason: "rollouts_cut",
    });
  });
});

describe("the least sure step", () => {
  it("is the closest to the threshold, up to the PRM's first error", async () => {
    const steps = ["a [0.9]", "b [0.6]", "c [0.1]", "d [0.5]"];
    const doubt = await findDoubt(solution(...steps), new FakeVerifier(), newMeter().signal);
    expect(doubt).toEqual({ steps, target: 1, margin: expect.closeTo(Math.log(1.5)) });
  });

  it("vouches for the steps before it at the cost of one success, and gives them no soft label", async () => {
    const options = rolling(careful);
    const row = await labelByRollout({ ...solution("a", "b", "c", "slip"), target: 2 }, options, newMeter());
    expect(row).toMatchObject({
      completions: ["a", "b", "c"],
      labels: [true, true, true],
      rollouts: [0, 0, 1],
    });
    expect(row).not.toHaveProperty("soft_labels");
  });

  it.each([0, 1, 2, 3, 4])("is not blamed for an error at step %i", async (at) => {
    const steps = ["a", "b", "c", "d", "e", "f"].with(at, "slip");
    const row = await labelByRollout({ ...solution(...steps), target: 4 }, rolling(careful), newMeter());
    expect(row.labels).toEqual([...Array(at).fill(true), false]);
  });

  it("does not let a lucky answer vouch for the work", async () => {
    const lucky = { ...solution("a", "slip", box(true)), target: 2 };
    expect((await labelByRollout(lucky, rolling(careful), newMeter())).labels).toEqual([true, false]);
  });
});

describe("consensus", () => {
  it("keeps exactly the solutions that rollout and judge label alike, for no more rollouts", async () => {
    const chances = fc.array(fc.constantFrom(0, 0.2, 0.9), { minLength: 1, maxLength: 4 });
    const seen = new Set<boolean>();
    const property = fc.asyncProperty(chances, fc.nat(4), async (odds, pick) => {
      const script: Script = ({ depth, random }) => box(random.chance(odds[depth - 1] ?? 0));
      const given = solution(...odds.map((_, index) => `part ${index}`));
      const verdict = pick % (odds.length + 1);
      const [alone, both] = [rolling(script), rolling(script)];
      const { labels } = await labelByRollout(given, alone, newMeter());
      const agree = labels.indexOf(false) + 1 === verdict;
      const row = labelByConsensus(given, { judging: judging(verdict || "none"), rolling: both }, newMeter());
      seen.add(agree);
      if (!agree) return void (await expect(row).rejects.toMatchObject({ reason: "disagreed" }));
      expect((await row).labels).toEqual(labels);
      expect(both.solver.samples).toBeLessThanOrEqual(alone.solver.samples);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
    expect(seen.size).toBe(2);
  });

  it.each([
    ["none", ["a", "b", box(false)], 0],
    [2, ["a", "b", box(false)], 1],
    [3, ["a", "b", "slip", box(false)], 10],
  ])("stops as soon as it can tell: verdict %s", async (verdict, steps, spent) => {
    const options = { judging: judging(verdict), rolling: rolling(careful) };
    await labelByConsensus(solution(...steps), options, newMeter()).catch((error) =>
      expect(error.reason).toBe("disagreed"),
    );
    expect(options.rolling.solver.samples).toBe(spent);
  });
});
