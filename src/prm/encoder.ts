import { Tokenizer } from "@huggingface/tokenizers";
import { LRUCache } from "lru-cache";
import { type Manifest, readModelJson } from "./manifest.js";

const REMEMBERED_CHARACTERS = 4_000_000;

interface Frame {
  readonly before: readonly number[];
  readonly after: readonly number[];
}

/**
 * Turns a problem and its steps into token ids, for training and serving alike. Each step is encoded apart
 * from its neighbours and its marker, so that its ids never depend on them.
 */
export class Encoder {
  readonly #plain: Tokenizer;
  readonly #problem: Frame;
  readonly #step: Frame;
  // A search sends the same steps again and again.
  readonly #remembered = new LRUCache<string, number[]>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: (_ids, text) => text.length + 1,
  });

  static async load(tokenizerFile: string, template: Manifest["template"]): Promise<Encoder> {
    return new Encoder((await readModelJson(tokenizerFile)) as object, template);
  }

  private constructor(definition: object, template: Manifest["template"]) {
    // Only the template may hold special tokens. In a user's text they are spelt out like any other word.
    const special = new Tokenizer(definition, {});
    this.#plain = new Tokenizer({ ...definition, added_tokens: [] }, {});
    const frame = (pattern: string, slot: string): Frame => {
      const [before = [], after = []] = pattern.split(slot).map((literal) => encode(special, literal));
      return { before, after };
    };
    this.#problem = frame(template.problem, "{problem}");
    this.#step = frame(template.step, "{step}");
  }

  problem(text: string): number[] {
    return this.#framed(this.#problem, text);
  }

  step(text: string): number[] {
    return this.#framed(this.#step, text);
  }

  #framed({ before, after }: Frame, text: string): number[] {
    const ids = this.#remembered.get(text) ?? encode(this.#plain, text);
    this.#remembered.set(text, ids);
    return before.concat(ids, after);
  }
}

export function encode(tokenizer: Tokenizer, text: string): number[] {
  // Some vocabularies lack a few control bytes, which then have no id.
  return tokenizer.encode(text, { add_special_tokens: false }).ids.filter(Number.isInteger);
}
