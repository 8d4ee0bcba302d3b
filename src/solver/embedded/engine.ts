import { randomInt } from "node:crypto";
import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";
import type { ChatMessage, ChatOptions, ChatReply } from "../../core/chat.js";
import { type Turn, textIn } from "../../core/conversation.js";
import { type ExtendOptions, noUsage, type Path, rootPath } from "../../core/solver.js";
import { fairLimit, type Limit } from "../../core/turns.js";
import { partThinking } from "../../math/steps/thinking.js";
import { Loop } from "../openai/loop.js";
import { chatTooLong, endOverflowed, mostCharactersPerToken } from "../overflow.js";
import { type Cut, cutContinuation, Draft } from "../step-cut.js";
import { abortable } from "../waiting.js";
import type { ChatTokens } from "./chat-tokens.js";
import { Sampling } from "./sampling.js";

/** A long prompt is read in parts, so that an abort need not wait for all of it. */
const promptPartTokens = 256;
/** As llama.cpp's own server has it. */
const TEMPERATURE = 0.8;
/** A search allows a loop the room of a model that thinks, which would fill so short a context, at a CPU's pace. */
const LOOP_SHARE_OF_CONTEXT = 1 / 8;

interface Spent {
  calls: number;
  promptTokens: number;
  completionTokens: number;
}

/** A loaded model. Its sequences are decoded in one batch, and each keeps the attention state of its last text. */
export class Engine {
  readonly name: string;
  readonly #context: LlamaContext;
  readonly #tokens: ChatTokens;
  readonly #idle: LlamaContextSequence[];
  readonly #limit: Limit;
  readonly #running = new Set<Promise<unknown>>();

  constructor(name: string, context: LlamaContext, tokens: ChatTokens) {
    this.name = name;
    this.#context = context;
    this.#tokens = tokens;
    this.#idle = Array.from({ length: context.totalSequences }, () => context.getSequence());
    this.#limit = fairLimit(this.#idle.length);
  }

  async extend(path: Path, options: ExtendOptions, signal: AbortSignal): Promise<Path> {
    const messages = options.conversation?.messages;
    const characters = (messages ? lengthOf(messages) : path.problem.length) + path.text.length;
    const prompt = this.#fitting(characters, () => this.#tokens.encode(path, messages));
    return prompt ? this.#continue(prompt, path, options, signal) : endOverflowed(path, this.#capacity);
  }

  async chat(
    messages: readonly ChatMessage[],
    options: ChatOptions,
    signal: AbortSignal,
  ): Promise<ChatReply> {
    const prompt = this.#fitting(lengthOf(messages), () => this.#tokens.encodeChat(messages));
    if (!prompt) throw chatTooLong(this.#capacity);
    let usage = noUsage;
    const onUsage: ExtendOptions["onUsage"] = (spent) => {
      usage = spent;
    };
    const whole = { ...options, n: 1, until: "end", onUsage } as const;
    const { text, state } = await this.#continue(prompt, rootPath(""), whole, signal);
    return { ...partThinking(text), cut: state === "cut", usage };
  }

  get #capacity(): string {
    return `${this.name} holds ${this.#context.contextSize} tokens`;
  }

  /** node-llama-cpp makes room in a full context by dropping its start, which holds the problem. */
  #roomAfter(prompt: Token[]): number {
    return this.#context.contextSize - prompt.length - 1;
  }

  /** The prompt, if it leaves room to write. */
  #fitting(characters: number, encode: () => Token[]): Token[] | undefined {
    const prompt = characters <= this.#context.contextSize * mostCharactersPerToken ? encode() : undefined;
    return prompt && this.#roomAfter(prompt) >= 1 ? prompt : undefined;
  }

  /** Writes one continuation. At an abort it rejects at once, while the batch in hand runs to its end. */
  async #continue(prompt: Token[], path: Path, options: ExtendOptions, signal: AbortSignal): Promise<Path> {
    const maxTokens = Math.min(this.#roomAfter(prompt), Math.floor(options.maxTokens));
    if (maxTokens < 1) return { ...path, state: "cut" };

    const spent: Spent = { calls: 0, promptTokens: 0, completionTokens: 0 };
    const work = this.#limit(async () => {
      signal.throwIfAborted();
      const sequence = this.#takeClosest(prompt);
      Object.assign(spent, { calls: 1, promptTokens: prompt.length });
      try {
        return await this.#write(sequence, prompt, path, { ...options, maxTokens }, spent, signal);
      } finally {
        this.#idle.push(sequence);
      }
    });
    this.#running.add(work);
    work.catch(() => {}).finally(() => this.#running.delete(work));
    try {
      const cut = await abortable(work, signal);
      return { ...path, ...cut, tokens: path.tokens + spent.completionTokens };
    } finally {
      if (spent.calls) options.onUsage({ ...spent });
    }
  }

  /** Frees the model once its running calls have ended. */
  async dispose(): Promise<void> {
    await Promise.allSettled(this.#running);
    await this.#context.model.llama.dispose();
  }

  #takeClosest(prompt: Token[]): LlamaContextSequence {
    const shared = this.#idle.map((sequence) => sequence.compareContextTokens(prompt).firstDifferentIndex);
    const [sequence] = this.#idle.splice(shared.indexOf(Math.max(...shared)), 1);
    if (!sequence) throw new Error("More calls are running than there are sequences.");
    return sequence;
  }

  async #write(
    sequence: LlamaContextSequence,
    prompt: Token[],
    path: Path,
    {
      until,
      maxTokens,
      temperature = TEMPERATURE,
      seed = randomInt(2 ** 31),
      conversation,
      loopTokens,
      onText,
    }: ExtendOptions,
    spent: Spent,
    signal: AbortSignal,
  ): Promise<Cut & Pick<Path, "extras">> {
    const sampling = new Sampling(conversation?.settings);
    // The last token is always read again, because its logits are not kept.
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    while (prompt.length - sequence.nextTokenIndex > promptPartTokens) {
      const start = sequence.nextTokenIndex;
      await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(start, start + promptPartTokens));
      signal.throwIfAborted();
    }
    const [draft, loop] = [new Draft(), new Loop()];
    const longestLoop = LOOP_SHARE_OF_CONTEXT * this.#context.contextSize;
    const decode = this.#tokens.decoder(prompt);
    const written: Token[] = [];
    const settings = { temperature, seed, ...sampling.options(() => written) };
    for await (const token of sequence.evaluate(prompt.slice(sequence.nextTokenIndex), settings)) {
      signal.throwIfAborted();
      written.push(token);
      const ending = ++spent.completionTokens >= maxTokens ? "length" : undefined;
      const piece = decode(token);
      const paragraphBegins = draft.append(piece);
      loop.add(piece, 1);
      const stopped = sampling.beforeStop(draft.text);
      if (stopped !== undefined) return cutContinuation(path, stopped, until, "stop");
      const cut = (paragraphBegins || ending) && cutContinuation(path, draft.text, until, ending);
      if (cut) return cut;
      if (loopTokens && loop.tokens > Math.min(loopTokens(), longestLoop))
        return { ...cutContinuation(path, draft.text, "end", "length"), extras: { looped: true } };
      onText?.(sampling.settled(draft.text));
    }
    return cutContinuation(path, draft.text, until, "stop");
  }
}

function lengthOf(messages: readonly Turn[]): number {
  return messages.reduce((sum, turn) => sum + textIn(turn.content).length, 0);
}
