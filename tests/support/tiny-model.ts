import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./prm.js";

const WIDTH = 32;

/** A language model that writes a few characters at random. The weights that its file lacks are drawn on loading. */
export function tinyModel() {
  const folder = scratchFolder();
  const write = (name, content) => writeFileSync(join(folder, name), JSON.stringify(content));
  const tokens = ["</s>", ..."abcdef7Ġ"];
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true };
  write("tokenizer.json", {
    version: "1.0",
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor: null,
    decoder: byteLevel,
    model: { type: "BPE", vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: [] },
  });
  write("tokenizer_config.json", { tokenizer_class: "PreTrainedTokenizerFast", eos_token: "</s>" });
  write("config.json", {
    model_type: "llama",
    vocab_size: tokens.length,
    hidden_size: WIDTH,
    intermediate_size: WIDTH,
    num_hidden_layers: 1,
    num_attention_heads: 2,
    initializer_range: 0.2,
    bos_token_id: 0,
    eos_token_id: 0,
  });

  const norm = { dtype: "F32", shape: [WIDTH], data_offsets: [0, 4 * WIDTH] };
  const header = Buffer.from(JSON.stringify({ "model.norm.weight": norm }).padEnd(128));
  const parts = [BigUint64Array.of(BigInt(header.length)), header, new Float32Array(WIDTH).fill(1)];
  const bytes = parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  writeFileSync(join(folder, "model.safetensors"), Buffer.concat(bytes));
  return folder;
}
