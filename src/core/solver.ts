import type { Conversation } from "./conversation.js";

/** A solution, whole or in part, as the solver wrote it. */
export interface Path {
  readonly problem: string;
  /** The solver's output so far, verbatim. An open path's text is empty or ends with its step separator. */
  readonly text: string;
  /** `open` can be extended, `finished` was ended by the solver, and `cut` was ended by anything else. */
  readonly state: "open" | "finished" | "cut";
  /** Output tokens spent on `text`. */
  readonly tokens: number;
  /** How sure the solver was of each token of a whole sample, where that was asked for and it has log probabilities. */
  readonly certainties?: readonly number[];
  readonly extras?: Extras;
}

/** What a server's reply holds besides its text. */
export interface Extras {
  /** Other fields of its message, such as `reasoning_content`, `tool_calls` and `annotations`. */
  readonly message?: Json;
  /** Fields of the completion that OpenAI's API lacks, such as `citations`. */
  readonly completion?: Json;
  /** As it came, unless it is `stop` or `length`. */
  readonly finishReason?: string;
  /** It was cut off in thinking that no marker opens. */
  readonly inThought?: true;
  /** It was cut off as it repeated itself, so more tokens would not have ended it. */
  readonly looped?: true;
  /** It was cut off as the solver's certainty fell too low. */
  readonly weak?: true;
}

export function rootPath(problem: string): Path {
  return { problem, text: "", state: "open", tokens: 0 };
}

export interface SolverUsage {
  readonly calls: number;
  readonly promptTokens: number;
  readonly completionTokens: number;
  /** A server's other counts, under its own names, such as `completion_tokens_details`. */
  readonly details?: Json;
}

export const noUsage: SolverUsage = { calls: 0, promptTokens: 0, completionTokens: 0 };

export function addUsage(a: SolverUsage, b: SolverUsage): SolverUsage {
  return {
    calls: a.calls + b.calls,
    promptTokens: a.promptTokens + b.promptTokens,
    completionTokens: a.completionTokens + b.completionTokens,
    ...((a.details || b.details) && { details: addCounts(a.details, b.details) }),
  };
}

function addCounts(a: Json = {}, b: Json = {}): Json {
  const sums = Object.entries(b).flatMap(([name, count]): [string, unknown][] => {
    if (typeof count === "number") return [[name, (Number(a[name]) || 0) + count]];
    return count?.constructor === Object ? [[name, addCounts(Object(a[name]), count as Json)]] : [];
  });
  return { ...a, ...Object.fromEntries(sums) };
}

export interface ExtendOptions {
  readonly n: number;
  readonly until: "step" | "end";
  /** The most output tokens that each continuation may spend, retries included. */
  readonly maxTokens: number;
  /** Nobody asked for `maxTokens`. So a server is not told of it, and is hung up on if it gets that far. */
  readonly isBackstop?: boolean;
  /** For how many tokens a server's continuation may repeat itself before it is cut. Asked as it is written. */
  readonly loopTokens?: () => number;
  /** Asks for `certainties`. A sample may be cut once their mean over `window` tokens is under `least()`. */
  readonly certainty?: { readonly window: number; readonly least?: () => number | undefined };
  /** The solver's own, by default. */
  readonly temperature?: number;
  /** Leaves a model's thinking as it is for a new solution. Otherwise it is turned off, where there is a switch. */
  readonly thinks?: boolean;
  /** Once this is aborted, a sample fails rather than wait out a rate limit. */
  readonly hurry?: AbortSignal;
  /** The continuations use `seed`, `seed + 1` and so on. */
  readonly seed?: number;
  /** Takes the place of the prompt that is written from the path's problem. */
  readonly conversation?: Conversation;
  /**
   * Told of all that a continuation has added so far: whenever a paragraph begins in it, and at every token by a
   * solver that has no `relay`.
   */
  readonly onText?: (text: string) => void;
  /**
   * Told of all that is spent, by failed and cancelled calls too, before the continuation that spent it
   * settles. Each report adds to the earlier ones.
   */
  readonly onUsage: (usage: SolverUsage) => void;
}

/** A request in OpenAI's API, for a server to answer itself. */
export interface Relayed {
  /** Below the base URL, such as `/chat/completions`. */
  readonly path: `/${string}`;
  readonly body: object;
}

/** An object that another server sent, of which no field can be counted on. */
export type Json = Record<string, unknown>;

/** A reply in OpenAI's API. A stream that tells of a failure, or breaks off, throws `solver_unavailable`. */
export type ServerReply = { readonly headers?: Headers } & (
  | { readonly kind: "refusal"; readonly status: number; readonly text: string }
  | { readonly kind: "whole"; readonly body: Json }
  | { readonly kind: "stream"; readonly chunks: AsyncIterable<Json> }
);

/** Any request of OpenAI's API, whose body and reply are not read. */
export interface Forwarded {
  readonly method: string;
  readonly path: Relayed["path"];
  readonly query: URLSearchParams;
  /** The body's media type. */
  readonly type?: string;
  readonly body?: string | Uint8Array;
}

export type ForwardedReply =
  | Extract<ServerReply, { kind: "refusal" }>
  | {
      readonly kind: "bytes";
      readonly status: number;
      readonly headers: Headers;
      readonly bytes: AsyncIterable<Uint8Array>;
    };

export interface SolverStatus {
  readonly loading?: string;
  readonly warning?: string;
}

export interface Solver {
  /** The model's name, as replies give it. */
  readonly name: string;
  /** For a solver that loads its own model: what a person who waits for it should know. */
  status?(): SolverStatus;
  /** For a solver that has to ask its server for `name`. It rejects as a continuation does. */
  findName?(signal: AbortSignal): Promise<string>;
  /** For a server whose model the operator left open, so that a request may name any: `name`, and then the others. */
  findModels?(signal: AbortSignal): Promise<string[]>;
  /**
   * For a solver that is a server: sends it a request as it is, once, and has `read` take the reply, a refusal
   * included. It waits for no other call. Rejects with `solver_unavailable` where there is no reply.
   */
  relay?<T>(request: Relayed, read: (reply: ServerReply) => Promise<T>, signal: AbortSignal): Promise<T>;
  /** As `relay`, for any route and any kind of body. */
  forward?(
    request: Forwarded,
    read: (reply: ForwardedReply) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void>;
  /**
   * Starts `n` continuations of an open path, each one step long or run to the end. They settle one by one,
   * so that a failure or a deadline costs only the samples that it hits. A continuation rejects with
   * `solver_unavailable`, with `context_exceeded` where the problem itself is too long, or with the signal's
   * reason promptly after an abort.
   */
  extend(path: Path, options: ExtendOptions, signal: AbortSignal): Promise<Path>[];
}
