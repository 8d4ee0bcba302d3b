// The PRM's runtime on a GPU, against transformers on the same one. It needs no network and no data.
import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { defaultCacheDir } from "../../src/core/cache-dir.js";
import { sum } from "../../src/core/numbers.js";
import { BUNDLED_PRM } from "../../src/prm/manifest.js";
import { ensurePython } from "../../src/python/environment.js";
import { Count, readFlags } from "../flags.js";
import { startTransformers } from "../peers/transformers-scorer.js";
import { type Network, openNetwork } from "../scoring/network.js";
import { race, type Tally } from "../scoring/race.js";
import type { Wave } from "../scoring/workloads.js";
import { SHAPES, writeRandomPrm } from "./models.js";
import { beamSearch, solutions } from "./workloads.js";

const Model = z.enum(["bundled", ...(Object.keys(SHAPES) as (keyof typeof SHAPES)[])]);

const Flags = z.object({
  device: z.string().default("webgpu"),
  models: z
    .string()
    .transform((names) => names.split(","))
    .pipe(z.array(Model))
    .prefault("bundled,1.5B,7B"),
  dtype: z.enum(["float16", "float32", "int8"]).default("float16"),
  /** An interpreter that has torch, transformers and onnx, in place of the trainer's own. */
  python: z.string().optional(),
  "batch-size": Count.default(16),
  steps: Count.default(10),
  rounds: Count.default(2),
});
type Flags = z.infer<typeof Flags>;

export async function measureGpu(args: string[]): Promise<void> {
  const flags = readFlags(Flags, args);
  const python = flags.python ?? (await ensurePython({ cacheDir: defaultCacheDir(), notify: console.error }));
  for (const model of flags.models) {
    const scratch = await mkdtemp(join(tmpdir(), "stepwise-gpu-"));
    try {
      if (model !== "bundled") await writeRandomPrm(python, model, flags.dtype, scratch);
      console.log(`${model}, on ${flags.device}:`);
      console.table(await measure(model === "bundled" ? BUNDLED_PRM : scratch, python, flags));
    } finally {
      await rm(scratch, { recursive: true });
    }
  }
}

async function measure(folder: string, python: string, flags: Flags): Promise<object> {
  const threads = availableParallelism();
  const network = await openNetwork(folder, threads);
  const transformers = startTransformers(python, folder, threads, flags["batch-size"], "auto");
  // The second wave goes over a cached past.
  const sample = [1, 4].map((steps) => solutions(1, steps, 2));
  try {
    const expected = await scoresOnCpu(network, sample);
    const scorer = await network.start(flags.device);
    try {
      const run = (slices: readonly Wave[][]) => race(network, scorer, transformers, slices);
      const rounds = (first: number, slice: (seed: number) => Wave[]) =>
        run(Array.from({ length: flags.rounds }, (_, round) => slice(first + round)));
      const agreement = await run([sample]);
      // Each side builds its kernels for the shapes that it meets.
      await run([beamSearch(2, Math.min(4, flags.steps)), [solutions(3, flags.steps, 4)]]);
      const whole = await rounds(100, (seed) => [solutions(seed, flags.steps)]);
      const search = await rounds(200, (seed) => beamSearch(seed, flags.steps));
      const row = (cell: (side: "ours" | "peer") => number) => ({
        Stepwise: Number(cell("ours").toPrecision(3)),
        transformers: Number(cell("peer").toPrecision(3)),
      });
      return {
        "largest gap from the CPU's scores": row((side) => largestGap(agreement[side].scores, expected)),
        "largest gap from the other side": row(() =>
          Math.max(...[whole, search].map(({ ours, peer }) => largestGap(ours.scores, peer.scores))),
        ),
        "tokens a second, nothing cached": row((side) => speed(whole[side])),
        "a search's seconds": row((side) => sum(search[side].seconds) / flags.rounds),
        "a search's tokens": row((side) => search[side].tokens / flags.rounds),
      };
    } finally {
      await scorer.close();
    }
  } finally {
    await transformers.close();
  }
}

async function scoresOnCpu(network: Network, waves: readonly Wave[]): Promise<number[]> {
  const scorer = await network.start();
  const { signal } = new AbortController();
  const scoring = Promise.all(waves.flat().map((path) => scorer.score(path, signal)));
  return (await scoring.finally(() => scorer.close())).flatMap(({ scores }) => scores);
}

function largestGap(scores: readonly number[], expected: readonly number[]): number {
  return Math.max(...expected.map((score, step) => Math.abs(score - (scores[step] ?? Number.NaN))));
}

function speed({ tokens, seconds }: Tally): number {
  return tokens / sum(seconds);
}
