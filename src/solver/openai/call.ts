import { APIConnectionTimeoutError } from "openai";

/** A server often ends its response just after the last chunk, and then the connection can serve the next call. */
const LINGER_MS = 250;

/** One HTTP call, which lasts until its caller aborts, the server stays silent for too long, or it is closed. */
export class Call {
  /** Whether the reply has been read to its end. */
  complete = false;
  /** While our own reader is busy, silence is not the server's fault. */
  paused = false;
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #caller: AbortSignal;
  readonly #silence: NodeJS.Timeout;
  readonly #hangUp = (): void => this.#controller.abort(this.#caller.reason);

  constructor(caller: AbortSignal, timeoutMs: number) {
    caller.throwIfAborted();
    caller.addEventListener("abort", this.#hangUp);
    this.#caller = caller;
    this.#silence = setTimeout(() => {
      if (!this.paused) this.#controller.abort(new APIConnectionTimeoutError());
    }, timeoutMs);
  }

  /** Starts the timeout again. */
  readonly heard = (): void => {
    this.paused = false;
    this.#silence.refresh();
  };

  close(): void {
    clearTimeout(this.#silence);
    this.#caller.removeEventListener("abort", this.#hangUp);
    if (this.complete) setTimeout(this.#hangUp, LINGER_MS).unref();
    else this.#hangUp();
  }
}
