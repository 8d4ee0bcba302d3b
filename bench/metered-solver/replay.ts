import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Pool } from "../../src/eval/data/pools.js";
import { encode } from "../../src/prm/encoder.js";
import { BUNDLED_PRM, readModelJson } from "../../src/prm/manifest.js";
import { promptFor } from "../../src/solver/prompt.js";
import type { Model } from "./model.js";

/**
 * Continues a prefix as the pool's solutions that start with it do, each in its turn, and any other with nothing.
 * A pool does not record its tokens, so they are those of the bundled PRM's tokenizer.
 */
export async function replayOf(pools: readonly Pool[]): Promise<Model> {
  const tokenizer = new Tokenizer((await readModelJson(join(BUNDLED_PRM, "tokenizer.json"))) as object, {});
  const recorded = new Map(pools.map(({ problem, candidates }) => [promptFor(problem), candidates]));
  const known = new Map<string, string[]>();

  const split = (text: string): string[] => {
    const ids = encode(tokenizer, text);
    const options = { clean_up_tokenization_spaces: false };
    const tokens = ids.map((id) => tokenizer.decode([id], options));
    // A token may hold part of a character. Such a text is cut into as many even shares.
    if (tokens.join("") === text) return tokens;
    const characters = [...text];
    const edge = (at: number): number => Math.round((at * characters.length) / ids.length);
    return ids.map((_, at) => characters.slice(edge(at), edge(at + 1)).join(""));
  };
  // Paragraph by paragraph, so that the server's own work stays small beside what it measures.
  const tokensOf = (text: string): string[] =>
    text.split(/(\n\n)/).flatMap((part) => {
      const tokens = known.get(part) ?? split(part);
      known.set(part, tokens);
      return tokens;
    });

  return {
    promptTokens: ({ prompt, prefill }) => [...tokensOf(prompt), ...tokensOf(prefill)],
    write({ prompt, prefill }, visit) {
      const fitting = (recorded.get(prompt) ?? []).filter(({ text }) => text.startsWith(prefill));
      const chosen = fitting[visit(prefill) % fitting.length];
      return chosen ? [...tokensOf(chosen.text.slice(prefill.length)), ""] : [];
    },
  };
}
