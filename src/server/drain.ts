import { once } from "node:events";
import type { Server, ServerResponse } from "node:http";
import { StepwiseError } from "../core/errors.js";

/** For the requests that are cut short to tell their clients so. */
const FAREWELL_MS = 500;

/** The requests in hand, which a server that is told to stop sees to their end. */
export class Drain {
  readonly #inHand = new Map<ServerResponse, AbortController>();
  #begun = false;
  #onEmpty = (): void => {};

  requireOpen(): void {
    if (this.#begun)
      throw new StepwiseError("shutting_down", "The server is shutting down. Send the request to another.");
  }

  /** `work` is aborted if its reply is not complete by the deadline. */
  hold(response: ServerResponse, work: AbortController): void {
    this.#inHand.set(response, work);
    response.once("close", () => {
      this.#inHand.delete(response);
      if (this.#inHand.size === 0) this.#onEmpty();
    });
  }

  /**
   * Resolves, once the server has closed, with the number of requests that were cut short. It listens to the end, so
   * that a load balancer gets a 503 and no refused connection.
   */
  async stop(server: Server, seconds: number): Promise<number> {
    this.#begun = true;
    for (const response of this.#inHand.keys()) response.shouldKeepAlive = false;
    await this.#emptied(seconds * 1000);

    const cut = this.#inHand.size;
    const message = "The server shut down before this request was done. Send it again.";
    for (const work of this.#inHand.values()) work.abort(new StepwiseError("shutting_down", message));
    await this.#emptied(FAREWELL_MS);
    server.close().closeAllConnections();
    await once(server, "close");
    return cut;
  }

  async #emptied(withinMs: number): Promise<void> {
    if (this.#inHand.size === 0) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#onEmpty = resolve;
      timer = setTimeout(resolve, withinMs);
    });
    clearTimeout(timer);
  }
}
