import { afterEach, describe, expect, it, vi } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";
import { limits } from "../../src/core/limits.js";
import { findLastBox } from "../../src/math/answers/boxed.js";
import { answerComparer, sameAnswer } from "../../src/math/answers/compare.js";
import { extractAnswer, readReference } from "../../src/math/answers/extract.js";
import { functions } from "../../src/math/expression/functions.js";
import { repairStep } from "../../src/search/repair/rewrite-step.js";
import { tallier } from "../../src/search/select.js";

const times = (count, write) => Array.from({ length: count }, (_, index) => write(index));
const ballotsOf = (answers) => answers.map((answer) => ({ answer, answer_marked: true, score: 1 }));
const nested = `${"(".repeat(1_000)}1${")".repeat(1_000)}`;
/** Each evaluation of a term calls `abs` once, so its calls count the work. */
const series = (last) => String.raw`\sum_{i=1}^{${last}} |i + x|`;
const countWork = () => vi.spyOn(functions, "abs").mock.calls;

afterEach(() => vi.restoreAllMocks());

describe("costly maths", () => {
  it.each(["9^9^9^9", "9^{9^{9^9}}", "1000000!", String.raw`\binom{-1}{2000}`, nested])(
    "%# is left unchecked, and the next step is still checked",
    (costly) => {
      const [first, second] = checkSolution("What is it?", [`So ${costly} = 7.`, "Then 2 + 2 = 5."]);
      expect(first).toEqual([]);
      expect(second).toMatchObject([{ status: "refuted" }]);
      expect(sameAnswer(costly, "7")).toBe(false);
      expect(sameAnswer(readReference(costly), costly)).toBe(true);
    },
  );

  it("is compared as written, where cheaper maths is worked out", () => {
    expect(sameAnswer(String.raw`\sum_{i=1}^{100} i`, "5050")).toBe(true);
    expect(sameAnswer("2^{2010}", "4^{1005}")).toBe(true);
    expect(sameAnswer(series(2_400), series(2_400).replace("i + x", "i+x"))).toBe(true);
    expect(sameAnswer(series(2_400), series(2_400).replace("i + x", "x + i"))).toBe(false);
  });

  it("takes bounded work in one comparison, however many parts it has", () => {
    const work = countWork();
    const items = times(60, (index) => series(700 + index));
    sameAnswer(items.join(", "), items.toReversed().join(", "));
    expect(work.length).toBeGreaterThan(0);
    expect(work.length).toBeLessThan(10_000);
  });

  it("takes bounded work in a vote", () => {
    const work = countWork();
    // With no value anywhere, each pair is tried at every point.
    const groups = tallier()(ballotsOf(times(limits.k, (index) => `${series(200)} + ${index}/0`)));
    expect(groups).toHaveLength(limits.k);
    expect(work.length).toBeLessThan(150_000);
  });

  it("does not spoil a vote for the other answers", () => {
    const answers = [series(2_400), "9^9^9^9", nested, ...times(250, (index) => `${index}.5`), "499/2"];
    expect(tallier()(ballotsOf(answers)).at(-1)).toMatchObject({ answer: "249.5", entries: { length: 2 } });
  });

  it("shares one bound among the boxes of all steps, and reads only the last of thousands", () => {
    const work = countWork();
    const steps = times(200, (step) => times(8, (box) => `\\boxed{${series(500 + step + box)}}`).join(", "));
    const same = answerComparer();
    for (const step of steps) expect(extractAnswer([step], same)?.marked).toBe(true);
    expect(work.length).toBeLessThan(10_000);

    const boxes = times(20_000, (index) => `\\boxed{${index}}`).join(", ");
    expect(findLastBox(boxes)?.text.split(", ")).toEqual(times(256, (index) => `${19_744 + index}`));
  });

  it.each(["`", "'", "[", "<answer>", "(a) ", "**a"])(
    "does not hide the answer after a long run of %s",
    (piece) => {
      expect(extractAnswer([`${piece.repeat(50_000)}\nThe answer is 7.`])?.text).toBe("7");
    },
  );

  it("is not repaired in a very long step", () => {
    const refuted = { kind: "arithmetic", status: "refuted", claim: "2 + 2 = 5", expected: "4" } as const;
    expect(repairStep("2 + 2 = 5. And so on.", refuted, "")?.text).toBe("2 + 2 = 4.");
    expect(repairStep(`2 + 2 = 5. ${"And so on. ".repeat(1_000)}`, refuted, "")).toBeNull();
  });
});
