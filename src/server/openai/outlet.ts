import type { Response as ServerResponse } from "express";
import { KEEP_ALIVE_MS, keepAlive, openEventStream } from "../event-stream.js";
import { withoutPrompts } from "../redact.js";
import { traceOf } from "../trace.js";
import { badReply, isEventStream } from "./chunks.js";

const MODE_HEADER = "x-stepwise-mode";
/** Those of a server's headers that clients act on. The rest may be private to the operator's account. */
const PASSED_HEADERS = /^(?:retry-after(?:-ms)?|x-should-retry|x-ratelimit-.*)$/;
const THROUGH_LAST_EVENT = /^.*\n\r?\n/s;

/**
 * The way out to one client. A stream's headers wait, as they are to hold the mode and the solver's status, but only
 * until the first keep-alive is due.
 */
export class Outlet {
  readonly response: ServerResponse;
  readonly #streams: boolean;

  constructor(response: ServerResponse, streams: boolean) {
    this.response = response;
    this.#streams = streams;
    if (!streams) return;
    const patience = setTimeout(() => {
      if (response.headersSent) return;
      this.open();
      keepAlive(response);
    }, KEEP_ALIVE_MS);
    response.once("close", () => clearTimeout(patience));
  }

  /** It is never guessed: where the headers have gone without it, it follows as a trailer. */
  setMode(mode: "search" | "passthrough"): void {
    if (this.response.headersSent) this.response.addTrailers({ [MODE_HEADER]: mode });
    else this.response.set(MODE_HEADER, mode);
  }

  open(): void {
    if (this.#streams && !this.response.headersSent) openEventStream(this.response);
  }

  /** Sends a reply on, a stream as it comes. Only a refusal that quotes the prompt is changed. */
  async pass(reply: Response): Promise<void> {
    const { response } = this;
    if (!response.headersSent) {
      for (const [name, value] of reply.headers) if (PASSED_HEADERS.test(name)) response.set(name, value);
      const theirId = reply.headers.get("x-request-id");
      if (theirId) response.set("x-solver-request-id", theirId);
    }
    if (reply.ok && this.#streams && isEventStream(reply)) return this.#passEvents(reply);
    const text = await reply.text();
    if (response.headersSent) throw badReply(`it answered ${reply.status}, and not with a stream: ${text}`);
    const { body } = traceOf(response);
    if (!reply.ok && withoutPrompts(text, body) !== text) {
      response.status(reply.status).json({ error: refusalIn(text, body) });
      return;
    }
    // A browser must not run what a server sends as a page of ours.
    const type = reply.headers.get("content-type")?.includes("json") ? "json" : "text";
    response.status(reply.status).type(type).send(text);
  }

  /** Only whole events are written, so that a keep-alive or an error cannot land inside one. */
  async #passEvents(reply: Response): Promise<void> {
    this.open();
    let pending = "";
    for await (const piece of reply.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      pending += piece;
      const whole = THROUGH_LAST_EVENT.exec(pending)?.[0] ?? "";
      if (whole) this.response.write(whole);
      pending = pending.slice(whole.length);
    }
    this.response.end(pending);
  }
}

/** The four fields of OpenAI's errors, without prompts. Any other field may be the whole request. */
function refusalIn(text: string, request: unknown): object {
  let said: Record<string, unknown> = {};
  try {
    const parsed = JSON.parse(text);
    said = Object(parsed.error ?? parsed);
  } catch {
    // It is plain text.
  }
  const clean = (value: unknown) => (typeof value === "string" ? withoutPrompts(value, request) : null);
  const { message, type, code, param } = said;
  return {
    message: clean(message) ?? clean(text),
    type: clean(type),
    code: clean(code),
    param: clean(param),
  };
}
