import type { Request, Response } from "express";
import type { z } from "zod";
import type { ErrorCode } from "../core/errors.js";
import type { VerifierFor } from "../prm/registry.js";
import type { Access } from "./access.js";
import type { Services } from "./services.js";

export interface Exchange extends Services {
  readonly request: Request;
  readonly response: Response;
  /** The values of the path's `{parameters}`. */
  readonly params: Readonly<Record<string, string>>;
  /** What it gives stays the same, and stays loaded, until the handler returns. */
  readonly verifierFor: VerifierFor;
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal;
}

/** One description both serves a route and documents it, so the two cannot drift apart. */
export interface Route<Body extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  readonly method: "get" | "post" | "patch" | "delete";
  /** As OpenAPI writes it: `/training/runs/{id}`. */
  readonly path: string;
  readonly operationId: string;
  readonly summary: string;
  readonly access: Access;
  readonly body?: Body;
  /** A request with no body is taken to send `{}`. */
  readonly bodyOptional?: true;
  /** Of a success, where that is not 200. */
  readonly status?: 201 | 202;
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

/** The path as express writes it. */
export function expressPath({ path }: Route): string {
  return path.replace(/\{(\w+)\}/g, ":$1");
}

export function parametersOf({ path }: Route): string[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name as string);
}
