import { execFile } from "node:child_process";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../src/core/package-path.js";
import { BUNDLED_PRM, readManifest, writeManifest } from "../../src/prm/manifest.js";

const qwen = (
  layers: number,
  width: number,
  inner: number,
  heads: number,
  keyHeads: number,
  vocab: number,
) => ({
  num_hidden_layers: layers,
  hidden_size: width,
  intermediate_size: inner,
  num_attention_heads: heads,
  num_key_value_heads: keyHeads,
  vocab_size: vocab,
});

/** Those of Qwen2.5. `tiny` is for trying the benchmark itself. */
export const SHAPES = {
  tiny: qwen(2, 32, 64, 2, 1, 49_152),
  "1.5B": qwen(28, 1536, 8960, 12, 2, 151_936),
  "7B": qwen(28, 3584, 18_944, 28, 4, 152_064),
};

/** A model folder with random weights, and the bundled PRM's tokenizer and template. */
export async function writeRandomPrm(
  python: string,
  name: keyof typeof SHAPES,
  dtype: string,
  folder: string,
): Promise<void> {
  const shape = SHAPES[name];
  const args = ["-B", packagePath("bench/gpu/random_prm.py"), JSON.stringify(shape), dtype, folder];
  await promisify(execFile)(python, args, { env: { ...process.env, PYTHONPATH: packagePath("trainer") } });
  await copyFile(join(BUNDLED_PRM, "tokenizer.json"), join(folder, "tokenizer.json"));
  const { evidence, training, ...manifest } = await readManifest(BUNDLED_PRM);
  const architecture = {
    layers: shape.num_hidden_layers,
    kv_heads: shape.num_key_value_heads,
    head_dim: shape.hidden_size / shape.num_attention_heads,
  };
  await writeManifest(folder, { ...manifest, name, version: dtype, architecture });
}
