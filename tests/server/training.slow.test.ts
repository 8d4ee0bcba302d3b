import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Random } from "../../src/core/random.js";
import { Run } from "../../src/core/run-schema.js";
import { generateWordProblem } from "../../src/label/formal/word-problems.js";
import { packSuspicion } from "../../src/prm/evidence-head.js";
import { TRAIT_BUCKETS } from "../../src/prm/features/names.js";
import { prmId, readAnyManifest } from "../../src/prm/manifest.js";
import { correction, operate, patiently, root, scriptedRuns } from "../support/operations.js";
import { headFolder, pens, scratchFile, scratchFolder } from "../support/prm.js";
import { startScriptedLlm } from "../support/scripted-llm.js";
import { TINY_PRM } from "../support/tiny-prm.js";

const LONG = 500_000;
// With no time, a run plays one round, and so gives the same candidate however busy the machine is.
const small = ["--train-device", "cpu", "--train-threads", "1", "--train-max-seconds", "0"];
const withLayers = ["--prm", TINY_PRM, "--train-layers", "1"];

function gateData() {
  const random = new Random(2);
  const rows = Array.from({ length: 24 }, () => {
    const { problem, solution } = generateWordProblem(random);
    return JSON.stringify({ problem, solution });
  });
  return ["--gate-data", scratchFile("gate.jsonl", rows.join("\n"))];
}

it("with no Python, plays on generated problems, exports, judges and swaps, while it serves", async () => {
  // One round is a clear gain for a head that knows nothing, as it would not be for the bundled one.
  const suspicion = packSuspicion(-3, Array(TRAIT_BUCKETS).fill(0));
  const novice = headFolder({ threshold: 0.5, evidence: { bias: 2, network: 0, weights: {}, suspicion } });
  const [args, options] = [["--cache-dir", scratchFolder()], { env: { PATH: scratchFolder() } }];
  const server = await operate(scratchFolder(), [...small, ...args, ...gateData(), "--prm", novice], options);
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
    gate: { passed: true, held_out: { source: "gate_data" } },
    lineage: {
      parent: prmId(await readAnyManifest(novice)),
      generated: { word_problems: expect.toSatisfy((count) => count > 0) },
      feedback: { rows: 1 },
      rounds: 1,
    },
  });
  expect([await server.live(), [...statuses]]).toEqual([run.version, [200]]);
});

it("plays against the server's own solver, with no Python", async () => {
  const llm = await startScriptedLlm({ solution: ({ written }) => `${written}It comes to \\boxed{-7}.` });
  onTestFinished(() => llm.close());
  const args = [...small, ...gateData(), "--solver-url", llm.url, "--solver-model", "m"];
  const server = await operate(scratchFolder(), args, { env: { PATH: scratchFolder() } });
  const run = await server.ended(await server.start({ generator: "solver", seed: 1 }), LONG);
  expect(run, run.reason).toMatchObject({
    lineage: { settings: { generator: "solver" } },
    curve: [{ wrong: 1 }],
  });
});

it("rejects a spoiled candidate at the real gate", async () => {
  const script = scriptedRuns();
  script.write({ spoil: true });
  const server = await operate(scratchFolder(), [...small, ...script.args, ...gateData()], script);
  const run = await server.ended(await server.start({ seed: 1 }), LONG);
  expect(run, run.reason).toMatchObject({ status: "rejected", version: null });
  // It is really worse, and not merely no better.
  expect(run.gate.suites[0].difference.high).toBeLessThan(0);
  expect(await server.live()).toBe(root);
});

it("says that it is installing Python, and how far it is", async () => {
  const bin = scratchFolder();
  const python = `#!/bin/sh
    case "$2" in
      venv) /bin/mkdir -p "$3/bin" && /bin/cp "$0" "$3/bin/python" ;;
      uv) echo "Downloading torch (800.0MiB)" >&2; /bin/sleep 600 ;;
    esac`;
  writeFileSync(join(bin, "python3"), python, { mode: 0o755 });
  const args = [...small, ...withLayers, "--cache-dir", scratchFolder()];
  const server = await operate(scratchFolder(), args, { env: { PATH: bin } });
  const id = await server.start();
  await expect
    .poll(() => server.run(id), { ...patiently, timeout: LONG })
    .toMatchObject({ phase: "installing", progress: "Downloading torch (800.0MiB)." });
});

it.each([
  [
    "layers to train and no Python",
    () => [[...withLayers, "--cache-dir", scratchFolder()], { env: { PATH: scratchFolder() } }],
    /need Python 3.11/,
  ],
  ["layers to train and no network", () => [["--train-layers", "1"], {}], /has no network.*--train-layers/],
  ["no room on the disk", () => [[], { shell: "ulimit -f 16" }], /disk/],
])("with %s, fails the run with the reason and serves on", async (_, setting, reason) => {
  const dataDir = scratchFolder();
  const [args, options] = setting();
  const server = await operate(dataDir, [...small, ...args], options);
  const live = await server.live();
  const run = await server.ended(await server.start(), LONG);
  expect(run).toMatchObject({ status: "failed", error: { message: expect.stringMatching(reason) } });
  expect([await server.live(), readdirSync(join(dataDir, "staging"))]).toEqual([live, []]);
});
