type Fields = Readonly<Record<string, unknown>>;

/** What a kind of server needs beyond OpenAI's API. */
export interface Dialect {
  /** The `owned_by` of its models, by which it is recognised. */
  readonly owner?: string;
  /** Sent with every call: they ask for token counts while the reply streams. */
  readonly fields?: Fields;
  /** These turn thinking off. */
  readonly noThinking?: Fields;
  /** How to have it continue a final assistant message. Without this, it is asked to go on in a user turn. */
  readonly prefill?: {
    readonly fields?: Fields;
    readonly messageFields?: Fields;
    /** Takes the place of `/v1`. */
    readonly basePath?: string;
    /** Only some models' templates continue the message, and the others start again. */
    readonly byModel?: boolean;
    /** It has llama.cpp's `/tokenize`, which tells how a prefill had best end. */
    readonly tokenizes?: boolean;
  };
}

const noThinking = { chat_template_kwargs: { enable_thinking: false } };
const runningUsage = { stream_options: { include_usage: true, continuous_usage_stats: true } };

export const dialects = {
  vllm: {
    owner: "vllm",
    fields: runningUsage,
    noThinking,
    prefill: { fields: { continue_final_message: true, add_generation_prompt: false } },
  },
  sglang: {
    owner: "sglang",
    fields: runningUsage,
    noThinking,
    prefill: { fields: { continue_final_message: true } },
  },
  llamacpp: {
    owner: "llamacpp",
    fields: { timings_per_token: true },
    noThinking,
    prefill: { tokenizes: true },
  },
  ollama: { owner: "library", noThinking: { reasoning_effort: "none" }, prefill: { byModel: true } },
  deepseek: { owner: "deepseek", prefill: { messageFields: { prefix: true }, basePath: "/beta" } },
  openai: {},
} satisfies Record<string, Dialect>;

export type DialectName = "auto" | keyof typeof dialects;
export const dialectNames = ["auto", ...Object.keys(dialects)] as [DialectName, ...DialectName[]];

/** An unknown server gets plain OpenAI requests, which work anywhere. */
export function detectDialect(owner: unknown): Dialect {
  return Object.values<Dialect>(dialects).find((dialect) => dialect.owner === owner) ?? dialects.openai;
}

/** A field that requests do without, once a server has refused it. Any server may stand behind a gateway, so all apply to all. */
export interface Quirk {
  readonly field: string;
  /** What the refusal says. By default it names the field, and calls it unsupported in one of the usual ways. */
  readonly says?: RegExp;
  /** A field that has no meaning without it. */
  readonly with?: string;
}

/** The first that fits a refusal counts. A dialect's own fields are optional too. */
export const quirks: readonly Quirk[] = [
  { field: "max_tokens" },
  { field: "temperature" },
  { field: "seed" },
  { field: "stream_options" },
  { field: "logprobs", with: "top_logprobs" },
  { field: "stream", with: "stream_options" },
  { field: "stream", with: "stream_options", says: /must be verified to stream/i },
  { field: "temperature", says: /temperature\W+is deprecated/i },
  { field: "chat_template_kwargs", says: /chat_template is not supported/i },
];
