import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { GateReport } from "../../src/core/gate-schema.js";
import { Random } from "../../src/core/random.js";
import { readAnchors } from "../../src/data/anchors.js";
import { generateWordProblem } from "../../src/label/formal/word-problems.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { judge } from "../../src/training/gate/gate.js";
import { sampleHeldOut } from "../../src/training/gate/held-out.js";
import { mustNot } from "../../src/training/gate/rules.js";
import { bundledManifest, never, openOnCpu } from "../support/prm.js";

const random = new Random(0);
const worked = Array.from({ length: 20 }, () => generateWordProblem(random));
const heldOut = sampleHeldOut("gate_data", { worked, labelled: [] }, { seed: 0 });
const failures = (report) =>
  report.suites
    .filter(({ verdict }) => verdict === "failed")
    .map(({ name, split }) => (split ? `${name} on ${split}` : name));

describe("with the bundled head", { timeout: 180_000 }, () => {
  const bundled = bundledManifest.evidence;
  const spoiled = {
    ...bundled,
    weights: Object.fromEntries(Object.entries(bundled.weights).map(([name, weight]) => [name, -weight])),
  };

  let shipped;
  beforeAll(async () => {
    shipped = await openOnCpu();
  });
  afterAll(() => shipped.close());
  function prm(head) {
    return {
      threshold: shipped.recipe.threshold,
      verifier: new StepVerifier({ ...shipped.recipe, plain: false, head }),
    };
  }
  const contest = (live, candidate, source = heldOut.source) => {
    const contestants = { live: prm(live), candidate: prm(candidate) };
    return judge({ ...contestants, heldOut: { ...heldOut, source }, seed: 0 }, never);
  };

  test("a spoiled head is rejected, with a reason", async () => {
    const report = await contest(bundled, spoiled);

    expect(GateReport.parse(JSON.parse(JSON.stringify(report)))).toEqual(report);
    expect(report.passed).toBe(false);
    expect(report.held_out).toMatchObject({ source: "gate_data", problems: 20, available: 20 });
    expect(report.reasons[0]).toMatch(/^step_auroc went from 0\.\d+ to 0\.\d+ \(-0\./);
  });

  test("the bundled PRM replaces a spoiled one", async () => {
    expect(await contest(spoiled, bundled)).toMatchObject({ passed: true, reasons: [] });
  });

  test("an identical candidate fails only for being no better", async () => {
    const report = await contest(bundled, bundled, "generated");

    expect(failures(report)).toEqual(["step_auroc"]);
    expect(report.suites.map(({ name }) => name)).toContain("anchor_drift");
  });

  test("without gate data, a gain on generated problems does not excuse drift elsewhere", async () => {
    const narrow = { ...bundled, weights: { ...bundled.weights, variables: -6 } };
    const report = await contest(spoiled, narrow, "generated");

    expect(report.passed).toBe(false);
    expect(failures(report)).toContain("anchor_drift");
    expect(failures(report).filter((name) => !name.startsWith("anchor_"))).toEqual([]);
    expect((await contest(spoiled, narrow, "gate_data")).passed).toBe(true);
  });
});

describe("with scripted scores", () => {
  const solutions = Array.from({ length: 100 }, (_, index) => ({
    problem: `Problem ${index}`,
    steps: ["Begin.", index % 2 ? "Slip." : "Go on."],
    labels: [true, index % 2 === 0],
    split: index < 10 ? "rare" : "common",
  }));
  const scripted = (score, threshold = 0.5) => ({
    threshold,
    verifier: {
      id: "scripted@1",
      verify: async ({ problem, steps }) => ({
        steps: steps.map((step) => ({ score: score(step === "Slip.", Number(problem.split(" ")[1])) })),
        first_refuted: null,
      }),
    },
  });
  const catching = (caught, threshold?) =>
    scripted((wrong, index) => (wrong && caught(index) ? 0.1 : 0.9), threshold);
  const live = catching((index) => index < 30);
  const contest = (candidate, rows = solutions) =>
    judge({ live, candidate, heldOut: { ...heldOut, solutions: rows }, seed: 0 }, never);

  test("one more error caught is noise, and twenty are not", async () => {
    expect(failures(await contest(catching((index) => index < 32)))).toEqual(["step_auroc"]);
    expect(failures(await contest(catching((index) => index < 70)))).toEqual([]);
  });

  test("a loss in one split fails a candidate that gains overall", async () => {
    const report = await contest(catching((index) => index >= 10));

    expect(failures(report)).toContain("step_auroc on rare");
    expect(failures(report)).not.toContain("step_auroc");
  });

  test("a perfect ranking fails at a threshold that flags everything", async () => {
    const report = await contest(catching(() => true, 0.95));

    expect(failures(report)).toEqual(expect.arrayContaining(["first_error_f1", "false_alarms"]));
    expect(failures(report)).not.toContain("step_auroc");
  });

  test("a figure that the data cannot give is skipped", async () => {
    const flawed = solutions.filter(({ labels }) => labels.includes(false));
    const report = await contest(
      catching(() => true),
      flawed,
    );

    expect(report.passed).toBe(true);
    expect(report.suites.find(({ name }) => name === "false_alarms")).toMatchObject({
      verdict: "skipped",
      live: null,
      difference: null,
    });
  });
});

test.each([
  ["a gain", 0.03, -0.04, 0.1, true],
  ["a loss within noise", -0.03, -0.08, 0.02, true],
  ["a real loss within the tolerance", -0.005, -0.008, -0.002, true],
  ["a real loss", -0.03, -0.05, -0.01, false],
  ["a loss over the limit, however noisy", -0.06, -0.2, 0.1, false],
])("no worse: %s", (_, value, low, high, holds) => {
  expect(mustNot("fall", 0.01, 0.05).holds({ value, low, high })).toBe(holds);
  expect(mustNot("rise", 0.01, 0.05).holds({ value: -value, low: -high, high: -low })).toBe(holds);
});

test("the exact checks refute no anchor step that is labelled correct", async () => {
  const score = async ({ steps }) => ({ scores: steps.map(() => 1), usage: {} });
  const verifier = new StepVerifier({ id: "checks@1", threshold: 0.5, aggregate: "min", scorer: { score } });
  const anchors = await readAnchors();

  expect(anchors).toHaveLength(60);
  for (const { problem, steps, labels } of anchors) {
    const { first_refuted } = await verifier.verify({ problem, steps }, never);
    expect(labels[first_refuted ?? -1], problem).not.toBe(true);
  }
});
