import { type ClientErrorCode, StepwiseClientError } from "./error.js";
import { heedingAbort } from "./heeding-abort.js";
import { fetchWithoutTimeouts } from "./without-timeouts.js";

export interface ClientOptions {
  /** `http://127.0.0.1:8710` by default. */
  readonly url?: string;
  /** The bearer key that the routes in use need: the API, feedback or admin key. */
  readonly key?: string;
  /** To add headers, retries or a proxy. */
  readonly fetch?: typeof fetch;
}

export interface CallOptions {
  /** Aborting hangs up, which stops the server's work too. The call rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface SubmitOptions extends CallOptions {
  /** Sent again with the same request, it gives the same job. */
  readonly idempotencyKey?: string;
}

interface SendOptions extends SubmitOptions {
  readonly prefer?: string;
}

export interface Failure {
  readonly error: { readonly code: ClientErrorCode; readonly message: string; readonly param: string | null };
}

/** JSON and server-sent events over `fetch`, and nothing else, so that it runs wherever `fetch` does. */
export class Transport {
  readonly #url: string;
  readonly #key: string | undefined;
  readonly #fetch: typeof fetch;

  constructor({ url = "http://127.0.0.1:8710", key, fetch: given }: ClientOptions) {
    this.#url = url.replace(/\/+$/, "");
    this.#key = key;
    this.#fetch = heedingAbort(given ?? fetchWithoutTimeouts);
  }

  async json<T>(method: string, path: string, body?: object, options?: SubmitOptions): Promise<T> {
    const response = await this.#send(method, path, body, options);
    const reply = parse(await response.text().catch(lost(options?.signal)));
    if (reply === undefined) throw notOurs(response.status);
    return reply as T;
  }

  /** Yields events up to the one named `last`. Leaving early hangs up. */
  async *events(
    path: string,
    body: object,
    last: string,
    { signal, prefer }: SendOptions = {},
  ): AsyncGenerator<{ event: string; data: unknown }> {
    const response = await this.#send("POST", path, body, { signal, prefer });
    if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream"))
      throw notOurs(response.status);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    try {
      for (let rest = ""; ; ) {
        const { done, value } = await reader.read().catch(lost(signal));
        if (done) return lost(signal)(new Error("the stream ended early"));
        const blocks = (rest + value).split("\n\n");
        rest = blocks.pop() as string;
        for (const block of blocks) {
          // A keep-alive is a comment, and does not match. `.` would stop at U+2028, which JSON leaves raw.
          const [, event, json = ""] = /^event: (\w+)\ndata: ([^\n]*)$/.exec(block) ?? [];
          if (event === undefined) continue;
          const data = parse(json);
          if (event === "error" || data === undefined) throw toError(data, null);
          yield { event, data };
          if (event === last) return;
        }
      }
    } finally {
      await reader.cancel().catch(() => {});
    }
  }

  async #send(
    method: string,
    path: string,
    body?: object,
    { signal, idempotencyKey, prefer }: SendOptions = {},
  ): Promise<Response> {
    const headers = {
      ...(body && { "content-type": "application/json" }),
      ...(this.#key && { authorization: `Bearer ${this.#key}` }),
      ...(idempotencyKey !== undefined && { "idempotency-key": idempotencyKey }),
      ...(prefer && { prefer }),
    };
    const init = { method, headers, body: body && JSON.stringify(body), signal };
    const response = await this.#fetch(this.#url + path, init).catch(lost(signal));
    if (response.ok) return response;
    throw toError(parse(await response.text().catch(lost(signal))), response.status);
  }
}

export function toError(body: unknown, status: number | null): StepwiseClientError {
  const { code, message, param } = (body as Partial<Failure> | undefined)?.error ?? {};
  if (typeof code !== "string" || typeof message !== "string") return notOurs(status);
  return new StepwiseClientError(code, message, { status, param });
}

function notOurs(status: number | null): StepwiseClientError {
  const message = `The reply${status ? `, with status ${status},` : ""} is not Stepwise's. Check \`url\`, and any proxy on the way.`;
  return new StepwiseClientError("bad_reply", message, { status });
}

function lost(signal: AbortSignal | undefined): (cause: unknown) => never {
  return (cause) => {
    signal?.throwIfAborted();
    const message = "No whole reply came from Stepwise. Check that it is running, and `url`.";
    throw new StepwiseClientError("unreachable", message, { cause });
  };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
