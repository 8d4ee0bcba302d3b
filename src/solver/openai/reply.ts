import { z } from "zod";
import type { TokenChoice } from "../../core/chat.js";
import { textOf } from "../../core/conversation.js";
import type { SolverUsage } from "../../core/solver.js";
import { Draft, type Ending } from "../step-cut.js";
import type { ChatRequest } from "./requests.js";

const text = z.string().nullish().catch(undefined);
const count = z.int().nonnegative().optional().catch(undefined);
const Message = z.object({
  content: z
    .union([
      z.string(),
      z.array(z.object({ text })).transform((parts) => parts.map((part) => part.text).join("")),
    ])
    .nullish(),
  reasoning_content: text,
  reasoning: text,
});
const Likely = z.object({ token: z.string(), logprob: z.number() });
const logprobs = z
  .object({ content: z.array(z.object({ token: z.string(), top_logprobs: z.array(Likely) })) })
  .nullish()
  .catch(undefined);
/** A streamed chunk, or a whole completion. */
const Chunk = z.object({
  choices: z
    .array(z.object({ delta: Message.nullish(), message: Message.nullish(), finish_reason: text, logprobs }))
    .nullish(),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullish(),
  // llama.cpp's running counts.
  timings: z.object({ cache_n: count, prompt_n: count, predicted_n: count }).nullish(),
});

/** One reply as it arrives, and what it has cost so far. */
export class Reply {
  readonly content = new Draft();
  readonly reasoning = new Draft();
  readonly logprobs: TokenChoice[] = [];
  /** Undefined until the server says that the reply is whole. */
  ending: Ending | undefined;
  readonly #request: ChatRequest;
  readonly #prefill: string;
  #pieces = 0;
  #promptTokens = 0;
  #countedTokens = 0;
  /** For the text that has come since the server last counted. */
  #estimatedTokens = 0;

  constructor(request: ChatRequest) {
    this.#request = request;
    const last = request.body.messages.at(-1);
    this.#prefill = request.prefilled && last ? textOf(last).trimEnd() : "";
  }

  get prefilled(): boolean {
    return this.#request.prefilled;
  }

  /** Returns true if a new paragraph begins in the chunk. */
  add(data: unknown): boolean {
    const parsed = Chunk.safeParse(data);
    if (!parsed.success) throw new Error("its reply is not a chat completion");
    const { choices, usage, timings } = parsed.data;
    const { delta, message, finish_reason, logprobs } = choices?.[0] ?? {};
    for (const { token, top_logprobs: top } of logprobs?.content ?? []) this.logprobs.push({ token, top });
    // Only token counts may follow the ending.
    const part = this.ending ? undefined : (delta ?? message);
    const content = part?.content ?? "";
    const reasoning = part?.reasoning_content || part?.reasoning || "";

    const echoed = this.#pieces === 0 && content.startsWith(this.#prefill) ? this.#prefill.length : 0;
    if (content || reasoning) {
      this.#pieces++;
      this.#estimatedTokens += Math.max(1, estimateTokens(reasoning + content.slice(echoed).trimStart()));
    }
    const counted = usage?.completion_tokens || timings?.predicted_n;
    if (counted) [this.#countedTokens, this.#estimatedTokens] = [counted, 0];
    this.#promptTokens =
      usage?.prompt_tokens || (timings?.cache_n ?? 0) + (timings?.prompt_n ?? 0) || this.#promptTokens;

    if (finish_reason || message)
      this.ending = /length|content_filter/.test(finish_reason ?? "") ? "length" : "stop";
    return [this.content.append(content), this.reasoning.append(reasoning)].includes(true);
  }

  overruns(maxTokens: number): boolean {
    const characters = this.content.text.length + this.reasoning.text.length - this.#prefill.length;
    return this.#countedTokens > maxTokens || surelyOver(maxTokens, this.#pieces, characters);
  }

  completionTokens(maxTokens: number): number {
    return Math.min(maxTokens, this.#countedTokens + this.#estimatedTokens);
  }

  usage(maxTokens: number): SolverUsage {
    const templateTokens = 4;
    const estimatePrompt = () =>
      this.#request.body.messages.reduce(
        (sum, turn) => sum + estimateTokens(textOf(turn)) + templateTokens,
        0,
      );
    return {
      calls: 1,
      promptTokens: this.#promptTokens || estimatePrompt(),
      completionTokens: this.completionTokens(maxTokens),
    };
  }
}

/** Whether a stream has passed a token limit. Some servers split a token into pieces, and some send many in one. */
export function surelyOver(maxTokens: number, pieces: number, characters: number): boolean {
  const [usualToken, longestToken] = [4, 256];
  return characters > maxTokens * (pieces > maxTokens + 1 ? usualToken : longestToken);
}

/** Splits roughly as byte-pair tokenizers do, so that a streamed token nearly always counts as one. */
function estimateTokens(text: string): number {
  return text.match(/\p{sc=Han}|\\?\p{L}{1,12}|\d{1,3}|[^\s\p{L}\d]{1,3}\n*|\n+/gu)?.length ?? 0;
}
