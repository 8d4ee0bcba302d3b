import { LRUCache } from "lru-cache";
import type { Tensor } from "onnxruntime-node";

/** What the graph gives for one piece. */
export interface Computed {
  /** Keys and values, as [layers, 2, kv_heads, tokens, dim]. */
  readonly state: Tensor;
  /** Read at the piece's last token. */
  readonly logit: number;
}

/** About 15 MB. */
const LOGITS_KEPT = 100_000;

/** Results by piece key. A logit is tiny beside its state, so it is kept long after the state has gone. */
export class PrefixCache {
  readonly #computed: LRUCache<string, Computed>;
  readonly #logits = new LRUCache<string, number>({ max: LOGITS_KEPT });
  readonly #dropped = new Set<Computed>();

  constructor(bytes: number) {
    this.#computed = new LRUCache({
      maxSize: Math.max(1, bytes),
      sizeCalculation: ({ state }) => state.size * Float32Array.BYTES_PER_ELEMENT,
      dispose: (computed) => this.#dropped.add(computed),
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
    if (!this.#computed.has(key)) this.#dropped.add(computed);
    this.#logits.set(key, computed.logit);
  }

  /** Frees the states that it has dropped, but for those `held`. The garbage collector knows nothing of a GPU's memory. */
  sweep(held: () => readonly Computed[]): void {
    if (this.#dropped.size === 0) return;
    const kept = new Set(held());
    for (const computed of this.#dropped) {
      if (kept.has(computed)) continue;
      computed.state.dispose();
      this.#dropped.delete(computed);
    }
  }
}
