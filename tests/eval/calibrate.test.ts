import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { parse } from "yaml";
import { StepwiseError } from "../../src/core/errors.js";
import { Random } from "../../src/core/random.js";
import { Recording } from "../../src/eval/calibrate/recording.js";
import { calibrate } from "../../src/eval/calibrate/report.js";
import { readSampled, toPoolRow } from "../../src/eval/calibrate/samples.js";
import { scoreOnce } from "../../src/eval/calibrate/scores.js";
import { logTicks } from "../../src/eval/line-chart.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { startServer, stepwise } from "../support/cli.js";
import { solverDown } from "../support/fakes.js";
import { never, scratchFile, scratchFolder } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { jsonLines } from "./helpers.js";

const problemAt = (at) => `Crate ${at} holds some pens. How many?`;
const boxed = (answer) => `So there are \\boxed{${answer}}.`;

/** The answer is always 7. */
const poolOf = (problems, samplesAt) =>
  Array.from({ length: problems }, (_, at) => ({
    ...{ problem: problemAt(at), answer: "7", form: "value" },
    samples: samplesAt(at).map(({ answer, ...more }) => ({
      text: boxed(answer),
      tokens: 100,
      seconds: 2,
      ...more,
    })),
  }));
const answers = (...list) => list.map((answer) => ({ answer }));

function prmOf(scoreOf) {
  const score = vi.fn(async ({ steps }) => ({
    scores: steps.map(scoreOf),
    usage: { prm_tokens: 1, cached_tokens: 0 },
  }));
  return {
    score,
    prm: new StepVerifier({ id: "test@1", threshold: 0.5, aggregate: "min", scorer: { score } }),
  };
}
const blind = () => 0.6;
const knowing = (step) => (step.includes("7") ? 0.95 : 0.05);

async function calibrated(pool, scoreOf, goal = {}) {
  const { prm, score } = prmOf(scoreOf);
  const scores = await scoreOnce(pool, prm, {}, {}, never);
  const k = pool[0].samples.length;
  return { score, ...(await calibrate(pool, { k, goal, scores, shuffles: 2, seed: 0 }, never)) };
}

describe("the fit", () => {
  const outvoted = poolOf(24, () => answers(7, 8, 8, 9));

  it("trusts a PRM that knows better than the vote, and scores each sample once", async () => {
    const { chosen, verdict, fitted, problems, score } = await calibrated(outvoted, knowing, {
      accuracy: 0.9,
    });
    expect(chosen.settings.trust).toBeGreaterThan(0.5);
    // Twelve right of twelve do not show 90%.
    expect([verdict, chosen.accuracy.value, chosen.over_vote.value]).toEqual(["unsure", 1, 1]);
    expect([fitted.plain_vote, problems]).toEqual([false, { fitted: 12, reported: 12 }]);
    expect(score).toHaveBeenCalledTimes(24 * 3);
  });

  it("takes the best-scored sample where wrong ones outweigh it together", async () => {
    const lenient = (step) => (step.includes("7") ? 0.9 : 0.6);
    const { chosen } = await calibrated(outvoted, lenient, { accuracy: 0.9 });
    expect([chosen.settings.select, chosen.accuracy.value]).toEqual(["best", 1]);
  });

  it("weighs by the solver's certainty where that tells, and the PRM does not", async () => {
    const sure = (answer) => ({ answer, certainties: Array(100).fill(answer === 7 ? 9 : 6) });
    const pool = poolOf(40, () => [7, 7, 8, 9].map(sure));
    const { chosen, fitted } = await calibrated(pool, blind, { tokens: 200 });
    expect(chosen.settings).toMatchObject({ trust: 0, certainty_weight: 4 });
    expect(chosen.tokens.value).toBeLessThanOrEqual(200);
    expect(fitted.weights.gain.low).toBeGreaterThan(0);
  });

  it("says that a plain vote is best where scores mislead", async () => {
    const pool = poolOf(24, () => answers(7, 7, 7, 8));
    const { chosen, fitted } = await calibrated(pool, (step) => 1 - knowing(step));
    expect([fitted.plain_vote, chosen.accuracy.value]).toEqual([true, 1]);
  });

  it("calls a goal reached or out of reach only where the interval shows it", async () => {
    const verdictOn = async (samplesAt, accuracy) =>
      (await calibrated(poolOf(24, samplesAt), blind, { accuracy })).verdict;
    expect(await verdictOn(() => answers(7, 7), 0.7)).toBe("reached");
    const fitted = new Random(0).shuffled([...Array(24).keys()]);
    const half = (at) => (fitted.indexOf(at) % 2 ? answers(7, 7) : answers(8, 8));
    expect(await verdictOn(half, 0.55)).toBe("unsure");
  });

  it("says that a goal cannot be reached", async () => {
    expect((await calibrated(outvoted, blind, { accuracy: 0.9 })).verdict).toBe("unreachable");
    const { verdict, chosen } = await calibrated(outvoted, knowing, { seconds: 1 });
    expect([verdict, chosen.wait.value]).toEqual(["unreachable", expect.closeTo(2, 0)]);
  });

  it("takes one sample where all agree, fits confidence to how often that is right, and claims no more than few problems show", async () => {
    const pool = poolOf(60, () => answers(7, 7));
    const { chosen, verdict, fitted } = await calibrated(pool, blind);
    expect([chosen.settings.k, chosen.tokens.value, verdict]).toEqual([1, 100, "unsure"]);
    expect(fitted.confidence.fitted.brier).toBeLessThan(fitted.confidence.shipped.brier / 4);
  });

  it("reports on problems that the fit never saw", async () => {
    // The PRM knows the answer on just the problems that are fitted to.
    const seen = new Random(0).shuffled([...Array(24).keys()]).slice(0, 12);
    const pool = poolOf(24, (at) => (seen.includes(at) ? answers(7, 8, 8, 9) : answers(17, 8, 8, 7)));
    const misled = (step) => (step.includes("17") ? 0.99 : knowing(step));
    expect((await calibrated(pool, misled, { accuracy: 0.9 })).verdict).toBe("missed");
  });

  it("counts an empty sample as a wrong one that was paid for", async () => {
    const empty = { text: "" };
    const { curves } = await calibrated(
      poolOf(2, () => [empty, empty]),
      blind,
    );
    expect(curves.vote[0]).toMatchObject({ accuracy: { value: 0 }, tokens: { value: 100 } });
  });

  it("fits nothing to a handful of problems", async () => {
    const { verdict, chosen } = await calibrated(outvoted.slice(0, 5), knowing);
    expect([verdict, chosen.settings]).toEqual(["too_few", { strategy: "auto", k: 4 }]);
  });
});

describe("the recording", () => {
  const sampling = { solver: "a", seed: 0, thinks: true };
  const solverOf = (write) => ({
    name: "a",
    extend: vi.fn((path, options) => [
      (async () => ({ ...path, state: "finished", tokens: 3, text: "x", ...write(path, options) }))(),
    ]),
  });
  const sizes = (recording, problems) => problems.map((problem) => recording.samplesOf(problem, 99).length);

  it("grows in rounds, and resumes with the same samples that an unbroken run draws", async () => {
    const [file, stop, problems] = [join(scratchFolder(), "r.jsonl"), new AbortController(), ["a", "b", "c"]];
    const bySeed = (_, { seed }) => ({ text: String(seed), certainties: [1.234] });
    const solver = solverOf((...args) => {
      if (solver.extend.mock.calls.length === 13) stop.abort();
      return bySeed(...args);
    });
    const broken = await Recording.open(file, sampling);
    await expect(broken.record(solver, problems, 6, {}, stop.signal)).rejects.toThrow("aborted");
    expect(sizes(broken, problems)).toEqual([5, 4, 4]);

    const resumed = await Recording.open(file, sampling);
    await resumed.record(solver, problems, 6, {}, never);
    expect(solver.extend).toHaveBeenCalledTimes(18);
    const whole = await Recording.open(`${file}2`, sampling);
    await whole.record(solverOf(bySeed), ["a"], 6, {}, never);
    const texts = (recording) => recording.samplesOf("a", 6).map(({ text }) => text);
    expect(texts(resumed)).toEqual([...new Set(texts(whole))]);
    expect(resumed.samplesOf("a", 1)).toMatchObject([
      { tokens: 3, certainties: [1.23], seconds: expect.any(Number) },
    ]);
    expect(sizes(await Recording.open(file, { ...sampling, temperature: 1 }), problems)).toEqual([0, 0, 0]);
  });

  it("goes on past a problem that fails, and stops where the solver is down", async () => {
    const recording = await Recording.open(join(scratchFolder(), "r.jsonl"), sampling);
    const solver = solverOf(({ problem }) => {
      if (problem === "long") throw new StepwiseError("context_exceeded", "It is too long.");
      if (problem !== "a") throw solverDown();
    });
    const notify = vi.fn();
    await recording.record(solver, ["b", "long", "a"], 2, { notify }, never);
    expect(sizes(recording, ["b", "long", "a"])).toEqual([0, 0, 2]);
    expect(notify).toHaveBeenCalledWith(expect.stringMatching(/too long.*the 4 samples that are missing/));

    solver.extend.mockClear();
    const many = Array.from({ length: 50 }, (_, at) => problemAt(at));
    await expect(recording.record(solver, many, 2, {}, never)).rejects.toThrow("Run again");
    expect(solver.extend).toHaveBeenCalledTimes(8);
  });
});

describe("the reader", () => {
  const read = (file) => readSampled(file, () => {});

  it("poses problems, and reads its own pool back as it was", async () => {
    const [posed] = await read(
      scratchFile("p.csv", "Question;Answer;Answer type\r\nA third?;0.33;Numeric\r\n"),
    );
    expect(posed).toMatchObject({ problem: expect.stringContaining("two decimal places"), form: "decimal" });
    const sampled = {
      ...posed,
      samples: [{ text: "1/3", tokens: 3, seconds: 0.5, certainties: [2], cut: true }],
    };
    expect(await read(jsonLines(toPoolRow(sampled)))).toEqual([sampled]);
  });

  it("joins the rows of one problem, so that none is in both halves", async () => {
    const row = { problem: "Half?", answer: "0.5", candidates: ["a"] };
    const [only, ...others] = await read(
      jsonLines(row, { ...row, answer: "1/2", candidates: [{ text: "b", tokens: null }] }),
    );
    expect([only.samples, others]).toEqual([[{ text: "a" }, { text: "b" }], []]);
    await expect(read(jsonLines(row, { ...row, answer: "2" }))).rejects.toThrow("line 2 repeats a problem");
    await expect(read(jsonLines(row, { problem: "Other?", answer: 1 }))).rejects.toThrow(
      /line 2.*candidates/,
    );
  });
});

it("spans a log axis with just enough ticks", () => {
  expect([logTicks([0.3, 12]), logTicks([100]), logTicks([])]).toEqual([
    [0.2, 0.5, 1, 2, 5, 10, 20],
    [100],
    [1],
  ]);
});

it("stepwise calibrate records a pool once, and writes a config that serve takes, over no file unasked", async () => {
  const llm = await startScriptedLlm({ solution: ({ seed }) => boxed(seed % 4 ? 7 : 8) });
  onTestFinished(llm.close);
  const folder = scratchFolder();
  const [out, pool] = [join(folder, "mine.yaml"), join(folder, "mine.pool.jsonl")];
  const file = jsonLines(
    ...Array.from({ length: 20 }, (_, at) => ({ question: problemAt(at), answer: "#### 7" })),
  );
  const common = ["--cache-dir", folder, "--shuffles", "1", "--k", "4"];
  const secretUrl = `${llm.url.replace("//", "//me:s3cret@")}?key=s3cret`;
  const solver = ["--solver-url", secretUrl, "--solver-key", "s3cret", "--temperature", "0.7"];
  const args = ["calibrate", file, "--out", out, ...common, ...solver];

  writeFileSync(out, "port: 1");
  expect(await stepwise(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("--overwrite") });
  expect([readFileSync(out, "utf8"), llm.stats.calls]).toEqual(["port: 1", 0]);

  const first = await stepwise([...args, "--overwrite"]);
  expect(first.stdout).toMatch(/Wait, seconds.*One sample +\d+\.\d \[.*Plain vote, k=4.*Chosen +\d/s);
  expect(first.stderr).toContain("give --solver-url again");
  const second = JSON.parse((await stepwise([...args, "--overwrite", "--json"])).stdout);
  expect(llm.stats.calls).toBe(80);
  expect(readFileSync(join(folder, "mine.waiting.svg"), "utf8")).toMatch(
    // The chosen settings are one point, whose band has no width.
    /^(?!.*NaN).*<polygon points="\S+ \S+" [^>]*stroke=.*<polyline/s,
  );
  const config = readFileSync(out, "utf8");
  expect(config).not.toContain("s3cret");
  expect(parse(config)).toEqual({
    "solver-url": llm.url,
    "search-defaults": { ...second.chosen.settings, temperature: 0.7 },
  });

  const other = join(folder, "other.yaml");
  const replayed = await stepwise([
    "calibrate",
    pool,
    "--out",
    other,
    ...common,
    "--json",
    "--goal-tokens",
    "1",
  ]);
  expect(JSON.parse(replayed.stdout)).toMatchObject({
    verdict: "unreachable",
    curves: { vote: second.curves.vote.map(({ accuracy, tokens }) => ({ accuracy, tokens })) },
  });
  expect([replayed.code, existsSync(join(folder, "other.pool.jsonl"))]).toEqual([1, false]);

  const { url } = await startServer(["--config", out]);
  const body = JSON.stringify({ problem: problemAt(0) });
  const reply = await fetch(`${url}/solve`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  });
  expect(await reply.json()).toMatchObject({
    answer: expect.any(String),
    strategy: second.chosen.settings.strategy,
  });
  expect(llm.requests.at(-1).body.temperature).toBe(0.7);
});
