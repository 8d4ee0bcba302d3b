import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { StepwiseError } from "../../../core/errors.js";
import { LimitError, type Limits } from "../../../core/limits.js";
import type { ResponseRequest } from "../../../core/openai-schema.js";
import { excerpt } from "../../../core/validate.js";
import { type Item, isOurs, itemsOf, refers } from "./items.js";

export const RESPONSE_CACHE_MB = 64;
/** An entry's key, timer and place in the cache. */
const ENTRY_BYTES = 512;
const SEND_ALL = "Send the whole conversation in `input`, with `store: false`";

/** What one caller can refer to by id. */
export interface Memory {
  /** The request with what our ids stand for in their place. Other ids are left for the server that made them. */
  recall(request: ResponseRequest): ResponseRequest;
  /** `output` has each item's id, and the item as a later request would send it. */
  remember(request: ResponseRequest, id: string, output: readonly [string, Item][]): void;
}

/**
 * Clients refer to earlier output by its id, the Vercel AI SDK by default, and no server knows the ids that we made.
 * So a model's output is held. What a client sent is held only if the operator opts in.
 */
export class ResponseStore {
  readonly #conversations: boolean;
  /** Lists of items, as JSON. */
  readonly #held: LRUCache<string, string>;

  constructor({ conversations = false, bytes = RESPONSE_CACHE_MB * 2 ** 20 } = {}) {
    this.#conversations = conversations;
    this.#held = new LRUCache({
      maxSize: bytes,
      // A character may take two bytes.
      sizeCalculation: (json) => 2 * json.length + ENTRY_BYTES,
      ttl: 24 * 3_600_000,
      ttlAutopurge: true,
    });
  }

  /** Where no API key is set, apps still send keys of their own, and that keeps them apart. */
  memoryOf(authorization: string | undefined, limits: Limits): Memory {
    const caller = createHash("sha256")
      .update(authorization ?? "")
      .digest("base64");
    return {
      recall: (request) => this.#recall(caller, request, limits),
      remember: (request, id, output) => {
        if (request.store === false) return;
        for (const [itemId, item] of output) this.#held.set(caller + itemId, JSON.stringify([item]));
        if (!this.#conversations) return;
        this.#held.set(caller + id, JSON.stringify([...itemsOf(request), ...output.map(([, item]) => item)]));
      },
    };
  }

  #recall(caller: string, request: ResponseRequest, limits: Limits): ResponseRequest {
    const { previous_response_id: previous, ...rest } = request;
    if (!isOurs(previous) && !itemsOf(request).some(refersToOurs)) return request;
    if (isOurs(previous) && !this.#conversations) {
      const message = `This server keeps no conversations. ${SEND_ALL}, or start it with --store-responses.`;
      throw new StepwiseError("not_found", message, { param: "previous_response_id" });
    }

    // A short request could otherwise name one long item until memory ran out.
    let room = limits.bodyBytes;
    const find = (id: string, param: string): Item[] => {
      const json = this.#held.get(caller + id);
      if (json === undefined) {
        const message = `This server does not hold \`${excerpt(id)}\` for your key. ${SEND_ALL}.`;
        throw new StepwiseError("not_found", message, { param });
      }
      room -= json.length;
      if (room >= 0) return JSON.parse(json);
      const message = `What the request refers to is over the limit of ${limits.bodyBytes} characters. Refer to less.`;
      throw new LimitError("bodyBytes", message, { param });
    };
    const input = itemsOf(request).flatMap((item) =>
      refersToOurs(item) ? find(String(item.id), "input") : [item],
    );
    if (!isOurs(previous)) return { ...request, input };
    return { ...rest, input: [...find(previous, "previous_response_id"), ...input] };
  }
}

function refersToOurs(item: Item): boolean {
  return refers(item) && isOurs(item.id);
}
