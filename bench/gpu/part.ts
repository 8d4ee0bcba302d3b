// The PRM's runtime on a GPU, against transformers on the same one. It needs no network and no data.
// The 7B shape needs a GPU of 24 GB, and about 32 GB of main memory.
import { spawnSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { messageOf } from "../../src/core/errors.js";
import { Encoder } from "../../src/prm/encoder.js";
import { OnnxScorer } from "../../src/prm/scorers/local/onnx-scorer.js";
import { BYTES_EACH, type Dtype } from "../../src/runtime/build/weight-file.js";
import { resolveDevice } from "../../src/runtime/device.js";
import { Count, readFlags } from "../flags.js";
import { batchesOf, Transformers } from "../peers/checkpoint.js";
import { rounded, scoreWaves, Tally } from "../scoring/tally.js";
import type { Wave } from "../scoring/workloads.js";
import { HEAD_TOKENS, RandomModel, SHAPES, type ShapeName, TEMPLATE } from "./models.js";
import { beamSearch, solutions } from "./workloads.js";

const listOf = <Item extends z.ZodType<string, string>>(item: Item) =>
  z
    .string()
    .transform((names) => names.split(","))
    .pipe(z.array(item));

const Flags = z.object({
  devices: listOf(z.string()).prefault("webgpu,cuda"),
  models: listOf(z.enum(Object.keys(SHAPES) as ShapeName[])).prefault("1.5B,7B"),
  /** In place of the one that a model is served in by name. */
  dtype: z.enum(Object.keys(BYTES_EACH) as Dtype[]).optional(),
  python: z.string().default("python3"),
  "batch-size": Count.default(16),
  steps: Count.default(8),
  paths: Count.default(16),
});
type Flags = z.infer<typeof Flags>;

/** Holds a search of the largest shape. */
const CACHE_BYTES = 2 ** 31;
/** The second wave goes over a cached past. */
const SAMPLE = [1, 2].map((steps) => solutions(1, steps, 2));

interface Side {
  score(waves: readonly Wave[]): Promise<Tally>;
  close(): Promise<void>;
}

export async function measureGpu(args: string[]): Promise<void> {
  const flags = readFlags(Flags, args);
  const { device, fallback } = await resolveDevice("auto");
  console.log(`auto takes ${device}. ${fallback ? `${fallback}.` : ""}`);
  const hasPeer = spawnSync(flags.python, ["-c", "import torch, transformers"]).status === 0;
  if (!hasPeer)
    console.log(`transformers is skipped, as ${flags.python} lacks it or torch. --python names another.`);
  for (const name of flags.models) {
    const scratch = await mkdtemp(join(tmpdir(), "stepwise-gpu-"));
    await measure(name, scratch, hasPeer, flags).finally(() => rm(scratch, { recursive: true }));
  }
}

/** The sides take turns, so that each has the GPU's memory to itself. */
async function measure(name: ShapeName, scratch: string, hasPeer: boolean, flags: Flags): Promise<void> {
  const model = new RandomModel(name);
  const ours = async (device: string, dtype: Dtype): Promise<Side> => {
    const scorer = await OnnxScorer.start({ folder: join(scratch, dtype), device, cacheBytes: CACHE_BYTES });
    return { score: (waves) => scoreWaves(scorer, waves), close: () => scorer.close() };
  };
  const dtypeOn = (device: string): Dtype => flags.dtype ?? (device.startsWith("cuda") ? "float16" : "int8");
  for (const dtype of new Set(["float32" as const, ...flags.devices.map(dtypeOn)]))
    await model.writePrm(join(scratch, dtype), dtype);
  const cpu = await ours("cpu", "float32");
  const expected = await cpu.score(SAMPLE).finally(() => cpu.close());

  const table: Record<string, object> = {};
  for (const device of flags.devices) {
    try {
      const loading = new Tally();
      const side = await loading.time(() => ours(device, dtypeOn(device)));
      const figures = await figuresOf(side, expected, flags);
      table[`Stepwise, ${dtypeOn(device)} on ${device}`] = {
        ...figures,
        "load, s": rounded(loading.seconds),
      };
    } catch (error) {
      console.log(`${name} is not measured on ${device}: ${messageOf(error)}`);
    }
  }
  try {
    if (!hasPeer) return;
    const folder = join(scratch, "published");
    await model.writeCheckpoint(folder);
    const encoder = await Encoder.load(join(scratch, "float32", "tokenizer.json"), TEMPLATE);
    const [threads, layers] = [availableParallelism(), SHAPES[name].num_hidden_layers];
    const peer = new Transformers(flags.python, { folder, head: HEAD_TOKENS, threads, gpu: true, layers });
    const side: Side = {
      score: (waves) => peer.score(batchesOf(waves, encoder, flags["batch-size"])),
      close: () => peer.close(),
    };
    table[`transformers, ${await peer.ready()}`] = await figuresOf(side, expected, flags);
  } finally {
    console.log(`\n${name}. A gap is the largest in a score, from Stepwise in float32 on the CPU.`);
    console.table(table);
  }
}

async function figuresOf(side: Side, expected: Tally, { steps, paths }: Flags): Promise<object> {
  try {
    const gaps = (await side.score(SAMPLE)).gapsFrom(expected);
    // Each side builds its kernels for the shapes that it meets.
    await side.score([...beamSearch(2, Math.min(2, steps), paths), solutions(3, steps, 1)]);
    const whole = await side.score([solutions(100, steps, paths)]);
    const search = await side.score(beamSearch(200, steps, paths));
    return {
      gap: rounded(gaps.at(-1) ?? Number.NaN),
      "uncached tokens a second": rounded(whole.tokens / whole.seconds),
      "a search, s": rounded(search.seconds),
      "its tokens": search.tokens,
    };
  } finally {
    await side.close();
  }
}
