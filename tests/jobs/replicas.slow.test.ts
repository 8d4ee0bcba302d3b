import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { RunRecords } from "../../src/training/runs/records.js";
import { queuedRun } from "../../src/training/runs/states.js";
import { correction, isRunning, operate, patiently, scriptedRuns } from "../support/operations.js";
import { pens, scratchFile, scratchFolder } from "../support/prm.js";

const FIVE_MINUTES_AHEAD = `
  const Real = Date;
  globalThis.Date = class extends Real {
    constructor(...given) { given.length ? super(...given) : super(Date.now()); }
    static now() { return Real.now() + 300_000; }
  };`;

it("two replicas whose clocks differ take turns, cancel each other's runs, and follow a promotion", async () => {
  const [dataDir, script] = [scratchFolder(), scriptedRuns()];
  script.write({ holdIn: "gating" });
  const a = await operate(dataDir, script.args, script);
  const first = await a.start();
  await a.reach(first, "gating");
  const { pids } = script.seen();

  const skewed = `${script.env.NODE_OPTIONS} --require=${scratchFile("clock.cjs", FIVE_MINUTES_AHEAD)}`;
  const b = await operate(dataDir, script.args, { env: { NODE_OPTIONS: skewed } });
  expect([(await b.run(first)).status, readdirSync(join(dataDir, "staging"))]).toEqual(["running", [first]]);
  const second = await b.start({ seed: 2 });
  await expect.poll(b.output, patiently).toContain("Waiting for another process's run");
  expect((await a.run(second)).status).toBe("queued");

  expect(await b.call("DELETE", `/training/runs/${first}`)).toMatchObject({
    status: 200,
    body: { status: "cancelled" },
  });
  await expect.poll(() => pids.filter(isRunning), patiently).toEqual([]);
  script.go();
  expect(await a.ended(second)).toMatchObject({ status: "promoted" });
  await expect.poll(a.live, patiently).toBe("s2");

  const refusal = await a.call("POST", "/jobs", { type: "verify", request: pens });
  expect(refusal).toMatchObject({
    status: 404,
    body: { error: { code: "jobs_disabled", message: expect.stringContaining("--redis-url") } },
  });
});

it("two replicas with the same triggers start one run", async () => {
  const [dataDir, script] = [scratchFolder(), scriptedRuns()];
  script.write({ holdIn: "playing" });
  const triggers = [
    "--gate-data",
    script.file,
    "--train-after-feedback",
    "1",
    "--train-schedule",
    "* * * * * *",
  ];
  const [a, b] = await Promise.all([1, 2].map(() => operate(dataDir, [...script.args, ...triggers], script)));
  const unfinished = async () =>
    (await b.call("GET", "/training/runs")).body.runs.filter((run) => !run.finished_at);
  await a.call("POST", "/feedback", correction);
  await expect.poll(unfinished, patiently).toHaveLength(1);

  // Now both are up, and both find the folder idle at the same second.
  await a.call("DELETE", `/training/runs/${(await unfinished())[0].id}`);
  await expect.poll(unfinished, patiently).toMatchObject([{ phase: "playing" }]);
  await sleep(1_000);
  expect(await unfinished()).toHaveLength(1);
});

it("does not take another container's run for dead because it has our host name and process id", async () => {
  const dataDir = scratchFolder();
  const plan = {
    trigger: "request",
    prm: "a",
    data: [],
    gate_data: [],
    generator: "edits",
    promote: true,
    max_seconds: 0,
  };
  const [records, run] = [new RunRecords(dataDir), queuedRun(plan)];
  await records.save(run);
  expect((await records.read(run.id)).status).toBe("failed");

  const file = join(dataDir, "runs", `${run.id}.json`);
  const stored = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify({ ...stored, owner: { ...stored.owner, pid_space: "elsewhere" } }));
  expect((await records.read(run.id)).status).toBe("queued");
  utimesSync(file, new Date(), new Date(Date.now() - 61_000));
  expect((await records.read(run.id)).error.code).toBe("interrupted");
});
