import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { StepwiseError } from "../../../core/errors.js";
import type { PrmUsage } from "../../../core/verify-schema.js";
import { abortable } from "../../../solver/waiting.js";

const MAX_WAITING = 8192;
/** The server may be given other weights under the same name, and would not tell us. */
const KEPT_MS = 3_600_000;
const KEPT_CHARACTERS = 2 ** 24;

interface Costly {
  readonly tokens: number;
}

interface Call<T> {
  readonly result: Promise<T>;
  readonly cancel: AbortController;
  callers: number;
  charged: boolean;
}

/** Asks each question once. A call goes on for as long as anyone waits for it, and a failure is not remembered. */
export class Once<T extends Costly> {
  readonly #running = new Map<string, Call<T>>();
  readonly #done = new LRUCache<string, T>({
    maxSize: KEPT_CHARACTERS,
    sizeCalculation: (value, key) => key.length + JSON.stringify(value).length,
    ttl: KEPT_MS,
  });

  /** One caller is charged the tokens. For the others they count as cached. */
  async get(
    question: unknown,
    ask: (signal: AbortSignal) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T & { usage: PrmUsage }> {
    signal.throwIfAborted();
    const key = createHash("sha256").update(JSON.stringify(question)).digest("base64");
    const known = this.#done.get(key);
    if (known) return withUsage(known, false);

    const call = this.#running.get(key) ?? this.#start(key, ask);
    call.callers++;
    try {
      const value = await abortable(call.result, AbortSignal.any([signal]));
      this.#done.set(key, value);
      const pays = !call.charged;
      call.charged = true;
      return withUsage(value, pays);
    } finally {
      if (--call.callers === 0) {
        this.#running.delete(key);
        call.cancel.abort();
      }
    }
  }

  #start(key: string, ask: (signal: AbortSignal) => Promise<T>): Call<T> {
    if (this.#running.size >= MAX_WAITING)
      throw new StepwiseError("overloaded", "Too many texts are waiting for the PRM. Try again shortly.");
    const cancel = new AbortController();
    const call = { result: ask(cancel.signal), cancel, callers: 0, charged: false };
    this.#running.set(key, call);
    return call;
  }
}

function withUsage<T extends Costly>(value: T, pays: boolean): T & { usage: PrmUsage } {
  return { ...value, usage: { prm_tokens: pays ? value.tokens : 0, cached_tokens: pays ? 0 : value.tokens } };
}
