import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { z } from "zod";
import { defaultCacheDir } from "../../src/core/cache-dir.js";
import { Random } from "../../src/core/random.js";
import { ResultsFile } from "../../src/data/results-file.js";
import { Recording } from "../../src/eval/calibrate/recording.js";
import { readSampled, type Sampled } from "../../src/eval/calibrate/samples.js";
import { readAnyManifest } from "../../src/prm/manifest.js";
import { recipeOf } from "../../src/prm/open.js";
import { StepVerifier } from "../../src/prm/step-verifier.js";
import { findModelFile, standInModel } from "../../src/solver/embedded/model-file.js";
import { folderOf } from "../../src/store/by-name.js";
import { openBase } from "../../src/training/fit/base.js";
import { hasLlamaServer, startLlamaServer } from "../../tests/support/llama-server.js";
import { Count } from "../flags.js";
import { Effort, type Sampling } from "../peers/its-hub.js";

/** GSM8K's longest problem, in its prompt. */
const PROMPT_TOKENS = 256;

export const Flags = z.object({
  data: z.string().default("../shared/data/problems/gsm8k-test.jsonl"),
  /** The first of a fixed shuffle, so that more hold all of fewer. */
  problems: Count.default(150),
  /** Samples a problem. */
  k: Count.default(16),
  /** A hub name, or a GGUF file. */
  model: z.string().default(standInModel),
  /** The verifier's own model as a GGUF file, for `pace` and `report`. Record it with `--k 1`. */
  "own-model": z.string().optional(),
  prms: z
    .string()
    .default("stepwise-small,stepwise-base")
    .transform((names) => names.split(",")),
  /** About twice what a sound solution needs. */
  "sample-tokens": Count.default(768),
  shuffles: Count.default(8),
  "live-problems": Count.default(20),
  "live-k": Effort.default(4),
  /** Samples that llama-server writes at once. */
  slots: Count.default(16),
  threads: Count.default(availableParallelism()),
  folder: z.string().default(join(defaultCacheDir(), "bench", "real-solver")),
});

export type Setup = z.infer<typeof Flags> & { readonly signal: AbortSignal };

export function samplingOf(setup: Setup): Omit<Sampling, "problem" | "k"> {
  return { temperature: 0.8, max_steps: 16, max_sample_tokens: setup["sample-tokens"] };
}

export function nameOf(model: string): string {
  return basename(model, ".gguf");
}

export function openResults(setup: Setup, stage: string): Promise<ResultsFile> {
  const { folder, model } = setup;
  return ResultsFile.open(join(folder, `${stage}.jsonl`), `${nameOf(model)} ${setup["sample-tokens"]}`);
}

export function openRecording(setup: Setup): Promise<Recording> {
  const { folder, model } = setup;
  const { temperature, max_sample_tokens: maxTokens } = samplingOf(setup);
  const sampling = { solver: nameOf(model), seed: 0, thinks: false, temperature, maxTokens };
  return Recording.open(join(folder, `${nameOf(model)}.jsonl`), sampling);
}

export async function readProblems({ data, problems }: Setup): Promise<Sampled[]> {
  return new Random(0).shuffled(await readSampled(data, () => {})).slice(0, problems);
}

/** The problems up to the first that lacks its `k` samples. */
export async function readPool(setup: Setup): Promise<Sampled[]> {
  const recording = await openRecording(setup);
  const all = (await readProblems(setup)).map((each) => ({
    ...each,
    samples: recording.samplesOf(each.problem, setup.k),
  }));
  const pool = takeWhile(all, ({ samples }) => samples.length === setup.k);
  if (pool.length > 0) return pool;
  throw new Error(
    `${nameOf(setup.model)} has not written ${setup.k} samples a problem. Run \`record\`, or lower --k.`,
  );
}

export function takeWhile<T>(items: readonly T[], holds: (item: T) => boolean): T[] {
  const end = items.findIndex((item) => !holds(item));
  return items.slice(0, end < 0 ? undefined : end);
}

export async function startServer(setup: Setup): ReturnType<typeof startLlamaServer> {
  const { model, slots, threads, signal, "sample-tokens": sampleTokens } = setup;
  if (!hasLlamaServer) throw new Error("This stage needs llama.cpp's `llama-server` on the PATH.");
  const { path } = await findModelFile(model, { cacheDir: defaultCacheDir(), notify: console.error }, signal);
  const server = await startLlamaServer(path, slots * (PROMPT_TOKENS + sampleTokens), {
    threads,
    parallel: slots,
    "cache-ram": 0,
  });
  // It would outlive a crash, and hold its gigabytes.
  process.once("exit", server.close);
  return server;
}

/** A PRM whose network's readings are kept on disk, so that no stage reads a step that another has read. */
export async function openSavedPrm(name: string, { threads, signal }: Setup): Promise<StepVerifier> {
  const options = { device: "auto", threads, notify: console.error };
  const manifest = await readAnyManifest(await folderOf(name, options, signal));
  return new StepVerifier(recipeOf(manifest, (await openBase(name, options, signal)).scorer));
}
