import { readdir, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { sum } from "../../core/numbers.js";
import { validate } from "../../core/validate.js";
import { readModelJson } from "../../prm/manifest.js";

const Size = z.int().positive();
const Config = z.object({
  hidden_size: Size,
  intermediate_size: Size,
  num_attention_heads: Size,
  num_key_value_heads: Size.nullish(),
  num_hidden_layers: Size,
  vocab_size: Size,
});

export interface NetworkSize {
  readonly layers: number;
  readonly parametersPerLayer: number;
  readonly parameters: number;
  /** How many numbers a layer that learns keeps for each token. */
  readonly activations: number;
}

export async function networkSize(folder: string): Promise<NetworkSize> {
  const file = join(folder, "config.json");
  const config = validate(Config, await readModelJson(file), { code: "invalid_model", subject: file });
  const { hidden_size: width, num_attention_heads: heads, num_hidden_layers: layers } = config;
  const attention = 2 * width ** 2 * (1 + (config.num_key_value_heads ?? heads) / heads);
  const parametersPerLayer = attention + 3 * width * config.intermediate_size;
  return {
    layers,
    parametersPerLayer,
    parameters: layers * parametersPerLayer + config.vocab_size * width,
    activations: 10 * width + 4 * config.intermediate_size,
  };
}

/** From its weights, in a folder or the hub's cache, or else from a name such as `Qwen2.5-1.5B`. */
export async function languageModelParameters(model: string): Promise<number | undefined> {
  const home = process.env.HF_HOME || join(homedir(), ".cache", "huggingface");
  const cache = process.env.HF_HUB_CACHE || join(home, "hub");
  const snapshots = join(cache, `models--${model.replaceAll("/", "--")}`, "snapshots");
  const folders = [model, ...(await filesIn(snapshots))];
  const stored = await Promise.all(folders.map(storedParameters));
  // A cached download may be unfinished, so the name has its say there too.
  return stored[0] || Math.max(...stored, namedParameters(model)) || undefined;
}

/** Nothing for a file that is missing: whoever reads it will say so. */
export async function bytesOf(files: readonly string[]): Promise<number> {
  const found = await Promise.all(files.map((file) => stat(file).catch(() => undefined)));
  return sum(found.map((file) => file?.size ?? 0));
}

async function storedParameters(folder: string): Promise<number> {
  const files = await filesIn(folder);
  const ofKind = (ending: string): Promise<number> => bytesOf(files.filter((file) => file.endsWith(ending)));
  const config = await readFile(join(folder, "config.json"), "utf8").catch(() => "");
  const bytesEach = /dtype"\s*:\s*"float32"/.test(config) ? 4 : 2;
  return ((await ofKind(".safetensors")) || (await ofKind(".bin"))) / bytesEach;
}

function namedParameters(model: string): number {
  const sizes = [...model.matchAll(/(?:(\d+)x)?(\d+(?:\.\d+)?)([mb])(?![a-z\d])/gi)].map(
    ([, experts = 1, size, unit]) =>
      Number(experts) * Number(size) * (unit?.toLowerCase() === "b" ? 1e9 : 1e6),
  );
  return Math.max(0, ...sizes);
}

async function filesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}
