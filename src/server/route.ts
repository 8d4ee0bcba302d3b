import type { Request, Response } from "express";
import type { z } from "zod";
import type { ErrorCode } from "../core/errors.js";
import type { Models } from "./models.js";

export interface Exchange {
  readonly request: Request;
  readonly response: Response;
  readonly models: Models;
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal;
}

/** One description both serves a route and documents it, so the two cannot drift apart. */
export interface Route<Body extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  readonly method: "get" | "post";
  readonly path: string;
  readonly operationId: string;
  readonly summary: string;
  readonly access: "anyone" | "api";
  readonly body?: Body;
  readonly reply: Reply;
  /** What the reply is served as, where that is not JSON. */
  readonly mediaType?: string;
  /** The data of each server-sent event, where the route can stream. */
  readonly events?: Readonly<Record<string, z.ZodType>>;
  /** Besides those of a bad body or key. */
  readonly errors: readonly ErrorCode[];
  /** Returns the reply, or nothing if it has streamed one. */
  handle(body: z.output<Body>, exchange: Exchange): Promise<z.input<Reply> | undefined>;
}

export function route<Body extends z.ZodType, Reply extends z.ZodType>(
  definition: Route<Body, Reply>,
): Route {
  return definition;
}
