import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { Random } from "../../src/core/random.js";
import { Run } from "../../src/core/run-schema.js";
import { ensurePython } from "../../src/python/environment.js";
import { generateWordProblem } from "../../src/training/formal/word-problems.js";
import { probeSolutions } from "../../src/training/game/probes.js";
import { cacheDir } from "../support/cache-dir.js";
import { childrenOf, correction, isRunning, name, operate, patiently, root } from "../support/operations.js";
import { pens, scratchFile, scratchFolder } from "../support/prm.js";

const LONG = 500_000;
const small = ["--train-device", "cpu", "--train-threads", "1", "--train-max-seconds", "10"];

beforeAll(() => ensurePython({ cacheDir }));

function labelledFile(count, seed, relabel = (label) => label) {
  const random = new Random(seed);
  const worked = Array.from({ length: count }, () => generateWordProblem(random));
  const rows = probeSolutions(worked, seed).map(({ problem, steps, labels }) => {
    const known = labels.filter((label) => label !== null);
    return { prompt: problem, completions: steps.slice(0, known.length), labels: known.map(relabel) };
  });
  return scratchFile("rows.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
}

it("plays, exports, judges and swaps with no data configured, while it serves", async () => {
  const server = await operate(scratchFolder(), small);
  await server.call("POST", "/feedback", correction);
  const id = await server.start({ seed: 1 });
  const statuses = new Set();
  const busy = async () => {
    statuses.add((await server.call("POST", "/verify", pens)).status);
    return (await server.run(id)).finished_at === null;
  };
  await expect.poll(busy, { timeout: LONG, interval: 500 }).toBe(false);

  const run = Run.strict().parse(await server.run(id));
  expect(run, run.reason ?? "").toMatchObject({
    status: "promoted",
    gate: { passed: true, held_out: { source: "generated" } },
    lineage: { parent: `${name}@${root}`, feedback: { rows: 1 }, rounds: run.curve.length },
  });
  expect([await server.live(), [...statuses]]).toEqual([run.version, [200]]);
});

it("rejects a candidate that was trained on flipped labels", async () => {
  const data = ["--data", labelledFile(100, 1, (label) => !label), "--gate-data", labelledFile(40, 2)];
  const server = await operate(scratchFolder(), [...small, ...data]);
  const run = await server.ended(await server.start({ seed: 1 }), LONG);
  expect(run, run.reason).toMatchObject({ status: "rejected", version: null });
  // It is really worse, and not merely no better.
  expect(run.gate.suites[0].difference.value).toBeLessThan(0);
  expect(await server.live()).toBe(root);
});

it("fails a run whose Python is killed, and takes Python with it when it is killed itself", async () => {
  const server = await operate(scratchFolder(), small);
  const pythons = () =>
    childrenOf(server.pid, "run-main").flatMap((pid) => childrenOf(pid, "stepwise_trainer"));
  const startPython = async () => {
    const id = await server.start();
    await expect.poll(pythons, { ...patiently, timeout: LONG }).toHaveLength(1);
    return { id, pid: pythons()[0] };
  };
  const first = await startPython();
  process.kill(first.pid, "SIGKILL");
  expect(await server.ended(first.id)).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("trainer stopped"),
  });
  expect(await server.live()).toBe(root);

  const second = await startPython();
  await server.kill();
  await expect.poll(() => isRunning(second.pid), patiently).toBe(false);
});

it.each([
  [
    "no Python",
    () => [["--cache-dir", scratchFolder()], { env: { PATH: scratchFolder() } }],
    /needs Python 3.11/,
  ],
  ["no room on the disk", () => [[], { shell: "ulimit -f 2048" }], /disk/],
])("with %s, fails the run with the reason and serves on", async (_, setting, reason) => {
  const dataDir = scratchFolder();
  const [args, options] = setting();
  const server = await operate(dataDir, [...small, ...args], options);
  const run = await server.ended(await server.start({ max_seconds: 0 }), LONG);
  expect(run).toMatchObject({ status: "failed", error: { message: expect.stringMatching(reason) } });
  expect([await server.live(), readdirSync(join(dataDir, "staging"))]).toEqual([root, []]);
});
