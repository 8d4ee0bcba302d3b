import { expect, it } from "vitest";
import { Random } from "../../src/core/random.js";
import { aurocWithin } from "../../src/eval/auroc.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { average, difference, measure } from "../../src/eval/statistic.js";
import { calibration } from "../../src/eval/steps/calibration.js";
import { meanF1 } from "../../src/eval/steps/first-error.js";
import { floorScores } from "../../src/eval/steps/floor.js";
import { stepAccuracy } from "../../src/eval/steps/prmbench.js";
import { matchedAuroc, pooledMatchedAuroc, rawAuroc } from "../../src/eval/steps/ranking.js";
import { errorsRefuted, falseAlarms } from "../../src/eval/steps/refutations.js";
import { stepsReport } from "../../src/eval/steps/report.js";
import { scoreSolutions } from "../../src/eval/steps/scored.js";
import { FakeVerifier } from "../support/fakes.js";
import { never, pens } from "../support/prm.js";
import { scored } from "./helpers.js";

const times = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));

it("F1 needs the exact first error, and is the plain mean of the splits that can have one", () => {
  const rows = [
    scored(1, [0.9, 0.1], { split: "a" }),
    scored(1, [0.1, 0.1], { split: "a" }),
    scored(-1, [0.5], { split: "a" }),
    scored(0, [0.9], { split: "b" }),
    scored(-1, [0.1], { split: "b" }),
    scored(-1, [0.9], { split: "only sound" }),
  ];
  expect(measure(meanF1(rows, 0.5))).toBeCloseTo((2 / 3 + 0) / 2);
});

it("AUROC counts a tie as half, and a row drawn twice as two", () => {
  const steps = [0.9, 0.5, 0.5, 0.7].map((score, row) => ({ score, positive: row < 2, row }));
  expect(measure(aurocWithin([steps]))).toBe(2.5 / 4);
  expect(aurocWithin([steps])((row) => (row === 3 ? 2 : 1))).toBe(3.5 / 6);
});

it("matching takes away what length alone earns", () => {
  const rows = times(20, (index) => {
    const long = index < 10;
    const wrong = index % 10 < (long ? 8 : 2);
    return scored(wrong ? 0 : -1, [long ? 0.2 : 0.8], { steps: ["x".repeat(long ? 90 : 9)] });
  });
  expect([measure(rawAuroc(rows)), measure(matchedAuroc(rows))]).toEqual([0.8, 0.5]);
});

it("matched AUROC weighs splits equally, and leaves out steps after the first error", () => {
  const rows = [scored(1, [0.9, 0.1, 0], { split: "a" }), scored(3, [0.1, 0.1, 0.1, 0.9], { split: "b" })];
  expect([measure(matchedAuroc(rows)), measure(pooledMatchedAuroc(rows))]).toEqual([0.5, 0.25]);
});

it("calibration compares each bin's scores with its labels", () => {
  const { ece, brier, reliability } = calibration([scored(2, [1, 0.8, 0.8])]);
  expect(reliability).toMatchObject([
    { steps: 2, correct: 0.5 },
    { steps: 1, correct: 1 },
  ]);
  expect(measure(ece)).toBeCloseTo(0.2);
  expect(measure(brier)).toBeCloseTo((0.04 + 0.64) / 3);
});

it("PRMScore counts every step, and has no value where none is wrong", () => {
  const rows = [scored(1, [0.9, 0.1, 0.1], { kind: "slip" }), scored(-1, [0.9], { kind: "sound" })];
  expect(measure(stepAccuracy(rows, 0.5).prmScore)).toBeCloseTo((2 / 3 + 4 / 5) / 2);
  expect(measure(stepAccuracy(rows, 0.5, "sound").prmScore)).toBeNaN();
  expect(stepsReport(rows, { threshold: 0.5, seed: 0 }).metric).toBe("prmscore");
});

it("credits the checks only for the first wrong step", () => {
  const rows = [
    scored(0, [1, 1], { split: "a", firstRefuted: 0 }),
    ...times(3, () => scored(0, [1, 1], { split: "b", firstRefuted: 1 })),
    scored(-1, [1], { split: "a", firstRefuted: 0 }),
    ...times(3, () => scored(-1, [1], { split: "b" })),
  ];
  expect([measure(errorsRefuted(rows)), measure(falseAlarms(rows))]).toEqual([0.5, 0.25]);
});

it("the floor learns length, and never sees the labels of the problem that it scores", () => {
  const rows = times(50, (index) =>
    scored(index % 2 ? 0 : -1, [0.5], { steps: ["x".repeat(index % 2 ? 200 : 10)] }),
  );
  const floor = floorScores(rows, 0);
  expect(measure(meanF1(floor, 0.5))).toBe(1);
  const relabelled = rows.map((row, index) => (index === 0 ? { ...row, labels: [false] } : row));
  expect(floorScores(relabelled, 0)[0]?.scores).toEqual(floor[0]?.scores);

  const opposite = rows.map((row) => ({ ...row, labels: [!row.labels[0]] }));
  expect(measure(meanF1(floorScores(rows, 0, opposite), 0.5))).toBe(0);
});

it("an interval has the textbook width, is no narrower for repeats of a problem, and pairs", () => {
  const random = new Random(1);
  const hits = times(400, () => random.chance(0.5));
  const names = hits.map((_, index) => String(index));
  const once = bootstrap(names, 7)(average(hits));
  expect(once.high - once.low).toBeCloseTo((2 * 1.96 * 0.5) / 20, 1);
  expect(bootstrap([...names, ...names], 7)(average([...hits, ...hits]))).toEqual(once);
  expect(bootstrap(names, 7)(difference(average(hits), average(hits)))).toEqual({
    value: 0,
    low: 0,
    high: 0,
  });
});

it("reports the tuned threshold apart from the PRM's", () => {
  const { verifier } = stepsReport([scored(0, [0.7]), scored(-1, [0.9])], { threshold: 0.5, seed: 0 });
  expect([verifier.headline.value, verifier.tuned.headline.value]).toEqual([0, 1]);
  expect(verifier.tuned.threshold).toBeCloseTo(0.8, 1);
});

it("counts a solution past the context as a miss", async () => {
  const solutions = [scored(0, [0], { steps: ["Wrong [0.1]"] }), scored(-1, [0]), scored(-1, [0, 0, 0])];
  const rows = await scoreSolutions(solutions, new FakeVerifier({ contextTokens: 2 }), {}, never);
  expect(stepsReport(rows, { threshold: 0.5, seed: 0 })).toMatchObject({
    solutions: 3,
    unscored: 1,
    verifier: { splits: [{ errors_found: { value: 1 }, sound_passed: { value: 0.5 } }] },
  });
});

it("caps recorded scores by the checks, and says which names there are", async () => {
  const solution = { ...pens, labels: [false, null], recorded: { big: [0.9, 0.8] }, place: "line 4" };
  expect(await scoreSolutions([solution], { recorded: "big" }, {}, never)).toMatchObject([
    { modelScores: [0.9, 0.8], scores: [0.01, 0.8], firstRefuted: 0 },
  ]);
  await expect(scoreSolutions([solution], { recorded: "constructor" }, {}, never)).rejects.toThrow(
    "line 4 has no recorded scores of `constructor`. Use one of: big.",
  );
});
