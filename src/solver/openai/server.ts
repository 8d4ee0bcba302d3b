import type { LRUCache } from "lru-cache";
import { messageOf } from "../../core/errors.js";
import type { Limit } from "../../core/turns.js";
import { inTurn } from "../waiting.js";
import type { Endpoint } from "./endpoint.js";
import { isTooLong, statusOf } from "./failures.js";
import type { ChatRequest, RequestWriter } from "./requests.js";
import { withRetries } from "./retry.js";

export interface Server {
  readonly endpoint: Endpoint;
  readonly requests: RequestWriter;
  readonly limit: Limit;
  readonly retries: number;
  /** The models that gave a sample only once no log probabilities were asked for. */
  readonly withoutLogprobs: LRUCache<string, true>;
}

/**
 * Gets one reply, over as many calls as it takes. A request that is refused for something that it can do without is
 * written again, which counts as no retry. Rejects with the last failure.
 */
export function askServer<T>(
  { requests, limit, retries }: Server,
  write: (withTokenLimit: boolean) => ChatRequest,
  call: (request: ChatRequest) => Promise<T>,
  signal: AbortSignal,
  hurry?: AbortSignal,
): Promise<T> {
  let withTokenLimit = true;
  async function attempt(): Promise<T> {
    const request = write(withTokenLimit);
    try {
      return await inTurn(limit, signal, () => call(request));
    } catch (error) {
      if (isTooLong(error) && (request.body.max_tokens ?? request.body.max_completion_tokens)) {
        // The limit may be all that does not fit. With none, a server uses the room that it has.
        withTokenLimit = false;
        return attempt();
      }
      const isRefused = [400, 403, 422, 500].includes(statusOf(error) ?? 0) && !isTooLong(error);
      if (isRefused && requests.learnFromRefusal(request, messageOf(error))) return attempt();
      throw error;
    }
  }
  return withRetries(attempt, retries, signal, hurry);
}
