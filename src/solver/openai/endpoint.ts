import { unescape as unescapeUrl } from "node:querystring";
import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { z } from "zod";
import { heedingAbort } from "../../client/heeding-abort.js";
import { fetchWithoutTimeouts } from "../../client/without-timeouts.js";
import { StepwiseError } from "../../core/errors.js";
import type { Forwarded, ForwardedReply, Json, Relayed, ServerReply } from "../../core/solver.js";
import { rootCause } from "../root-cause.js";
import { bounded, isStream, parseReply, readChunks } from "./body.js";
import { Call } from "./call.js";
import { flagsAsFields, remedyFor } from "./failures.js";
import type { ChatRequest } from "./requests.js";

const ModelList = z.object({ data: z.array(z.object({ id: z.string(), owned_by: z.unknown().optional() })) });
const Tokens = z.object({ tokens: z.array(z.int()) });
const lookupTimeoutMs = 10_000;

type Refusal = Extract<ServerReply, { kind: "refusal" }>;
/** The same pieces. The time that their reader takes does not count as the server's silence. */
type Paced = <Piece>(pieces: AsyncIterable<Piece> | Iterable<Piece>) => AsyncIterable<Piece>;
/** Makes a reply of a response that is no refusal. */
type Open<Reply> = (response: Response, paced: Paced, onBytes: () => void) => Promise<Reply>;

class Client extends OpenAI {
  /** The SDK keeps only a body's `error` object, but SGLang and older vLLM put the message at the top. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string,
    headers: Headers,
  ) {
    return super.makeStatusError(status, { error: Object(body).error ?? body }, text, headers);
  }
}

/** The configured server. Nothing else is called, and nothing but the configured credentials is sent. */
export class Endpoint {
  /** What the server is to us. Its flags start with this word. */
  readonly role: string;
  /** Where it is set up by name, such as `solvers.big`, and not by flags. */
  readonly #entry: string | undefined;
  readonly #url: string;
  readonly #root: string;
  readonly #secrets: string[];
  readonly #timeoutMs: number;
  readonly #client: OpenAI;
  readonly #query: string;
  readonly #authorization: string | undefined;

  constructor(address: string, key: string | undefined, timeoutMs: number, role = "solver", entry?: string) {
    this.role = role;
    this.#entry = entry;
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new StepwiseError(
        "invalid_config",
        `--${role}-url must be an HTTP URL, such as http://localhost:8000/v1.`,
      );
    }
    const login = `${unescapeUrl(url.username)}:${unescapeUrl(url.password)}`;
    const basic = login === ":" ? undefined : `Basic ${Buffer.from(login).toString("base64")}`;
    const authorization = key ? `Bearer ${key}` : basic;
    const headers = { "content-type": "application/json", ...(authorization && { authorization }) };
    this.#url = url.origin + url.pathname.replace(/\/$/, "");
    this.#root = this.#url.replace(/\/(?:v1|beta)$/, "");
    this.#secrets = [key ?? "", unescapeUrl(url.password), ...url.searchParams.values()];
    this.#timeoutMs = timeoutMs;
    this.#query = url.search;
    this.#authorization = authorization;
    this.#client = new Client({
      baseURL: this.#url,
      defaultQuery: Object.fromEntries(url.searchParams),
      apiKey: "unused",
      logLevel: "off",
      // The SDK's waits have no cap, and an abort does not end them.
      maxRetries: 0,
      timeout: timeoutMs,
      // The SDK fills its headers from OPENAI_* variables whatever the URL, so none of them is kept.
      fetch: heedingAbort(async (input, init) =>
        bounded(await fetchWithoutTimeouts(input, { ...init, headers, redirect: "manual" })),
      ),
    });
  }

  /** Empty if the reply is not a list of models. */
  async models(): Promise<z.infer<typeof ModelList>["data"]> {
    const signal = AbortSignal.timeout(Math.min(this.#timeoutMs, lookupTimeoutMs));
    try {
      return ModelList.safeParse(await this.#client.get("/models", { signal })).data?.data ?? [];
    } catch (error) {
      throw signal.aborted ? new APIConnectionTimeoutError() : error;
    }
  }

  /** Empty if the server will not say. */
  async tokenize(content: string): Promise<number[]> {
    const request = {
      body: { content },
      signal: AbortSignal.timeout(Math.min(this.#timeoutMs, lookupTimeoutMs)),
    };
    const reply = await this.#client.post(`${this.#root}/tokenize`, request).catch(() => undefined);
    return Tokens.safeParse(reply).data?.tokens ?? [];
  }

  /** Yields the chunks of a reply, or all of it from a server that does not stream. Leaving early hangs up. */
  async *chat({ body, basePath }: ChatRequest, signal: AbortSignal): AsyncGenerator<Json> {
    const call = new Call(signal, this.#timeoutMs);
    try {
      const response = await this.#send(
        `${basePath ? this.#root + basePath : this.#url}/chat/completions`,
        body,
        call,
      );
      const chunks = isStream(response, body)
        ? readChunks(response, body)
        : [parseReply(await response.text())];
      for await (const chunk of chunks) {
        call.signal.throwIfAborted();
        call.heard();
        yield chunk;
      }
      call.complete = true;
    } catch (error) {
      throw call.signal.reason ?? error;
    } finally {
      call.close();
    }
  }

  /** The body of the reply to a request that is no chat. */
  async post({ path, body }: Relayed, signal: AbortSignal): Promise<string> {
    const call = new Call(signal, this.#timeoutMs);
    try {
      return await (await this.#send(this.#url + path, body, call)).text();
    } catch (error) {
      throw call.signal.reason ?? error;
    } finally {
      call.close();
    }
  }

  /** As `Solver.relay`. */
  relay<T>(
    { path, body }: Relayed,
    read: (reply: ServerReply) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T> {
    const open: Open<ServerReply> = async (unbounded, paced, onBytes) => {
      const response = bounded(unbounded);
      const { headers } = response;
      return isStream(response, body)
        ? { kind: "stream", headers, chunks: paced(readChunks(response, body, onBytes)) }
        : { kind: "whole", headers, body: parseReply(await response.text()) };
    };
    const sent = { method: "POST", path, query: new URLSearchParams(), type: "application/json" };
    return this.#passOn<ServerReply, T>({ ...sent, body: JSON.stringify(body) }, open, read, signal);
  }

  /** As `Solver.forward`. The reply is read no faster than `read` takes it, so it may be of any size. */
  forward(
    request: Forwarded,
    read: (reply: ForwardedReply) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    const open: Open<ForwardedReply> = async ({ status, headers, body }, paced) => ({
      kind: "bytes",
      status,
      headers,
      bytes: paced(body ?? []),
    });
    return this.#passOn<ForwardedReply, void>(request, open, read, signal);
  }

  /** Goes round the SDK, which would keep only a part of a refusal. It hangs up once `read` is done. */
  async #passOn<Reply, T>(
    request: Forwarded,
    open: Open<Reply>,
    read: (reply: Reply | Refusal) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T> {
    const call = new Call(signal, this.#timeoutMs);
    const fail = (error: unknown): never => {
      signal.throwIfAborted();
      throw this.unavailable(call.signal.reason ?? error);
    };
    const paced: Paced = async function* (pieces) {
      try {
        for await (const piece of pieces) {
          call.paused = true;
          yield piece;
          call.heard();
        }
        call.complete = true;
      } catch (error) {
        fail(error);
      }
    };
    const replyOf = async (response: Response): Promise<Reply | Refusal> => {
      const { status, headers } = response;
      if (response.ok) return open(response, paced, call.heard);
      if (status < 400) throw new APIError(status, undefined, undefined, headers);
      return { kind: "refusal", status, headers, text: this.#hide(await bounded(response).text()) };
    };
    try {
      return await read(await this.#fetchAsIs(request, call).then(replyOf).catch(fail));
    } finally {
      call.close();
    }
  }

  async #fetchAsIs({ method, path, query, type, body }: Forwarded, { signal }: Call): Promise<Response> {
    const url = new URL(this.#url + path + this.#query);
    const configured = new Set(url.searchParams.keys());
    for (const [name, value] of query) if (!configured.has(name)) url.searchParams.append(name, value);
    const authorization = this.#authorization;
    const headers = { ...(type && { "content-type": type }), ...(authorization && { authorization }) };
    const init = { method, body, headers, redirect: "manual", signal } as RequestInit;
    return heedingAbort(fetchWithoutTimeouts)(url, init).catch((cause) => {
      throw new APIConnectionError({ cause });
    });
  }

  #send(url: string, body: object, { signal }: Call): Promise<Response> {
    return this.#client.post(url, { body, signal }).asResponse();
  }

  describe(error: unknown): string {
    return this.#hide(rootCause(error)).replace(/\.$/, "");
  }

  /** Servers quote a key that they refuse, and what they say goes on to our own callers. */
  #hide(message: string): string {
    const secrets = this.#secrets.filter((secret) => secret.length >= 4);
    return secrets.reduce((text, secret) => text.replaceAll(secret, "***"), message);
  }

  unavailable(cause: unknown, remedy = remedyFor(cause, this.role)): StepwiseError {
    const advice = this.#entry ? flagsAsFields(remedy, this.role, this.#entry) : remedy;
    return new StepwiseError(
      "solver_unavailable",
      `The ${this.role} at ${this.#url} failed: ${this.describe(cause)}. ${advice}`,
    );
  }
}
