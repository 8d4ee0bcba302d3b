import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { bucketOf } from "../../src/core/bucket.js";
import { TRAIT_BUCKETS } from "../../src/prm/features/names.js";
import { inspect as inspectPrepared } from "../../src/prm/inspect.js";
import { Inspector } from "../../src/prm/inspector.js";
import { prepare } from "../../src/prm/prepare.js";
import { never } from "../support/prm.js";

const ONE = Math.log1p(1);
const problem =
  "A crate holds 15 jars, and Ada has 6 crates. Jars cost $8 each. She breaks 5 jars. How many are left?";
const inspect = (text) => inspectPrepared({ ...text, ...prepare(text, {}) });
const lastOf = (...steps) => inspect({ problem, steps }).evidence.at(-1);

describe("where a number comes from", () => {
  it.each([
    ["She has 15 * 6 = 90 jars.", { computed: ONE, derived: 0, unexplained: 0, verified: ONE }],
    ["That makes 21 jars.", { computed: 0, derived: ONE, unexplained: 0 }],
    ["She has 15 * 47 = 705 jars.", { computed: ONE, unexplained: ONE, unexplained_operands: ONE }],
    ["Step 47: there are 6 crates.", { any_new_number: 0 }],
    ["She has \\( 15 \\times 6 = 91 \\) jars.", { refuted: 1, computed: 0 }],
  ])("%s", (step, expected) => {
    expect(lastOf(step)).toMatchObject(expected);
  });

  it("knows a percentage in its other forms", () => {
    const { evidence } = inspect({
      problem: "A $40 coat is 35% off. Its price?",
      steps: ["40 * 0.65 = 26."],
    });
    expect(evidence[0]).toMatchObject({ unexplained: 0, computed: ONE });
  });
});

describe("a word problem's calculations", () => {
  it.each([
    ["15 * 6 = 90", { against_wording: 0, mixed_money: 0, doubled: 0, circular: 0 }],
    ["15 + 8 = 23", { against_wording: ONE, mixed_money: ONE }],
    ["6 * 6 = 36", { doubled: ONE }],
    ["15 * 6 = 90, and 90 * 6 = 540", { circular: ONE }],
    ["5 - 15 = -10", { negative: 1 }],
    ["15 / 6 = 2.5", { fractional: 1 }],
  ])("%s", (step, expected) => {
    expect(lastOf(step)).toMatchObject(expected);
  });

  it("counts the givens that never reached the answer, though the text repeats them", () => {
    const work = ["15 * 6 = 90 jars, of which 5 break.", "The answer is 90."];
    expect(lastOf(...work)).toMatchObject({
      answer_ignored: Math.log1p(2),
      answer_unmentioned: ONE,
      answer_is_new: 0,
    });
    expect(lastOf(work[0], "90 - 5 = 85.", "The answer is 85.").answer_ignored).toBe(ONE);
    expect(lastOf(work[0], "The answer is 83.5.")).toMatchObject({ answer_is_new: 1, answer_fractional: 1 });
  });

  it("is not judged in a problem told in symbols", () => {
    expect(
      inspect({ problem: "Find $x$ if $x = 6^2$.", steps: ["6 * 6 = 36"] }).evidence[0].doubled,
    ).toBeUndefined();
  });
});

it("notices work that has nothing to do with the question", () => {
  expect(lastOf("The train covers 120 / 40 = 3 laps.").off_topic).toBe(1);
  expect(lastOf("Ada's crates hold 15 * 6 = 90 jars.").off_topic).toBeLessThan(0.1);
});

it("is finite, and depends only on the text up to its step", () => {
  const word = fc.constantFrom(
    ..."15 6 8 90 0 2.5 1e999 + - * / = ( ) $ % x jars half \\boxed{ } answer is \n .".split(" "),
  );
  const step = fc.oneof(
    fc.string(),
    fc.array(word, { maxLength: 25 }).map((words) => words.join(" ")),
  );
  const property = fc.property(fc.array(step, { minLength: 2, maxLength: 4 }), (steps) => {
    const { evidence } = inspect({ problem, steps });
    expect(evidence.flatMap(Object.values).flat(2).every(Number.isFinite)).toBe(true);
    expect(inspect({ problem, steps: steps.slice(0, -1) }).evidence).toEqual(evidence.slice(0, -1));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe("the inspector's thread", () => {
  const request = prepare({ problem, steps: ["15 * 6 = 91."] }, {});

  it("gives what the same code gives in this one", async () => {
    expect(await new Inspector().inspect(request, never)).toEqual(inspect(request));
  });

  it("leaves a solution unchecked past its backstop, says so, and still gives evidence", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    expect(await new Inspector(0).inspect(request, never)).toMatchObject({
      checks: [[]],
      evidence: [{ refuted: 0 }],
    });
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("left unchecked"));
    warn.mockRestore();
  });
});

it("reads no further than its bound on work", () => {
  const { evidence } = inspect({ problem, steps: ["So. ".repeat(20_000), "Clearly 47."], skipChecks: true });
  expect(evidence[1]).toMatchObject({ guesses: 0, unexplained: 0, length: Math.log1p(11) });
});

describe("the traits of a word problem's calculations", () => {
  const story = "A box holds 12 pens. Ann has 3 boxes. How many pens has she?";
  const sumsOf = (step) =>
    inspect({ problem: story, steps: [step] }).evidence[0].calculations.map((traits) => new Set(traits));

  it("are the same in any notation, and differ with the operation", () => {
    const product = sumsOf("She has 3 * 12 = 36 pens.");
    expect(product).toHaveLength(1);
    expect(sumsOf("She has \\( 3 \\times 12 = 36 \\) pens.")).toEqual(product);
    expect(sumsOf("She has 3 + 12 = 15 pens.")).not.toEqual(product);
  });

  it("leave out an equation with an unknown", () => {
    expect(sumsOf("So x / 3 = 12.")).toEqual([]);
  });

  // Stored weights are indexed by these buckets.
  it("keep their buckets", () => {
    expect(bucketOf("* of given given", TRAIT_BUCKETS)).toBe(6195);
    expect(sumsOf("She has 3 * 12 = 36 pens.")[0]).toContain(6195);
  });
});
