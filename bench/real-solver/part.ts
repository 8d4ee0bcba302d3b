// Accuracy against the solver's tokens, on a real LLM: our strategies, the plain vote, and its-hub's.
// The LLM is tiny and most of its errors are slips, so this is a best case for the checks.
import { readFile, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import pLimit from "p-limit";
import { z } from "zod";
import { defaultCacheDir } from "../../src/core/cache-dir.js";
import { codeFingerprint, fingerprint } from "../../src/core/fingerprint.js";
import { packagePath } from "../../src/core/package-path.js";
import { ResultsFile } from "../../src/data/results-file.js";
import { BUNDLED_PRM, prmId, readAnyManifest } from "../../src/prm/manifest.js";
import { hasLlamaServer, startLlamaServer } from "../../tests/support/llama-server.js";
import { closing } from "../closing.js";
import { Count, readFlags } from "../flags.js";
import { liveModel } from "../metered-solver/live.js";
import { loadLlm } from "../metered-solver/llm.js";
import { recordedModel } from "../metered-solver/recorded.js";
import { startMeteredSolver } from "../metered-solver/server.js";
import { type ItsHub, startItsHub } from "../peers/its-hub.js";
import { startService } from "../service.js";
import { ARMS, type Arm, armsNamed } from "./arms.js";
import { type Attempt, attempt, SAMPLING, type Sides } from "./attempt.js";
import { realSolverModel } from "./model.js";
import { problemsOf, type WorkedProblem } from "./problems.js";
import { plot, type Run, summary } from "./report.js";

const FOLDER = join(defaultCacheDir(), "bench");
/** An attempt that was saved before one of these changed is run again. */
const HARNESS = [
  "real-solver/arms.ts",
  "metered-solver/server.ts",
  "peers/its_hub_peer.py",
  "peers/its-hub-requirements.txt",
];
const LIVE_SLOTS = 16;

const Settings = z.object({
  split: z.enum(["tune", "report"]).default("report"),
  problems: Count.default(200),
  /** These are run. The report has every arm that was ever saved. */
  arms: z.string().default("baselines,ours"),
  /** Only this effort is run. */
  k: Count.optional(),
  "token-ms": z.coerce.number().min(0).default(25),
  /** Problems at once. */
  concurrency: Count.default(12),
  /** Of llama.cpp. They spin while they wait for each other, so a core is left for the searches. */
  threads: Count.default(Math.max(1, availableParallelism() - 1)),
  results: z.string().default(join(FOLDER, "attempts.jsonl")),
  plot: z.string().default(join(FOLDER, "accuracy.svg")),
  live: z.boolean().default(false),
});
type Settings = z.infer<typeof Settings>;

type Saved = Attempt & { readonly code: string };

export async function measureRealSolver(args: string[]): Promise<void> {
  const settings = readFlags(Settings, args);
  const chosen = armsNamed(settings.arms);
  if (settings.live && !hasLlamaServer)
    throw new Error("--live needs llama.cpp's `llama-server` on the PATH.");
  const problems = problemsOf(settings.split).slice(0, settings.problems);
  const model = await realSolverModel();
  const prm = prmId(await readAnyManifest(BUNDLED_PRM));
  const setUp = [basename(model), prm, SAMPLING, settings.live || settings["token-ms"]];
  const results = await ResultsFile.open(settings.results, fingerprint(setUp));

  const harness = await Promise.all(HARNESS.map((file) => readFile(packagePath(`bench/${file}`), "utf8")));
  const verifying = fingerprint([harness, codeFingerprint(["math", "checks", "runtime", "prm"])]);
  const searching = fingerprint([verifying, codeFingerprint(["core", "solver", "search"])]);
  const codeOf = (arm: Arm): string => ("algorithm" in arm ? verifying : searching);
  const keyOf = (arm: Arm, k: number, { problem }: WorkedProblem): string => `${arm.name} ${k} ${problem}`;
  const saved = (...run: Parameters<typeof keyOf>) => results.found.get(keyOf(...run)) as Saved | undefined;

  await withSides(model, settings, async (sides) => {
    for (const arm of chosen) {
      for (const k of arm.efforts.filter((effort) => effort === (settings.k ?? effort))) {
        const started = performance.now();
        const missing = problems.filter((problem) => saved(arm, k, problem)?.code !== codeOf(arm));
        await pLimit(settings.concurrency).map(missing, async (problem) => {
          const result = { ...(await attempt(sides, arm, k, problem)), code: codeOf(arm) };
          results.append(keyOf(arm, k, problem), result);
        });
        const seconds = ((performance.now() - started) / 1000).toFixed(0);
        if (missing.length > 0)
          console.error(`${arm.name}, k = ${k}: ${missing.length} problems in ${seconds} s`);
      }
    }
  });

  const runs = ARMS.flatMap((arm) =>
    arm.efforts.flatMap((k): Run[] => {
      const attempts = problems.map((problem) => saved(arm, k, problem));
      if (!attempts.every((each) => each !== undefined)) return [];
      return [{ arm, k, attempts, outdated: attempts.some(({ code }) => code !== codeOf(arm)) }];
    }),
  );
  await writeFile(settings.plot, plot(runs));
  console.log(
    `${problems.length} ${settings.split} problems, ${basename(model)}, ${prm}.\n\n${summary(runs)}`,
  );
  console.log(`\nThe plot is ${settings.plot}, and each attempt is in ${settings.results}.`);
}

function withSides(
  modelFile: string,
  { live, threads, ...settings }: Settings,
  work: (sides: Sides) => Promise<void>,
): Promise<void> {
  return closing(async (hold) => {
    const llm = hold(await loadLlm(modelFile, 2 * settings.concurrency, threads));
    const model = live
      ? liveModel(
          llm,
          hold(await startLlamaServer(modelFile, 512 * LIVE_SLOTS, { threads, parallel: LIVE_SLOTS })).url,
        )
      : recordedModel(llm, await ResultsFile.open(`${modelFile}.odds.jsonl`, "next token"));
    const solver = hold(await startMeteredSolver(model));
    const ours = hold(await startService(solver.url, 1)).client;

    const startPeer = async (): Promise<ItsHub> => hold(await startItsHub(solver.url));
    let peer: Promise<ItsHub> | undefined;
    await work({
      solver,
      ours,
      peer: () => (peer ??= startPeer()),
      tokenMs: live ? 0 : settings["token-ms"],
    });
  });
}
