// What `auto` pays for the accuracy of a vote of 32, on recorded samples.
import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { z } from "zod";
import { readPools } from "../../src/data/pools.js";
import { remembering } from "../../src/eval/replay/remembering.js";
import { openPrm } from "../../src/prm/open.js";
import { isMaths } from "../../src/prm/scope.js";
import { closing } from "../closing.js";
import { Count, readFlags } from "../flags.js";
import { half } from "../half.js";
import { replayOf } from "../metered-solver/replay.js";
import { withSavedScores } from "../saved-scores.js";
import { costReport } from "./cost.js";
import { Trials } from "./trials.js";

const POOLS = "../shared/data/pools";

const Settings = z.object({
  /** Of 32 samples a problem. */
  pool: z.string().default(`${POOLS}/math500-llama8b-k32.jsonl`),
  /** The even rows were tuned on, and the odd ones are reported. */
  split: z.enum(["tune", "report"]).default("report"),
  shuffles: Count.default(50),
  threads: Count.default(availableParallelism()),
});

export async function measureVotes(args: string[]): Promise<void> {
  const { split, shuffles, threads, pool: file } = readFlags(Settings, args);

  await closing(async (hold) => {
    const verifier = remembering(hold(await withSavedScores(await openPrm({}, { threads }), isMaths)));
    const pools = half(await readPools(file), split);
    const replay = replayOf(pools);
    console.log(
      `${pools.length} ${split} problems of ${basename(file)}, ${shuffles} shuffles, ${verifier.id}.\n`,
    );
    console.log(
      await costReport(
        pools.map((pool) => new Trials(pool, replay, verifier)),
        shuffles,
      ),
    );
  });
}
