import { z } from "zod";
import type { TokenChoice } from "../../core/chat.js";
import { textIn } from "../../core/conversation.js";
import { limits } from "../../core/limits.js";
import type { Extras, Json, SolverUsage } from "../../core/solver.js";
import { type Certainty, tokenCertainty } from "../certainty.js";
import { Draft, type Ending } from "../step-cut.js";
import { BROKE_OFF, MOST_BYTES, TOO_LARGE } from "./body.js";
import { Loop } from "./loop.js";
import { isWhole, Message } from "./message.js";
import type { ChatRequest } from "./requests.js";

const text = z.string().nullish().catch(undefined);
const count = z.int().nonnegative().optional().catch(undefined);
const Delta = z.looseObject({ content: z.union([z.string(), z.array(z.unknown())]).nullish() }).nullish();
const Likely = z.object({ token: z.string(), logprob: z.number() });
const logprobs = z
  .object({ content: z.array(z.object({ token: z.string(), top_logprobs: z.array(Likely) })) })
  .nullish()
  .catch(undefined);
/** A streamed chunk, or a whole completion. */
const Chunk = z.looseObject({
  choices: z.array(z.object({ delta: Delta, message: Delta, finish_reason: text, logprobs })).nullish(),
  usage: z.looseObject({ prompt_tokens: count, completion_tokens: count }).nullish(),
  // llama.cpp's running counts.
  timings: z.object({ cache_n: count, prompt_n: count, predicted_n: count }).nullish(),
});
/** They tell of one call or one chunk, and not of what was written. */
const OF_THE_CALL = ["id", "object", "created", "model", "obfuscation", "stepwise"];
/** The JSON around one streamed token. */
const OTHER_BYTES_A_PIECE = 256;

/** One reply as it arrives, and what it has cost so far. */
export class Reply {
  readonly content = new Draft();
  readonly reasoning = new Draft();
  readonly logprobs: TokenChoice[] = [];
  /** Takes the log probabilities in place of `logprobs`, as a long sample has too many to keep. */
  readonly certainty: Certainty | undefined;
  readonly loop = new Loop();
  /** Undefined until the server says that the reply is over. */
  ending: Ending | undefined;
  readonly #request: ChatRequest;
  readonly #prefill: string;
  readonly #message = new Message();
  readonly #completion = new Map<string, unknown>();
  #finishReason: string | undefined;
  #hasChoice = false;
  #pieces = 0;
  #characters = 0;
  /** Of what is kept and may be no tokens, such as annotations. */
  #otherBytes = 0;
  #promptTokens = 0;
  #countedTokens = 0;
  /** For the text that has come since the server last counted. */
  #estimatedTokens = 0;
  #details: Json | undefined;

  constructor(request: ChatRequest, certainty?: Certainty) {
    this.certainty = certainty;
    this.#request = request;
    this.#prefill = request.prefilled ? textIn(request.body.messages.at(-1)?.content).trimEnd() : "";
  }

  get prefilled(): boolean {
    return this.#request.prefilled;
  }

  /** Whether it calls a tool or refuses, either of which needs no text. */
  get acts(): boolean {
    return this.#message.calls.length > 0 || Boolean(this.#message.fields.refusal);
  }

  get extras(): Extras {
    const { fields, calls } = this.#message;
    const message = Object.entries({ ...fields, tool_calls: calls }).filter(([, value]) => !isEmpty(value));
    const reason = this.#finishReason;
    return {
      ...(message.length > 0 && { message: Object.fromEntries(message) }),
      ...(this.#completion.size > 0 && { completion: Object.fromEntries(this.#completion) }),
      ...(reason && reason !== "stop" && reason !== "length" && { finishReason: reason }),
    };
  }

  /** Returns true if a new paragraph begins in the chunk. */
  add(data: unknown): boolean {
    const parsed = Chunk.safeParse(data);
    if (!parsed.success) throw new Error("its reply is not a chat completion");
    const { choices, usage, timings, ...others } = parsed.data;
    const { delta, message, finish_reason, logprobs } = choices?.[0] ?? {};
    for (const { token, top_logprobs: top } of logprobs?.content ?? []) this.#addToken({ token, top });
    for (const [name, value] of Object.entries(others))
      if (!isEmpty(value) && !OF_THE_CALL.includes(name)) this.#completion.set(name, value);
    // Only token counts may follow the ending.
    const begins = !this.ending && this.#addPart(delta ?? message ?? {});

    const { prompt_tokens, completion_tokens, total_tokens, ...details } = usage ?? {};
    const counted = completion_tokens || timings?.predicted_n;
    if (counted) [this.#countedTokens, this.#estimatedTokens] = [counted, 0];
    this.#promptTokens =
      prompt_tokens || (timings?.cache_n ?? 0) + (timings?.prompt_n ?? 0) || this.#promptTokens;
    if (Object.keys(details).length > 0) this.#details = details;

    this.#hasChoice ||= Boolean(delta);
    if (!this.ending && (finish_reason || message)) {
      this.#finishReason = finish_reason || "stop";
      this.ending = isWhole(this.#finishReason) ? "stop" : "length";
    }
    return begins;
  }

  /** For when the chunks have come to a proper end. Some servers give no `finish_reason` before `[DONE]`. */
  end(maxTokens: number): Ending {
    if (!this.ending && !this.#hasChoice) throw new Error(BROKE_OFF);
    this.ending ??= this.completionTokens(maxTokens) < maxTokens ? "stop" : "length";
    return this.ending;
  }

  #addToken(choice: TokenChoice): void {
    if (!this.certainty) this.logprobs.push(choice);
    else if (choice.top.length > 0 && this.certainty.tokens.length < limits.sampleTokens)
      this.certainty.add(tokenCertainty(choice.top.map(({ logprob }) => logprob)));
  }

  #addPart(part: Json): boolean {
    const { text, reasoning, calls } = this.#message.add(part);
    const echoed = this.#pieces === 0 && text.startsWith(this.#prefill) ? this.#prefill.length : 0;
    const others = textIn(part.refusal) + calls.map(({ piece }) => piece).join("");
    if (text || reasoning || others) {
      const written = reasoning + text.slice(echoed).trimStart() + others;
      this.#pieces++;
      this.#characters += text.length - echoed + reasoning.length + others.length;
      const tokens = Math.max(1, estimateTokens(written));
      this.#estimatedTokens += tokens;
      this.loop.add(reasoning + text + others, tokens);
    }
    this.#otherBytes += JSON.stringify({ ...part, content: undefined }).length;
    if (this.#otherBytes > MOST_BYTES + OTHER_BYTES_A_PIECE * this.#pieces) throw new Error(TOO_LARGE);
    return [this.content.append(text), this.reasoning.append(reasoning)].includes(true);
  }

  overruns(maxTokens: number): boolean {
    return this.#countedTokens > maxTokens || surelyOver(maxTokens, this.#pieces, this.#characters);
  }

  completionTokens(maxTokens: number): number {
    return Math.min(maxTokens, this.#countedTokens + this.#estimatedTokens);
  }

  usage(maxTokens: number): SolverUsage {
    const templateTokens = 4;
    const estimatePrompt = () =>
      this.#request.body.messages.reduce(
        (sum, turn) => sum + estimateTokens(textIn(turn.content)) + templateTokens,
        0,
      );
    return {
      calls: 1,
      promptTokens: this.#promptTokens || estimatePrompt(),
      completionTokens: this.completionTokens(maxTokens),
      ...(this.#details && { details: this.#details }),
    };
  }
}

/** Of one choice, where nothing else limits it: about a million tokens, which no model writes. */
export const MOST_CHARACTERS = 2 ** 22;

/** Whether a stream has passed a token limit. Some servers split a token into pieces, and some send many in one. */
export function surelyOver(maxTokens: number, pieces: number, characters: number): boolean {
  const [usualToken, longestToken] = [4, 256];
  const most = maxTokens * (pieces > maxTokens + 1 ? usualToken : longestToken);
  return characters > Math.min(most, Math.max(MOST_CHARACTERS, 4 * usualToken * maxTokens));
}

function isEmpty(value: unknown): boolean {
  return value == null || Object(value).length === 0;
}

/** Splits roughly as byte-pair tokenizers do, so that a streamed token nearly always counts as one. */
function estimateTokens(text: string): number {
  return text.match(/\p{sc=Han}|\\?\p{L}{1,12}|\d{1,3}|[^\s\p{L}\d]{1,3}\n*|\n+/gu)?.length ?? 0;
}
