import { randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import { StepwiseError } from "../../../core/errors.js";
import type { ResponseRequest } from "../../../core/openai-schema.js";
import { excerpt } from "../../../core/validate.js";

export type Item = Record<string, unknown>;

const OURS = /^[a-z]+_stepwise/;

/** Clients refer to earlier output by its id, the Vercel AI SDK by default, and no server knows the ids that we made. */
const stored = new LRUCache<string, Item[]>({
  maxSize: 32 * 2 ** 20,
  sizeCalculation: (items) => JSON.stringify(items).length,
  ttl: 24 * 3_600_000,
});

export function newId(kind: "resp" | "msg" | "fc" | "call"): string {
  return `${kind}_stepwise${randomBytes(12).toString("hex")}`;
}

export function remember(id: string, items: Item[]): void {
  stored.set(id, items);
}

export function itemsOf({ input = [] }: ResponseRequest): Item[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : input;
}

/** The request with what our ids stand for in their place. Other ids are left for the server that made them. */
export function recall(request: ResponseRequest): ResponseRequest {
  const { previous_response_id: previous, ...rest } = request;
  const refers = (item: Item) =>
    (item.type ?? item.role ?? "item_reference") === "item_reference" && isOurs(item.id);
  if (!isOurs(previous) && !itemsOf(request).some(refers)) return request;
  const input = itemsOf(request).flatMap((item) => (refers(item) ? find(String(item.id), "input") : [item]));
  if (!isOurs(previous)) return { ...request, input };
  return { ...rest, input: [...find(previous, "previous_response_id"), ...input] };
}

function isOurs(id: unknown): id is string {
  return typeof id === "string" && OURS.test(id);
}

function find(id: string, param: string): Item[] {
  const items = stored.get(id);
  if (items) return items;
  const message = `This server no longer holds \`${excerpt(id)}\`. Send the whole conversation in \`input\`, with \`store: false\`.`;
  throw new StepwiseError("not_found", message, { param });
}
