import { Tokenizer } from "@huggingface/tokenizers";
import { encode } from "../../prm/encoder.js";
import { readModelJson } from "../../prm/manifest.js";
import { normalise } from "../../prm/normalise.js";

export interface Word {
  readonly id: number;
  readonly text: string;
}

/**
 * The tokens that the network reads as they were learned, once they are written with spaces between them,
 * normalised and encoded again. Any other would merge with its neighbours or be respelt.
 */
export async function survivingWords(tokenizerFile: string): Promise<Word[]> {
  const definition = (await readModelJson(tokenizerFile)) as { model: { vocab: object } };
  const tokenizer = new Tokenizer({ ...definition, added_tokens: [] }, {});
  const lead = encode(tokenizer, "a");
  return Object.keys(definition.model.vocab).flatMap((_, id) => {
    if (tokenizer.id_to_token(id) === undefined) return [];
    const spelt = tokenizer.decode([...lead, id], { clean_up_tokenization_spaces: false });
    const text = /^a ([^\s\p{C}\uFFFD]+)$/u.exec(spelt)?.[1];
    const survives =
      text && encode(tokenizer, normalise(`${spelt} ${text}`)).join() === [...lead, id, id].join();
    return survives ? [{ id, text }] : [];
  });
}

export function spell(words: readonly Word[]): string {
  return words.map(({ text }) => text).join(" ");
}
