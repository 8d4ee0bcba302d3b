import type { Request, Response } from "express";
import type { z } from "zod";
import type { ErrorCode } from "../core/errors.js";
import type { Limits } from "../core/limits.js";
import type { VerifierFor } from "../prm/registry.js";
import type { Access } from "./access.js";
import type { Drain } from "./drain.js";
import type { QueueName } from "./limits/queue.js";
import type { Metrics } from "./metrics/metrics.js";
import type { Services } from "./services.js";

export interface Exchange extends Services {
  readonly request: Request;
  readonly response: Response;
  /** The values of the path's `{parameters}`. */
  readonly params: Readonly<Record<string, string>>;
  /** What it gives stays the same, and stays loaded, until the handler returns. */
  readonly verifierFor: VerifierFor;
  /** Aborts when the client leaves, the time limit passes, or a server that is stopping can wait no longer. */
  readonly signal: AbortSignal;
  readonly limits: Limits;
  readonly metrics: Metrics;
  readonly drain: Drain;
  /** How long a search that starts now may run, and still give its result within the time limit. */
  searchSeconds(): number;
  /** For a route with `upload`: the body, within the limits. */
  readBytes(): Promise<Buffer>;
  /** For a route whose body tells which queue its work belongs in. */
  inQueue<T>(queue: QueueName, work: () => Promise<T>): Promise<T>;
}

/** One description both serves a route and documents it, so the two cannot drift apart. */
export interface Route<Body extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  readonly method: "get" | "post" | "patch" | "delete";
  /** As OpenAPI writes it: `/training/runs/{id}`. */
  readonly path: string;
  /** The last parameter may hold slashes. */
  readonly deep?: true;
  readonly operationId: string;
  readonly summary: string;
  /** In Markdown: what the summary and the schemas leave unsaid. */
  readonly description?: string;
  readonly access: Access;
  /** Where it waits its turn, if its work is costly. */
  readonly queue?: QueueName;
  /** It only tells of the server, so no limit and no shutdown turns it away. */
  readonly probe?: true;
  /** Optional ones, which the handler reads. */
  readonly headers?: Readonly<Record<string, z.ZodType>>;
  readonly body?: Body;
  /** Puts the operator's defaults into a body, before its schema puts in its own. */
  complete?(sent: unknown, services: Services): unknown;
  /** A request with no body is taken to send `{}`. */
  readonly bodyOptional?: true;
  /** It takes a form or any other body, and reads it with `readBytes`. */
  readonly upload?: true;
  /** Of a success, where that is not 200. */
  readonly status?: 201 | 202;
  readonly reply: Reply;
  /** What the reply is served as, where that is not JSON. */
  readonly mediaType?: string;
  /** The data of each server-sent event, where the route can stream. */
  readonly events?: Readonly<Record<string, z.ZodType>>;
  /** It can pass on a solver's reply, whatever its status and shape. */
  readonly relays?: true;
  /** Besides those of a bad body, a key or a limit. */
  readonly errors: readonly ErrorCode[];
  /** Returns the reply, or nothing if it has streamed one. */
  handle(body: z.output<Body>, exchange: Exchange): Promise<z.input<Reply> | undefined>;
}

export function route<Body extends z.ZodType, Reply extends z.ZodType>(
  definition: Route<Body, Reply>,
): Route {
  return definition;
}

/** The path as express writes it. */
export function expressPath({ path, deep }: Route): string {
  return path.replace(/\{(\w+)\}/g, deep ? "*$1" : ":$1");
}

export function parametersOf({ path }: Route): string[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name as string);
}
