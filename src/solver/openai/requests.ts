import type { ChatMessage } from "../../core/chat.js";
import type { Turn } from "../../core/conversation.js";
import type { ExtendOptions, Path } from "../../core/solver.js";
import { promptFor, requestToContinue } from "../prompt.js";
import { type Dialect, type Quirk, quirks, THINKING_SWITCHES } from "./providers.js";

export interface ChatRequest {
  readonly body: { readonly messages: readonly Turn[] } & Record<string, unknown>;
  readonly basePath: string | undefined;
  /** The path's text was sent as a message to continue. */
  readonly prefilled: boolean;
}

interface Sampling {
  readonly maxTokens: number | undefined;
  readonly temperature?: number;
  readonly seed?: number;
  readonly topLogprobs?: number;
}

const prefillRefused =
  /(?:assistant|response|message) prefill|prefi(?:ll|x).{0,40}(?:support|beta)|(?:final|last).message|generation.prompt/i;
const unsupported = /unsupported|unrecognized|unknown|unexpected|not (?:\w+ )?(?:support|permit|allow)/i;

/**
 * Writes requests for one server, and learns from its refusals. None has `n` or `stop`: servers ignore or refuse
 * the first, and few say whether the second fired. So each sample is a stream of its own, which we cut.
 */
export class RequestWriter {
  readonly model: string;
  readonly #dialect: Dialect;
  readonly #holdsBackNewline: boolean;
  readonly #met = new Set<Quirk>();
  #prefill: Dialect["prefill"];

  /** With `holdsBackNewline`, the last line break of a prefill is left for the model to write. */
  constructor(model: string, dialect: Dialect, holdsBackNewline: boolean) {
    this.#holdsBackNewline = holdsBackNewline;
    this.model = model;
    this.#dialect = dialect;
    this.#prefill = dialect.prefill;
  }

  /** A writer that starts from what this one knows, and learns apart from it. */
  copy(): RequestWriter {
    const copy = new RequestWriter(this.model, this.#dialect, this.#holdsBackNewline);
    copy.learnFrom(this);
    return copy;
  }

  learnFrom(other: RequestWriter): void {
    for (const quirk of other.#met)
      if (!quirk.inCompany && !this.isRefused(quirk.field)) this.#met.add(quirk);
    if (!other.#prefill) this.#prefill = undefined;
  }

  isRefused(field: string): boolean {
    return [...this.#met].some((quirk) => quirk.field === field || quirk.with === field);
  }

  write(
    path: Path,
    sampling: Sampling,
    mayPrefill: boolean,
    { conversation, thinks }: ExtendOptions,
  ): ChatRequest {
    const prefill = path.text && mayPrefill ? this.#prefill : undefined;
    const messages: Turn[] = [
      ...(conversation?.messages ?? [{ role: "user", content: promptFor(path.problem) }]),
    ];
    const content = prefill && this.#holdsBackNewline ? path.text.replace(/\n$/, "") : path.text;
    if (path.text) messages.push({ role: "assistant", content, ...prefill?.messageFields });
    if (path.text && !prefill) messages.push({ role: "user", content: requestToContinue });
    const isDecided = THINKING_SWITCHES.some((field) => conversation?.settings[field] !== undefined);
    const more = {
      ...this.#dialect.fields,
      ...((path.text || !thinks) && !isDecided && this.#dialect.noThinking),
      ...conversation?.settings,
    };
    const fields = { ...this.#optionalFields(sampling, more), ...prefill?.fields };
    return {
      body: { model: conversation?.model ?? this.model, messages, ...fields },
      basePath: prefill?.basePath,
      prefilled: prefill !== undefined,
    };
  }

  /** Without the dialect's fields, so that a model which thinks before it replies still does. */
  writeChat(messages: readonly ChatMessage[], sampling: Sampling): ChatRequest {
    const body = { model: this.model, messages, ...this.#optionalFields(sampling) };
    return { body, basePath: undefined, prefilled: false };
  }

  /** Returns true if the refusal names something that requests can do without, as they will from now on. */
  learnFromRefusal({ body, prefilled }: ChatRequest, message: string): boolean {
    if (prefilled && prefillRefused.test(message)) {
      this.#prefill = undefined;
      return true;
    }
    const own = Object.keys({ ...this.#dialect.noThinking, ...this.#dialect.fields }).map((field) => ({
      field,
    }));
    const fits = ({ field, says }: Quirk) =>
      body[field] !== undefined &&
      (says?.test(message) ?? (message.includes(field) && unsupported.test(message)));
    const quirk: Quirk | undefined = [...own, ...quirks].find(fits);
    if (!quirk) return false;
    this.#met.add(quirk);
    return true;
  }

  learnFromRestart(): void {
    if (this.#prefill?.byModel) this.#prefill = undefined;
  }

  #optionalFields(
    { maxTokens, temperature, seed, topLogprobs }: Sampling,
    more: object = {},
  ): Record<string, unknown> {
    const optional = {
      // The older name goes first, because servers that know only it ignore the newer one in silence.
      [this.isRefused("max_tokens") ? "max_completion_tokens" : "max_tokens"]: maxTokens,
      temperature,
      seed,
      ...(topLogprobs && { logprobs: true, top_logprobs: topLogprobs }),
      stream_options: { include_usage: true },
      stream: true,
      ...more,
    };
    return Object.fromEntries(Object.entries(optional).filter(([field]) => !this.isRefused(field)));
  }
}
