import { randomInt } from "node:crypto";
import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";
import pLimit, { type LimitFunction } from "p-limit";
import type { ExtendOptions, Path } from "../../core/solver.js";
import { endOverflowed } from "../overflow.js";
import { type Cut, cutContinuation, Draft } from "../step-cut.js";
import { abortable } from "../waiting.js";
import type { ChatTokens } from "./chat-tokens.js";

/** Above what any tokenizer averages on real text. A longer text is refused unread, as tokenizing blocks. */
const mostCharactersPerToken = 12;
/** A long prompt is read in parts, so that an abort need not wait for all of it. */
const promptPartTokens = 256;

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
  readonly #limit: LimitFunction;
  readonly #running = new Set<Promise<unknown>>();

  constructor(name: string, context: LlamaContext, tokens: ChatTokens) {
    this.name = name;
    this.#context = context;
    this.#tokens = tokens;
    this.#idle = Array.from({ length: context.totalSequences }, () => context.getSequence());
    this.#limit = pLimit(this.#idle.length);
  }

  /** Writes one continuation. At an abort it rejects at once, while the batch in hand runs to its end. */
  async extend(path: Path, options: ExtendOptions, signal: AbortSignal): Promise<Path> {
    const { contextSize } = this.#context;
    const readable = path.problem.length + path.text.length <= contextSize * mostCharactersPerToken;
    const prompt = readable ? this.#tokens.encode(path) : undefined;
    // node-llama-cpp makes room in a full context by dropping its start, which holds the problem.
    const room = prompt ? contextSize - prompt.length - 1 : 0;
    if (!prompt || room < 1) return endOverflowed(path, `${this.name} holds ${contextSize} tokens`);
    const maxTokens = Math.min(room, Math.floor(options.maxTokens));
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
    { until, maxTokens, temperature, seed = randomInt(2 ** 31) }: ExtendOptions,
    spent: Spent,
    signal: AbortSignal,
  ): Promise<Cut> {
    // The last token is always read again, because its logits are not kept.
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    while (prompt.length - sequence.nextTokenIndex > promptPartTokens) {
      const start = sequence.nextTokenIndex;
      await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(start, start + promptPartTokens));
      signal.throwIfAborted();
    }
    const draft = new Draft();
    const decode = this.#tokens.decoder(prompt);
    for await (const token of sequence.evaluate(prompt.slice(sequence.nextTokenIndex), {
      temperature,
      seed,
    })) {
      signal.throwIfAborted();
      const ending = ++spent.completionTokens >= maxTokens ? "length" : undefined;
      const cut = (draft.append(decode(token)) || ending) && cutContinuation(path, draft.text, until, ending);
      if (cut) return cut;
    }
    return cutContinuation(path, draft.text, until, "stop");
  }
}
