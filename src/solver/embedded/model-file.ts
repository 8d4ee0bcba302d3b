import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import { parseGgufShardFilename } from "@huggingface/gguf";
import { availableMemory } from "../../core/available-memory.js";
import { formatBytes } from "../../core/disk.js";
import { StepwiseError } from "../../core/errors.js";
import { exclusively } from "../../core/lock.js";
import { download } from "../../hub/download.js";
import { type Repo, readRepo } from "../../hub/repo.js";
import { rootCause } from "../root-cause.js";
import { checkpointFiles, writeSmolLmGguf } from "./smollm-gguf.js";

export const defaultModel = "Qwen/Qwen2.5-1.5B-Instruct-GGUF";
/** Takes the default's place where that cannot be downloaded. */
export const standInModel = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
/** Takes the stand-in's, where that cannot be had or would not fit. */
export const fallbackModel = "HuggingFaceTB/SmolLM2-135M-Instruct";
export const fallbackWarning =
  "It is only for a first try: it gets most problems wrong. Choose a real solver with --solver-url or --solver-model.";
const defaultFile = "qwen2.5-1.5b-instruct-q4_k_m.gguf";
const usualQuant = "Q4_K_M";
/** The commits of the models that are published as safetensors, and converted here. */
const checkpoints = new Map([
  [standInModel, "31b70e2e869a7173562077fd711b654946d38674"],
  [fallbackModel, "12fd25f77366fa6b3b4b768ec3050bf629380bac"],
]);
/** Its weights, the attention state of eight samples, and a gigabyte to spare. */
const standInBytes = 6e9;
const hubName =
  /^(?<repo>\w[\w.-]*\/\w[\w.-]*)(?::(?<quant>[\w-]+)|\/(?<file>(?:\w[\w.+-]*\/)*\w[\w.+-]*\.gguf))?$/;

const lockStaleMs = 30_000;

export interface HubOptions {
  readonly cacheDir: string;
  /** Gets notices and download progress, written for a person. */
  readonly notify: (message: string) => void;
}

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
    const commit = checkpoints.get(model);
    if (commit) return { name: model, path: await convert(model, commit, options, signal) };
    return { name: model, path: await downloadGguf({ repo, file, quant }, options, signal) };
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
  const fallBack = (reason: string): Promise<ModelFile> => {
    signal.throwIfAborted();
    options.notify(`${reason}. Using ${fallbackModel}. ${fallbackWarning}`);
    return findModelFile(fallbackModel, options, signal);
  };
  try {
    return {
      name: defaultModel,
      path: await downloadGguf({ repo: defaultModel, file: defaultFile }, options, signal),
    };
  } catch (error) {
    signal.throwIfAborted();
    const failure = `Could not download ${defaultModel} (${rootCause(error)})`;
    if (availableMemory() < standInBytes)
      return fallBack(`${failure}, and ${standInModel} needs ${formatBytes(standInBytes)} of free memory`);
    options.notify(`${failure}. Using ${standInModel}.`);
    return findModelFile(standInModel, options, signal).catch((error: unknown) =>
      fallBack(`Could not download ${standInModel} (${rootCause(error)})`),
    );
  }
}

/** The hub is asked only if need be. */
async function downloadGguf(
  { repo: name, file, quant }: { repo: string; file?: string; quant?: string },
  options: HubOptions,
  signal: AbortSignal,
): Promise<string> {
  const folder = join(options.cacheDir, "solvers", name);
  const paths = (await readdir(folder, { recursive: true }).catch(() => [])).map((path) =>
    path.replaceAll(sep, "/"),
  );
  const cached = modelFiles(paths).filter((first) => shardsOf(first).every((shard) => paths.includes(shard)));
  const found = cached.find((path) => (file ? path === file : hasQuant(path, quant)));
  if (found) return join(folder, found);

  let repo: Repo;
  try {
    repo = await readRepo(name, "main", signal);
  } catch (error) {
    if (file || quant || cached.length !== 1) throw error;
    return join(folder, cached[0] as string);
  }
  const first = file ?? chooseFile(modelFiles([...repo.files.keys()]), quant);
  await downloadAll(repo, shardsOf(first), folder, options, signal);
  return join(folder, first);
}

async function downloadAll(
  repo: Repo,
  paths: readonly string[],
  folder: string,
  { notify }: HubOptions,
  signal: AbortSignal,
): Promise<void> {
  for (const path of paths) {
    const file = repo.files.get(path);
    if (!file) throw new Error(`it has no ${path}`);
    await download(file, join(folder, path), notify, signal);
  }
}

function hasQuant(path: string, quant = usualQuant): boolean {
  return new RegExp(`(^|[-._/])${quant}[-./]`, "i").test(path);
}

/** The file of that quantisation; with none named, Q4_K_M or the only file. */
function chooseFile(files: readonly string[], quant: string | undefined): string {
  const chosen = !quant && files.length === 1 ? files[0] : files.find((path) => hasQuant(path, quant));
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

async function convert(
  model: string,
  commit: string,
  options: HubOptions,
  signal: AbortSignal,
): Promise<string> {
  const folder = join(options.cacheDir, "solvers", model);
  const [checkpoint, target] = [join(folder, "checkpoint"), join(folder, `${commit.slice(0, 8)}-q8_0.gguf`)];
  if (existsSync(target)) return target;
  await mkdir(folder, { recursive: true });
  await exclusively(target, { staleMs: lockStaleMs, signal }, async (stop) => {
    if (existsSync(target)) return;
    await downloadAll(await readRepo(model, commit, stop), checkpointFiles, checkpoint, options, stop);
    options.notify(`Converting ${model} to GGUF.`);
    await writeSmolLmGguf(checkpoint, target);
    await rm(checkpoint, { recursive: true });
  });
  return target;
}
