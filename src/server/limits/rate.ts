import { LRUCache } from "lru-cache";
import { LimitError } from "../../core/limits.js";

const MINUTE_MS = 60_000;
const MOST_CALLERS = 10_000;

/** A token bucket for each caller, which holds a minute's requests. */
export class RateLimit {
  readonly #perMinute: number;
  readonly #buckets = new LRUCache<string, { tokens: number; at: number }>({ max: MOST_CALLERS });

  /** 0 is no limit. */
  constructor(perMinute: number) {
    this.#perMinute = perMinute;
  }

  take(caller: string, now = performance.now()): void {
    if (this.#perMinute === 0) return;
    const [full, perMs] = [Math.max(1, this.#perMinute), this.#perMinute / MINUTE_MS];
    const last = this.#buckets.get(caller) ?? { tokens: full, at: now };
    const tokens = Math.min(full, last.tokens + (now - last.at) * perMs);
    if (tokens < 1) {
      const retryAfter = Math.ceil((1 - tokens) / perMs / 1000);
      const message = `You are past the limit of ${this.#perMinute} requests a minute. Try again in ${retryAfter} s.`;
      throw new LimitError("rate", message, { retryAfter });
    }
    this.#buckets.set(caller, { tokens: tokens - 1, at: now });
  }
}
