// What `auto` pays for the accuracy of a vote of 32, and whether its confidence holds, on recorded samples.
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { z } from "zod";
import { defaultCacheDir } from "../../src/core/cache-dir.js";
import { readPools } from "../../src/data/pools.js";
import { BUNDLED_PRM } from "../../src/prm/manifest.js";
import { OnnxScorer } from "../../src/prm/scorers/local/onnx-scorer.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { closing } from "../closing.js";
import { Count, readFlags } from "../flags.js";
import { replayOf } from "../metered-solver/replay.js";
import { calibrationReport, fitConfidence, type Judged, searchesOn } from "./confidence.js";
import { costReport } from "./cost.js";
import { remembering } from "./remembering.js";
import { Trials } from "./trials.js";

const POOLS = "../shared/data/pools";

const Settings = z.object({
  /** Of 32 samples a problem. */
  pool: z.string().default(`${POOLS}/math500-llama8b-k32.jsonl`),
  /** Used for confidence alone, with commas between. */
  "other-pools": z.string().default(`${POOLS}/gsm8k-gpt3-k4.jsonl,${POOLS}/gsm8k-open-models-k8.jsonl`),
  /** The even rows were tuned on, and the odd ones are reported. `tune` also fits the confidence again. */
  split: z.enum(["tune", "report"]).default("report"),
  shuffles: z.coerce.number().int().min(0).default(50),
  threads: Count.default(availableParallelism()),
  scores: z.string().default(join(defaultCacheDir(), "bench", "pool-scores.jsonl")),
});

export async function measureVotes(args: string[]): Promise<void> {
  const { split, shuffles, threads, ...files } = readFlags(Settings, args);

  await closing(async (hold) => {
    const scorer = hold(
      await OnnxScorer.start({ folder: BUNDLED_PRM, device: "cpu", threads, cacheBytes: 2 ** 30 }),
    );
    const verifier = await remembering(new StepVerifier(scorer), files.scores);
    const searches = new Map<string, Judged[]>();
    for (const file of [files.pool, ...files["other-pools"].split(",").filter(Boolean)]) {
      const pools = (await readPools(file)).filter((_, row) => row % 2 === (split === "tune" ? 0 : 1));
      const replay = await replayOf(pools);
      const problems = pools.map((pool) => new Trials(pool, replay, verifier));
      if (file === files.pool && shuffles > 0) {
        console.log(
          `${pools.length} ${split} problems of ${basename(file)}, ${shuffles} shuffles, ${verifier.id}.\n`,
        );
        console.log(`${await costReport(problems, shuffles)}\n`);
      }
      searches.set(basename(file, ".jsonl"), await searchesOn(problems));
    }
    console.log(calibrationReport(searches));
    if (split === "tune") console.log(`\nFitted: ${fitConfidence([...searches.values()].flat())}`);
  });
}
