// The PRM's runtime against transformers on the same weights, and how its cost grows with its load.
import { availableParallelism, cpus } from "node:os";
import { z } from "zod";
import { sum } from "../../src/core/numbers.js";
import { bootstrap } from "../../src/eval/bootstrap.js";
import { interval } from "../../src/eval/format.js";
import { ratio } from "../../src/eval/statistic.js";
import { BUNDLED_PRM } from "../../src/prm/manifest.js";
import { ensurePython } from "../../src/python/environment.js";
import { Count, readFlags } from "../flags.js";
import { LARGEST_SCORE_GAP, startTransformers } from "../peers/transformers-scorer.js";
import { type Cost, costsOf, median } from "./growth.js";
import { type Network, openNetwork } from "./network.js";
import { race } from "./race.js";
import { levelsOf, readSearches, wholeSolutions } from "./workloads.js";

const CountOrNone = z.coerce.number().int().min(0);

/** A measure is left out where its count is 0. */
const Flags = z.object({
  pool: z.string().default("../shared/data/pools/math500-llama8b-beams.jsonl"),
  prm: z.string().default(BUNDLED_PRM),
  threads: Count.default(availableParallelism()),
  "batch-size": Count.default(4),
  /** With fewer, the seeded sample holds none of the deep searches, which are most of the pool's tokens. */
  searches: CountOrNone.default(25),
  solutions: CountOrNone.default(96),
  rounds: CountOrNone.default(3),
  steps: Count.default(30),
  clients: Count.default(10),
});
type Flags = z.infer<typeof Flags>;

const STEPS_A_CLIENT = 10;

export async function measureScoring(args: string[]): Promise<void> {
  const flags = readFlags(Flags, args);
  const network = await openNetwork(flags.prm, flags.threads);
  console.log(`Threads: ${flags.threads}, of ${cpus()[0]?.model}`);
  if (flags.searches + flags.solutions > 0) await reportSpeed(network, flags);
  if (flags.rounds > 0) await reportGrowth(network, flags);
}

async function reportSpeed(network: Network, flags: Flags): Promise<void> {
  const searches = await readSearches(flags.pool);
  const workloads = {
    "searches, level by level": searches.slice(0, flags.searches).map(levelsOf),
    "whole solutions": wholeSolutions(searches.slice(0, flags.solutions)).map((wave) => [wave]),
  };
  const python = await ensurePython({ notify: console.error });
  const transformers = startTransformers(python, flags.prm, flags.threads, flags["batch-size"]);

  const table: Record<string, object> = {};
  try {
    for (const [name, slices] of Object.entries(workloads)) {
      if (slices.length === 0) continue;
      const scorer = await network.start();
      const { ours, peer } = await race(network, scorer, transformers, slices).finally(() => scorer.close());
      const gaps = ours.scores.map((score, step) => Math.abs(score - (peer.scores[step] ?? Number.NaN)));
      const gap = gaps.reduce((a, b) => Math.max(a, b));
      if (!(gap <= LARGEST_SCORE_GAP)) throw new Error(`The two sides disagree: a score differs by ${gap}.`);
      const estimate = bootstrap(
        slices.map((_, slice) => String(slice)),
        0,
      );
      const each = ours.seconds.map((seconds, slice) => (peer.seconds[slice] ?? 0) / seconds);
      table[name] = {
        paths: slices.flat(2).length,
        tokens: ours.tokens,
        "peer's tokens": peer.tokens,
        seconds: rounded(sum(ours.seconds)),
        "peer's seconds": rounded(sum(peer.seconds)),
        "times as fast": interval(estimate(ratio(peer.seconds, ours.seconds)), (times) => times.toFixed(2)),
        "in the median one": rounded(median(each)),
        "largest gap": gap.toExponential(1),
      };
    }
  } finally {
    await transformers.close();
  }
  console.log(
    `\nAgainst transformers in float32, in batches of ${flags["batch-size"]}. Gaps are in a step's score.`,
  );
  console.table(table);
}

async function reportGrowth(network: Network, { steps, clients, rounds }: Flags): Promise<void> {
  const loads = {
    steps: [steps, 10 * steps].map((each) => ({ clients: 1, steps: each })),
    clients: [clients, 10 * clients].map((each) => ({ clients: each, steps: STEPS_A_CLIENT })),
  };
  const table: Record<string, object> = {};
  for (const grown of ["steps", "clients"] as const) {
    const [small, large] = (await costsOf(network, loads[grown], rounds)) as [Cost, Cost];
    const growth = (measure: keyof Cost, unit: number): string =>
      `${rounded(small[measure] / unit)} to ${rounded(large[measure] / unit)}: ` +
      `${rounded(large[measure] / small[measure])}x`;
    table[`${loads[grown].map((load) => load[grown]).join(" to ")} ${grown}`] = {
      "thousand tokens": growth("tokens", 1e3),
      "work, billion multiply-adds": growth("work", 1e9),
      seconds: growth("seconds", 1),
      "peak MB": growth("bytes", 1e6),
      "MB over idle": [small, large].map(({ addedBytes }) => Math.round(addedBytes / 1e6)).join(" to "),
    };
  }
  console.log("\nTen times the load, through the verifier with its checks.");
  console.table(table);
}

function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
