import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Run } from "../../src/core/run-schema.js";
import { RunRecords } from "../../src/training/runs/records.js";
import { queuedRun } from "../../src/training/runs/states.js";
import { RunSupervisor } from "../../src/training/runs/supervisor.js";
import { stepwise } from "../support/cli.js";
import {
  addVersion,
  correction,
  isRunning,
  operate,
  patiently,
  root,
  scriptedRuns,
} from "../support/operations.js";
import { scratchFolder } from "../support/prm.js";

// The server, the run's process and the store are real. What the run computes is scripted.

const PHASES = ["preparing", "playing", "exporting", "gating"];

async function setUp(args = []) {
  const [dataDir, script] = [scratchFolder(), scriptedRuns()];
  const restart = () => operate(dataDir, [...script.args, ...args], script);
  return { dataDir, script, restart, server: await restart() };
}

const allEnd = (pids) => expect.poll(() => pids.filter(isRunning), patiently).toEqual([]);

it("promotes what passes the gate, stores what is not to be promoted, and drops what fails", async () => {
  const { server, script, dataDir } = await setUp(["--keep-versions", "1"]);
  const promoted = Run.strict().parse(await server.ended(await server.start({ seed: 1 })));
  expect(promoted).toMatchObject({
    status: "promoted",
    parent: root,
    version: "s1",
    curve: [{ fooled: 0.5 }],
  });
  await allEnd(script.seen().pids);

  for (const seed of [2, 3]) {
    const passed = await server.ended(await server.start({ seed, promote: false }));
    expect(passed).toMatchObject({ status: "passed", parent: "s1", version: `s${seed}` });
  }
  script.write({ passed: false });
  const { status, body } = await server.call("POST", "/training/runs");
  expect([status, await server.ended(body.id)]).toMatchObject([
    202,
    { status: "rejected", reason: "It is worse." },
  ]);

  expect(await server.live()).toBe("s1");
  const { versions } = (await server.call("GET", "/prms")).body.prms[0];
  expect(versions.map(({ version }) => version)).toEqual(["s3", "s1", root]);
  const { runs } = (await server.call("GET", "/training/runs")).body;
  expect(runs.map(({ status }) => status)).toEqual(["rejected", "passed", "passed", "promoted"]);
  expect((await server.call("DELETE", `/training/runs/${promoted.id}`)).status).toBe(409);
  expect(readdirSync(join(dataDir, "staging"))).toEqual([]);
});

it("logs a run that goes well as information, and not as a warning", async () => {
  const { server } = await setUp();
  const { id } = await server.ended(await server.start());
  await expect.poll(server.output, patiently).toContain(`Run ${id}: promoted`);
  const levels = server.output().match(/(?<="level":")\w+(?=.*"msg":"Run )/g);
  expect(new Set(levels)).toEqual(new Set(["info"]));
});

it("queues runs up to a limit, cancels them, and does not promote over a version activated meanwhile", async () => {
  const { server, script, dataDir } = await setUp();
  await addVersion(dataDir, "a");
  script.write({ holdIn: "playing" });
  const ids = [];
  for (let seed = 0; seed < 8; seed++) ids.push(await server.start({ seed }));
  expect((await server.call("POST", "/training/runs", {})).status).toBe(429);
  await server.reach(ids[0], "playing");
  const { pids } = script.seen();
  expect(Math.min(...pids.map((pid) => getPriority(pid)))).toBeGreaterThanOrEqual(10);

  for (const id of [...ids.slice(2), ids[0]]) {
    const { body } = await server.call("DELETE", `/training/runs/${id}`);
    expect([body.status, body.phase]).toEqual(["cancelled", id === ids[0] ? "playing" : null]);
  }
  await allEnd(pids);
  await server.reach(ids[1], "playing");
  await server.activate("a");
  script.go();
  expect(await server.ended(ids[1])).toMatchObject({
    status: "passed",
    reason: expect.stringContaining("no longer"),
  });
  expect(await server.live()).toBe("a");
});

it("takes only configured names over HTTP", async () => {
  const script = scriptedRuns();
  const names = ["--dataset", `mine=${script.file}`, "--named-generator", "small=a/b"];
  const server = await operate(scratchFolder(), [...names, "--train-after-feedback", "1"], script);
  expect(server.output()).toContain("No run will start by itself");
  for (const [param, value] of Object.entries({
    data: script.file,
    gate_data: [script.file],
    generator: "a/b",
  })) {
    const reply = await server.call("POST", "/training/runs", { [param]: value });
    expect(reply).toMatchObject({ status: 400, body: { error: { param } } });
  }
  const run = await server.run(await server.start({ data: "mine", gate_data: ["mine"], generator: "small" }));
  expect(run).toMatchObject({
    data: [script.file],
    gate_data: [script.file],
    generator: "a/b",
    max_seconds: 300,
  });

  const fromPage = await fetch(`${server.url}/training/runs`, {
    method: "POST",
    headers: { origin: "null" },
  });
  expect(fromPage.status).toBe(403);
  expect((await server.call("PUT", "/training/runs/1")).body.error.message).toContain("Use GET or DELETE");
  expect((await server.call("GET", "/training/runs/%")).status).toBe(400);
});

it("fails a run whose process is killed in any phase, and serves on", async () => {
  const { server, script } = await setUp();
  for (const [index, phase] of PHASES.entries()) {
    await server.call("POST", "/feedback", correction);
    script.write({ holdIn: phase });
    const id = await server.start();
    await server.reach(id, phase);
    await expect.poll(() => script.seen().rows.length, patiently).toBe(index + 1);
    const { pids } = script.seen();
    process.kill(pids[0], "SIGKILL");
    expect(await server.ended(id)).toMatchObject({
      status: "failed",
      phase,
      reason: expect.stringContaining("SIGKILL"),
    });
    await allEnd(pids);
    expect(await server.live()).toBe(root);
  }
});

it("ends a run with a server that is killed in any phase, and restarts with its feedback and its PRM", async () => {
  let { server, script, dataDir, restart } = await setUp();
  await server.ended(await server.start({ seed: 1 }));
  for (const [index, phase] of PHASES.entries()) {
    await server.call("POST", "/feedback", correction);
    script.write({ holdIn: phase });
    const [id, queued] = [await server.start(), await server.start()];
    await server.reach(id, phase);
    await expect.poll(() => script.seen().rows.length, patiently).toBe(index + 1);
    await server.kill();
    await allEnd(script.seen().pids);

    server = await restart();
    for (const each of [id, queued]) {
      expect(await server.run(each)).toMatchObject({ status: "failed", error: { code: "interrupted" } });
    }
    expect([await server.live(), readdirSync(join(dataDir, "staging"))]).toEqual(["s1", []]);
    // The dead server's lock would lapse in ten seconds.
    utimesSync(join(dataDir, "training.lock"), 0, 0);
  }
  script.write();
  expect(await server.ended(await server.start({ seed: 2 }))).toMatchObject({
    status: "promoted",
    parent: "s1",
  });
  expect(script.seen().rows).toHaveLength(PHASES.length);
}, 180_000);

it("runs `stepwise train` and the server's runs one at a time, and follows what the command promotes", async () => {
  const { server, script, dataDir } = await setUp();
  script.write({ holdIn: "gating" });
  const command = stepwise(["train", "--data-dir", dataDir, "--seed", "7", ...script.args], script);
  const list = async () => (await server.call("GET", "/training/runs")).body.runs;
  await expect.poll(list, patiently).toMatchObject([{ trigger: "command", phase: "gating" }]);
  const id = await server.start({ promote: false });
  await expect.poll(server.output, patiently).toContain("Waiting for another process's run");
  script.go();

  expect(await command).toMatchObject({ code: 0, stdout: expect.stringMatching(/Promoted: .*@s7 is live/) });
  expect(await server.ended(id)).toMatchObject({ status: "passed", parent: "s7" });
  expect(await server.live()).toBe("s7");
  const kept = await stepwise(
    ["train", "--data-dir", dataDir, "--no-promote", "--json", ...script.args],
    script,
  );
  expect(JSON.parse(kept.stdout)).toMatchObject({ status: "passed", parent: "s7" });
});

it("leaves alone what else the data folder holds, and passes over a damaged record", async () => {
  const dataDir = scratchFolder();
  const [killed, damaged] = ["20250101000000000-0000000a", "20250102000000000-0000000b"];
  for (const name of ["my-site", killed]) mkdirSync(join(dataDir, "staging", name), { recursive: true });
  const records = new RunRecords(dataDir);
  const plan = {
    trigger: "request",
    prm: "a",
    data: [],
    gate_data: [],
    generator: "edits",
    promote: true,
    max_seconds: 0,
  };
  await records.save({ ...queuedRun(plan), id: killed });
  writeFileSync(join(dataDir, "runs", `${damaged}.json`), "{");
  for (let n = 0; n < 201; n++) writeFileSync(join(dataDir, "runs", `mine-${n}.json`), "{}");

  const runs = new RunSupervisor(dataDir, {});
  await Promise.all([runs.sweep(), records.prune()]);
  expect(readdirSync(join(dataDir, "staging"))).toEqual(["my-site"]);
  expect(readdirSync(join(dataDir, "runs"))).toHaveLength(203);
  expect(await runs.latest()).toMatchObject({ id: killed });
});

it("refuses at the start a folder that is given as data", async () => {
  await expect(operate(scratchFolder(), ["--data", scratchFolder()])).rejects.toThrow("There is no file");
});

it.each([
  [["--epochs", "2"], "--epochs applies only with --out"],
  [["--out", "model", "--no-promote"], "--promote applies only without --out"],
  [["--out", "model"], "--data is needed"],
])("`stepwise train` refuses %j", async (args, message) => {
  expect(await stepwise(["train", ...args])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});

it.each([
  ["schedule", ["--train-schedule", "* * * * * *"]],
  ["feedback", ["--train-after-feedback", "2"]],
])("starts a run by %s, given gate data, and not while one is going", async (trigger, args) => {
  const script = scriptedRuns();
  script.write({ holdIn: "gating" });
  const server = await operate(
    scratchFolder(),
    [...script.args, "--gate-data", script.file, ...args],
    script,
  );
  await Promise.all([1, 2].map(() => server.call("POST", "/feedback", correction)));
  const list = async () => (await server.call("GET", "/training/runs")).body.runs;
  await expect.poll(list, patiently).toMatchObject([{ trigger, phase: "gating" }]);

  expect(await server.stop()).toBe(0);
  await allEnd(script.seen().pids);
});
