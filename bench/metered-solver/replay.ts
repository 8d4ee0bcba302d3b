import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Pool } from "../../src/data/pools.js";
import { encode } from "../../src/prm/encoder.js";
import { BUNDLED_PRM, readModelJson } from "../../src/prm/manifest.js";
import { promptFor } from "../../src/solver/prompt.js";
import type { Model, Visit } from "./model.js";

/** The rest of a solution that starts with `prefill`, from a problem's recorded ones. */
type Choose = (solutions: Pool["candidates"], prefill: string, visit: Visit) => string | undefined;

/** Continues a prefix as the solutions that start with it do, each in its turn, and any other with nothing. */
const asRecorded: Choose = (solutions, prefill, visit) => {
  const fitting = solutions.filter(({ text }) => text.startsWith(prefill));
  return fitting[visit(prefill) % fitting.length]?.text.slice(prefill.length);
};

/**
 * Goes on from the same depth of any solution. Few recorded prefixes branch, so `asRecorded` gives siblings the same
 * step, and a PRM little to do. Here they differ, as a real solver's do, but the solutions make no sense.
 */
export const spliced: Choose = (solutions, prefill, visit) => {
  const depth = prefill.split("\n\n").length - 1;
  const rests = solutions.map(({ text }) => text.split("\n\n").slice(depth).join("\n\n")).filter(Boolean);
  return rests[visit(String(depth)) % rests.length];
};

/** A pool does not record its tokens, so they are those of the bundled PRM's tokenizer. */
export async function replayOf(pools: readonly Pool[], choose = asRecorded): Promise<Model> {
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
      const rest = choose(recorded.get(prompt) ?? [], prefill, visit);
      return rest === undefined ? [] : [...tokensOf(rest), ""];
    },
  };
}
