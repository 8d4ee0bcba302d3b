export const dialectNames = ["auto", "vllm", "sglang", "llamacpp", "ollama", "deepseek", "openai"] as const;
export type DialectName = (typeof dialectNames)[number];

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

export const dialects: Record<Exclude<DialectName, "auto">, Dialect> = {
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
};

/** An unknown server gets plain OpenAI requests, which work anywhere. */
export function detectDialect(owner: unknown): Dialect {
  return Object.values(dialects).find((dialect) => dialect.owner === owner) ?? dialects.openai;
}
