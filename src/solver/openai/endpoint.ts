import { unescape as unescapeUrl } from "node:querystring";
import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { Stream } from "openai/streaming";
import { z } from "zod";
import { heedingAbort } from "../../client/heeding-abort.js";
import { StepwiseError } from "../../core/errors.js";
import type { Relayed } from "../../core/solver.js";
import { rootCause } from "../root-cause.js";
import { flagsAsFields, remedyFor } from "./failures.js";
import type { ChatRequest } from "./requests.js";

const ModelList = z.object({ data: z.array(z.object({ id: z.string(), owned_by: z.unknown().optional() })) });
const Tokens = z.object({ tokens: z.array(z.int()) });
const lookupTimeoutMs = 10_000;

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
  readonly #fetch: typeof fetch;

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
    this.#fetch = heedingAbort((input, init) => fetch(input, { ...init, headers, redirect: "manual" }));
    this.#client = new Client({
      baseURL: this.#url,
      defaultQuery: Object.fromEntries(url.searchParams),
      apiKey: "unused",
      logLevel: "off",
      // The SDK's waits have no cap, and an abort does not end them.
      maxRetries: 0,
      timeout: timeoutMs,
      // The SDK fills its headers from OPENAI_* variables whatever the URL, so none of them is kept.
      fetch: this.#fetch,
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
  async *chat({ body, basePath }: ChatRequest, signal: AbortSignal): AsyncGenerator<unknown> {
    const call = new AbortController();
    const hangUp = () => call.abort(signal.reason);
    signal.addEventListener("abort", hangUp);
    const silence = setTimeout(() => call.abort(new APIConnectionTimeoutError()), this.#timeoutMs);
    try {
      const base = basePath ? this.#root + basePath : this.#url;
      const response = await this.#client
        .post(`${base}/chat/completions`, { body, signal: call.signal })
        .asResponse();
      const streamed = body.stream && !response.headers.get("content-type")?.includes("application/json");
      const chunks = streamed
        ? Stream.fromSSEResponse(response, new AbortController(), this.#client)
        : [await response.json()];
      for await (const chunk of chunks) {
        silence.refresh();
        if (Object(chunk).error) throw new APIError(undefined, Object(chunk).error, undefined, undefined);
        yield chunk;
      }
      // The SDK ends an aborted stream as if it were whole.
      call.signal.throwIfAborted();
    } catch (error) {
      throw call.signal.aborted ? call.signal.reason : error;
    } finally {
      clearTimeout(silence);
      signal.removeEventListener("abort", hangUp);
      call.abort();
    }
  }

  /** As `Solver.relay`. It hangs up once `read` is done. */
  async relay<T>(
    { path, body }: Relayed,
    read: (reply: Response) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T> {
    signal.throwIfAborted();
    const call = new AbortController();
    const hangUp = () => call.abort(signal.reason);
    signal.addEventListener("abort", hangUp);
    const silence = setTimeout(() => call.abort(new APIConnectionTimeoutError()), this.#timeoutMs);
    const fail = (error: unknown): never => {
      signal.throwIfAborted();
      throw this.unavailable(call.signal.reason ?? error);
    };
    try {
      const init = { method: "POST", body: JSON.stringify(body), signal: call.signal };
      const reply = await this.#fetch(this.#url + path + this.#query, init).catch((cause) =>
        fail(new APIConnectionError({ cause })),
      );
      if (reply.status >= 400)
        return await read(new Response(this.#hide(await reply.text().catch(fail)), reply));
      const pieces = reply.status === 200 ? reply.body?.getReader() : undefined;
      if (!pieces) return fail(new APIError(reply.status, undefined, undefined, reply.headers));
      const watched = new ReadableStream({
        async pull(controller) {
          const { done, value } = await pieces.read().catch(fail);
          silence.refresh();
          if (done) controller.close();
          else controller.enqueue(value);
        },
      });
      return await read(new Response(watched, reply));
    } finally {
      clearTimeout(silence);
      signal.removeEventListener("abort", hangUp);
      call.abort();
    }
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
