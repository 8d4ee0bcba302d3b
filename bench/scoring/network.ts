import { join } from "node:path";
import { z } from "zod";
import { Encoder } from "../../src/prm/encoder.js";
import { readManifest, readModelJson } from "../../src/prm/manifest.js";
import type { ScoreRequest } from "../../src/prm/scorer.js";
import { OnnxScorer } from "../../src/prm/scorers/local/onnx-scorer.js";
import { type Prefix, prefixOf } from "../peers/transformers-scorer.js";

/** A server's default. */
const CACHE_BYTES = 2 ** 30;

const Config = z.object({
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_attention_heads: z.int(),
});

/** The model folder that is measured. */
export interface Network {
  /** A runtime whose caches are empty. */
  start(device?: string): Promise<OnnxScorer>;
  encode(request: ScoreRequest): Prefix;
  /** Multiply-adds for one text: each token against the weights, and against each token up to itself. */
  work(tokens: number): number;
}

export async function openNetwork(folder: string, threads: number): Promise<Network> {
  const { template, architecture } = await readManifest(folder);
  const encoder = await Encoder.load(join(folder, "tokenizer.json"), template);
  const config = Config.parse(await readModelJson(join(folder, "config.json")));
  const { layers, kv_heads, head_dim } = architecture;
  const [queries, keys] = [config.num_attention_heads * head_dim, kv_heads * head_dim];
  const weights = config.hidden_size * (2 * queries + 2 * keys + 3 * config.intermediate_size);
  return {
    start: (device = "cpu") => OnnxScorer.start({ folder, device, threads, cacheBytes: CACHE_BYTES }),
    encode: (request) => prefixOf(encoder, request),
    work: (tokens) => layers * tokens * (weights + queries * (tokens + 1)),
  };
}
