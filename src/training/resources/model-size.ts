import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { sum } from "../../core/numbers.js";
import { validate } from "../../core/validate.js";
import { readModelJson } from "../../prm/manifest.js";

const Size = z.int().positive();
const Config = z.object({
  hidden_size: Size,
  intermediate_size: Size,
  num_hidden_layers: Size,
  vocab_size: Size,
});

/** An upper bound on its parameters, as attention heads may share their keys and values. */
export async function networkSize(folder: string): Promise<{ perLayer: number; whole: number }> {
  const file = join(folder, "config.json");
  const config = validate(Config, await readModelJson(file), { code: "invalid_model", subject: file });
  const width = config.hidden_size;
  const perLayer = 4 * width ** 2 + 3 * width * config.intermediate_size;
  return { perLayer, whole: config.num_hidden_layers * perLayer + config.vocab_size * width };
}

/** From a folder's weights, at two bytes each, or else from a name such as `Qwen2.5-1.5B`. Otherwise 0. */
export async function languageModelParameters(model: string): Promise<number> {
  const weights = (await readdir(model).catch(() => [])).filter((name) => /\.(safetensors|bin)$/.test(name));
  if (weights.length > 0) return (await bytesOf(weights.map((name) => join(model, name)))) / 2;
  const sizes = [...model.matchAll(/(?:(\d+)x)?(\d+(?:\.\d+)?)([mb])(?![a-z\d])/gi)].map(
    ([, experts = 1, size, unit]) =>
      Number(experts) * Number(size) * (unit?.toLowerCase() === "b" ? 1e9 : 1e6),
  );
  return Math.max(0, ...sizes);
}

/** Nothing for a file that is missing: whoever reads it will say so. */
export async function bytesOf(files: readonly string[]): Promise<number> {
  const found = await Promise.all(files.map((file) => stat(file).catch(() => undefined)));
  return sum(found.map((file) => file?.size ?? 0));
}
