import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.js";
import type { Limit } from "../../core/turns.js";
import type { Endpoint } from "./endpoint.js";
import { isTooLong, retryDelayMs, statusOf } from "./failures.js";
import type { ChatRequest, RequestWriter } from "./requests.js";

export interface Server {
  readonly endpoint: Endpoint;
  readonly requests: RequestWriter;
  readonly limit: Limit;
  readonly retries: number;
}

/** What to do about each failed call for one reply. */
export class Recovery {
  /** Whether the next call is to carry a token limit. */
  sendsLimit = true;
  readonly #server: Server;
  readonly #signal: AbortSignal;
  #retries = 0;

  constructor(server: Server, signal: AbortSignal) {
    this.#server = server;
    this.#signal = signal;
  }

  /** Returns once another call is worth making. */
  async from(error: unknown, request: ChatRequest): Promise<void> {
    if (isTooLong(error)) {
      // The limit may be all that does not fit. With none, a server uses the room that it has.
      this.sendsLimit = false;
      return;
    }
    const refused = [400, 422, 500].includes(statusOf(error) ?? 0);
    if (refused && this.#server.requests.learnFromRefusal(request, messageOf(error))) return;
    const delay = this.#retries < this.#server.retries ? retryDelayMs(error, this.#retries++) : undefined;
    if (delay === undefined) throw this.#server.endpoint.unavailable(error);
    await sleep(delay, undefined, { signal: this.#signal }).catch(() => this.#signal.throwIfAborted());
  }
}
