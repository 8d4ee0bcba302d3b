import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { parseGgufShardFilename } from "@huggingface/gguf";
import { StepwiseError } from "../../core/errors.js";
import { rootCause } from "../root-cause.js";
import { type HubOptions, HubRepo, writeAtomically } from "./hub.js";
import { checkpointFiles, smolLmToGguf } from "./smollm-gguf.js";

export const defaultModel = "Qwen/Qwen2.5-1.5B-Instruct-GGUF";
export const fallbackModel = "HuggingFaceTB/SmolLM2-135M-Instruct";
const defaultFile = "qwen2.5-1.5b-instruct-q4_k_m.gguf";
const usualQuant = "Q4_K_M";
export const fallbackCommit = "12fd25f77366fa6b3b4b768ec3050bf629380bac";
const hubName =
  /^(?<repo>\w[\w.-]*\/\w[\w.-]*)(?::(?<quant>[\w-]+)|\/(?<file>(?:\w[\w.+-]*\/)*\w[\w.+-]*\.gguf))?$/;

export interface ModelFile {
  readonly name: string;
  readonly path: string;
}

/** What replies call a model. Only the default can turn out otherwise, where it cannot be downloaded. */
export function modelName(model = defaultModel): string {
  return existsSync(model) ? basename(model, ".gguf") : model;
}

/** Finds the GGUF file that `model` names, downloading it unless it is cached. */
export async function findModelFile(
  model: string | undefined,
  options: HubOptions,
  signal: AbortSignal,
): Promise<ModelFile> {
  if (model === undefined) return findDefault(options, signal);
  if (existsSync(model)) return { name: modelName(model), path: resolve(model) };
  const { repo, quant, file } = hubName.exec(model)?.groups ?? {};
  if (!repo || repo.endsWith(".gguf")) {
    throw new StepwiseError(
      "solver_unavailable",
      `The solver model "${model}" is neither a file nor a hub name. Give --solver-model the path of a GGUF file, ` +
        "owner/repo, owner/repo:QUANT or owner/repo/file.gguf; or name the model's server with --solver-url.",
    );
  }
  try {
    if (model === fallbackModel) return { name: model, path: await convertFallback(options, signal) };
    return { name: model, path: await downloadGguf(new HubRepo(repo, options, signal), file, quant) };
  } catch (cause) {
    signal.throwIfAborted();
    throw new StepwiseError(
      "solver_unavailable",
      `Could not download the solver model ${model} (${rootCause(cause)}). Check the name and the network, ` +
        "give --solver-model the path of a GGUF file, or name a server with --solver-url.",
      { cause },
    );
  }
}

async function findDefault(options: HubOptions, signal: AbortSignal): Promise<ModelFile> {
  try {
    return {
      name: defaultModel,
      path: await downloadGguf(new HubRepo(defaultModel, options, signal), defaultFile),
    };
  } catch (error) {
    signal.throwIfAborted();
    options.notify(
      `Could not download ${defaultModel} (${rootCause(error)}). Using ${fallbackModel}, which is only for a ` +
        "first try: it gets most problems wrong. Choose a real solver with --solver-url or --solver-model.",
    );
    return findModelFile(fallbackModel, options, signal);
  }
}

async function downloadGguf(repo: HubRepo, file?: string, quant?: string): Promise<string> {
  const first = file ?? (await chooseFile(repo, quant));
  for (const shard of shardsOf(first)) await repo.download(shard);
  return join(repo.folder, first);
}

/** The file of that quantisation; with none named, Q4_K_M or the only file. The hub is asked only if need be. */
async function chooseFile(repo: HubRepo, quant: string | undefined): Promise<string> {
  const label = new RegExp(`(^|[-._/])${quant ?? usualQuant}[-./]`, "i");
  const cached = modelFiles(await repo.listCached());
  const found = cached.find((path) => label.test(path));
  if (found) return found;
  const files = await repo
    .list()
    .then(modelFiles, (error) => (!quant && cached.length === 1 ? cached : Promise.reject(error)));
  const chosen = !quant && files.length === 1 ? files[0] : files.find((path) => label.test(path));
  if (chosen) return chosen;
  throw new Error(
    files.length
      ? `it has no ${quant ?? usualQuant} file, only ${files.join(", ")}`
      : "it holds no GGUF file",
  );
}

function modelFiles(paths: readonly string[]): string[] {
  const isModel = (path: string) =>
    path.endsWith(".gguf") && !path.includes("mmproj") && !path.includes("..");
  return paths.filter((path) => isModel(path) && shardsOf(path)[0] === path).sort();
}

function shardsOf(path: string): string[] {
  const shard = parseGgufShardFilename(path);
  if (!shard) return [path];
  return Array.from(
    { length: Number(shard.total) },
    (_, index) => `${shard.prefix}-${String(index + 1).padStart(5, "0")}-of-${shard.total}.gguf`,
  );
}

async function convertFallback(options: HubOptions, signal: AbortSignal): Promise<string> {
  const repo = new HubRepo(fallbackModel, options, signal, fallbackCommit);
  const target = join(repo.folder, `${fallbackCommit.slice(0, 8)}-q8_0.gguf`);
  if (existsSync(target)) return target;
  const checkpoint = join(repo.folder, "checkpoint");
  try {
    for (const file of checkpointFiles) await repo.download(file, checkpoint);
    options.notify(`Converting ${fallbackModel} to GGUF.`);
    await writeAtomically(target, smolLmToGguf(checkpoint));
  } catch (error) {
    // Another process may have finished first, and cleared the checkpoint away.
    if (!existsSync(target)) throw error;
  }
  await rm(checkpoint, { recursive: true, force: true, maxRetries: 2 });
  return target;
}
