// What `auto` pays, in output and in waiting, for the accuracy of a vote of 32. Recorded samples are replayed on a virtual clock.
import { basename } from "node:path";
import { z } from "zod";
import { readPools } from "../../src/data/pools.js";
import { readRows } from "../../src/data/rows.js";
import { gradeCandidates } from "../../src/eval/pool/score.js";
import { remembering } from "../../src/eval/replay/remembering.js";
import { openPrm } from "../../src/prm/open.js";
import { closing } from "../closing.js";
import { Count, readFlags } from "../flags.js";
import { half } from "../half.js";
import { tokensOf } from "../metered-solver/replay.js";
import { costReport } from "./cost.js";
import { type Problem, searchWay, WAYS } from "./ways.js";

const DATA = "../shared/data";
const AIME = ["gpt-oss-20b", "phi-4-reasoning", "qwen3-4b"].map(
  (model) => `${DATA}/answers/aime-${model}.jsonl`,
);

const Settings = z.object({
  /** Files of 32 samples or more a problem, with commas between. Each group, between spaces, gets a table. */
  pools: z.string().default(`${DATA}/pools/math500-llama8b-k32.jsonl ${AIME.join(",")}`),
  /** The even rows were tuned on, and the odd ones are reported. */
  split: z.enum(["tune", "report"]).default("report"),
  shuffles: Count.default(20),
  /** A JSON list of searches' options, to measure in place of the usual ones. */
  searches: z.string().optional(),
});

const Lengths = z.object({ candidates: z.array(z.object({ tokens: z.number().optional() })) });

export async function measureVotes(args: string[]): Promise<void> {
  const {
    split,
    shuffles,
    pools,
    searches = '[{"k":32},{"k":32,"seed":1},{"k":8}]',
  } = readFlags(Settings, args);

  await closing(async (hold) => {
    const verifier = remembering(hold(await openPrm({}, { threads: 1 })));
    const asked = JSON.parse(searches).map((options: object) => [
      JSON.stringify(options),
      searchWay(options, verifier),
    ]);
    for (const files of pools.split(" ").map((group) => group.split(","))) {
      const problems = (await Promise.all(files.map((file) => readProblems(file, split)))).flat();
      const names = files.map((file) => basename(file)).join(", ");
      console.log(`${problems.length} ${split} rows of ${names}, ${shuffles} shuffles, ${verifier.id}.\n`);
      console.log(`${await costReport(problems, { ...WAYS, ...Object.fromEntries(asked) }, shuffles)}\n`);
    }
  });
}

/** Where a file does not give a sample's tokens, they are counted in its text. */
async function readProblems(file: string, split: "tune" | "report"): Promise<Problem[]> {
  const rows = half(await readRows(file), split);
  return half(await readPools(file), split).map((pool, row) => {
    const { candidates } = Lengths.parse(rows[row]?.value);
    const samples = gradeCandidates(pool).map((grade, at) => {
      const text = pool.candidates[at]?.text ?? "";
      return { ...grade, text, tokens: candidates[at]?.tokens ?? tokensOf(text).length + 1 };
    });
    return { ...pool, samples };
  });
}
