import { LRUCache } from "lru-cache";

/** What the graph gives for one piece. */
export interface Computed {
  /** Keys and values, as [layers, 2, kv_heads, tokens, dim]. */
  readonly state: Float32Array;
  /** Read at the piece's last token. */
  readonly logit: number;
}

/** About 15 MB. */
const LOGITS_KEPT = 100_000;

/** Results by piece key. A logit is tiny beside its state, so it is kept long after the state has gone. */
export class PrefixCache {
  readonly #computed: LRUCache<string, Computed>;
  readonly #logits = new LRUCache<string, number>({ max: LOGITS_KEPT });

  constructor(bytes: number) {
    this.#computed = new LRUCache({
      maxSize: Math.max(1, bytes),
      sizeCalculation: ({ state }) => state.byteLength,
    });
  }

  get(key: string): Computed | undefined {
    return this.#computed.get(key);
  }

  logit(key: string): number | undefined {
    return this.#logits.get(key);
  }

  set(key: string, computed: Computed): void {
    this.#computed.set(key, computed);
    this.#logits.set(key, computed.logit);
  }
}
