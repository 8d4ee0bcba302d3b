import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GGUFValueType } from "@huggingface/gguf";
import { ggufBytes, type Metadata, type Tensor } from "./gguf-writer.js";

export const checkpointFiles = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "model.safetensors",
];

// The checkpoint is pinned to a commit, so its files are known to have these shapes.
interface Config {
  hidden_size: number;
  intermediate_size: number;
  max_position_embeddings: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  rms_norm_eps: number;
  rope_theta: number;
  bos_token_id: number;
  eos_token_id: number;
}
interface Tokenizer {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: string[] };
}
type SafetensorsHeader = Record<string, { shape: number[]; data_offsets: [number, number] }>;

const ggufNames: Record<string, string> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

/** Converts the folder of a SmolLM2 checkpoint, in bfloat16 safetensors, to the bytes of a GGUF file. */
export async function* smolLmToGguf(folder: string): AsyncGenerator<Uint8Array> {
  const readJson = async <T>(file: string): Promise<T> =>
    JSON.parse(await readFile(join(folder, file), "utf8"));
  const config = await readJson<Config>("config.json");
  const { chat_template } = await readJson<{ chat_template: string }>("tokenizer_config.json");
  const metadata = metadataOf(config, await readJson<Tokenizer>("tokenizer.json"), chat_template);
  yield* ggufBytes(metadata, tensorsOf(await readFile(join(folder, "model.safetensors")), config));
}

function metadataOf(config: Config, tokenizer: Tokenizer, chatTemplate: string): Metadata {
  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = token;
  const special = new Set(tokenizer.added_tokens.map(({ id }) => id));
  const [normal, control] = [1, 3];
  const tokenTypes = tokens.map((_, id) => (special.has(id) ? control : normal));
  return {
    "general.architecture": { type: STRING, value: "llama" },
    "llama.block_count": { type: UINT32, value: config.num_hidden_layers },
    "llama.context_length": { type: UINT32, value: config.max_position_embeddings },
    "llama.embedding_length": { type: UINT32, value: config.hidden_size },
    "llama.feed_forward_length": { type: UINT32, value: config.intermediate_size },
    "llama.attention.head_count": { type: UINT32, value: config.num_attention_heads },
    "llama.attention.head_count_kv": { type: UINT32, value: config.num_key_value_heads },
    "llama.attention.layer_norm_rms_epsilon": { type: FLOAT32, value: config.rms_norm_eps },
    "llama.rope.freq_base": { type: FLOAT32, value: config.rope_theta },
    "tokenizer.ggml.model": { type: STRING, value: "gpt2" },
    "tokenizer.ggml.pre": { type: STRING, value: "smollm" },
    "tokenizer.ggml.tokens": { type: ARRAY, subType: STRING, value: tokens },
    "tokenizer.ggml.token_type": { type: ARRAY, subType: INT32, value: tokenTypes },
    "tokenizer.ggml.merges": { type: ARRAY, subType: STRING, value: tokenizer.model.merges },
    "tokenizer.ggml.bos_token_id": { type: UINT32, value: config.bos_token_id },
    "tokenizer.ggml.eos_token_id": { type: UINT32, value: config.eos_token_id },
    "tokenizer.ggml.add_bos_token": { type: BOOL, value: false },
    "tokenizer.chat_template": { type: STRING, value: chatTemplate },
  };
}

function tensorsOf(file: Buffer, config: Config): Tensor[] {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const { __metadata__, ...header }: SafetensorsHeader = JSON.parse(file.toString("utf8", 8, dataStart));
  const headSize = config.hidden_size / config.num_attention_heads;
  return Object.entries(header).map(([name, { shape, data_offsets }]) => {
    const part = name.split(".").at(-2) ?? "";
    const layer = /\.layers\.(\d+)\./.exec(name)?.[1];
    return {
      name: `${layer ? `blk.${layer}.` : ""}${ggufNames[part]}.weight`,
      shape,
      values() {
        const values = fromBfloat16(file.subarray(dataStart + data_offsets[0], dataStart + data_offsets[1]));
        const rotated = part === "q_proj" || part === "k_proj";
        return rotated ? interleaveHalves(values, config.hidden_size, headSize) : values;
      },
    };
  });
}

function fromBfloat16(bytes: Buffer): Float32Array {
  const halves = new Uint16Array(new Uint8Array(bytes).buffer);
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < bits.length; i++) bits[i] = (halves[i] ?? 0) << 16;
  return new Float32Array(bits.buffer);
}

/** Rotary embeddings pair row i of a head with row i + half in transformers, and with its neighbour in llama.cpp. */
function interleaveHalves(values: Float32Array, rowLength: number, headSize: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let row = 0; row < values.length / rowLength; row++) {
    const inHead = row % headSize;
    const source = row - inHead + (inHead >> 1) + ((inHead & 1) * headSize) / 2;
    result.set(values.subarray(source * rowLength, (source + 1) * rowLength), row * rowLength);
  }
  return result;
}
