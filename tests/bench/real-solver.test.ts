import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { measureRealSolver } from "../../bench/real-solver/part.js";
import { counting } from "../../bench/real-solver/reading.js";
import { Flags, openRecording, openResults, readProblems } from "../../bench/real-solver/setup.js";
import { prmId, readAnyManifest } from "../../src/prm/manifest.js";
import { jsonLines } from "../eval/helpers.js";
import { never, scratchFolder, trusting } from "../support/prm.js";
import { TINY_PRM } from "../support/tiny-prm.js";

it("reports on the problems that a broken recording has finished, and charges the PRM's time", async () => {
  const folder = scratchFolder();
  vi.stubEnv("STEPWISE_CACHE_DIR", folder);
  const data = jsonLines(...[1, 2, 3].map((at) => ({ problem: `Pens in box ${at}?`, answer: 7 })));
  const flags = { data, folder, k: "2", shuffles: "1", threads: "1", prms: TINY_PRM, model: "fake" };
  const setup = Flags.parse(flags);
  const problems = (await readProblems(setup)).map(({ problem }) => problem);
  // Each is ten characters and ten tokens long.
  const textOf = ({ problem }) => `\\boxed{${problem === problems[0] ? 7 : 8}}.`;
  const solver = {
    extend: (path) => [Promise.resolve({ text: textOf(path), tokens: 10, state: "finished" })],
  };
  await (await openRecording(setup)).record(solver, problems.slice(0, 2), 2, {}, never);
  const paces = await openResults(setup, "pace");
  paces.append("fake", 1);
  paces.append(prmId(await readAnyManifest(TINY_PRM)), 0.5);

  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await measureRealSolver([
    "score",
    "report",
    ...Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]),
  ]);
  const printed = log.mock.calls.join("\n");
  expect(printed).toContain("2 samples of 2 problems");
  expect(printed).toMatch(/^vote, k = 2 +50\.0 \[0\.0, 100\.0\] +20 +20\.0 /m);
  expect(printed).toMatch(/^best_of_k, k = 2 +50\.0 \[0\.0, 100\.0\] +20 +25\.0 /m);
  expect(readdirSync(join(folder, "features"))).toHaveLength(1);
});

it("counts a step that paths share once", async () => {
  const verifier = counting(trusting);
  await verifier.verify({ problem: "p", steps: ["ab", "cde"] }, never);
  await verifier.verify({ problem: "p", steps: ["ab", "f"] }, never);
  expect([verifier.take("p"), verifier.take("p")]).toEqual([6, 0]);
});
