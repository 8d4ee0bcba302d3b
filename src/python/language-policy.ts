import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { StepwiseError } from "../core/errors.js";
import { encode } from "../prm/encoder.js";
import type { PolicyDescription } from "./policy-verbs.js";
import type { Diagnostics, Placement, PpoSettings } from "./ppo.js";
import type { TrainerWorker } from "./worker.js";

export interface LanguagePolicyOptions extends Placement {
  /** A causal language model's hub name or folder. */
  readonly model: string;
  /** With no KL weight, entropy weight or optimism, an update is GRPO's. */
  readonly learning: PpoSettings;
  /**
   * For speed: only the top third of the layers learn, in bfloat16 where the hardware has it, and a KL that
   * has no weight is not measured and reads 0.
   */
  readonly light?: boolean;
}

export interface Sampling {
  readonly n: number;
  readonly maxTokens: number;
  /** 0 takes the likeliest tokens, which cannot be learned from. */
  readonly temperature: number;
}

export interface Reply {
  readonly text: string;
  /** False if the token limit cut it off. */
  readonly finished: boolean;
}

export interface Example {
  readonly prompt: string;
  readonly replies: readonly string[];
}

/** A language model that learns from rewards through a LoRA adapter. A worker holds one at a time. */
export class LanguagePolicy {
  readonly #worker: TrainerWorker;
  readonly #model: PolicyDescription;
  readonly #plain: Tokenizer;
  readonly #special: Tokenizer;

  static async load(
    worker: TrainerWorker,
    { model, learning, light, device, threads, seed }: LanguagePolicyOptions,
    signal: AbortSignal,
  ): Promise<LanguagePolicy> {
    const source = existsSync(model) ? resolve(model) : model;
    const request = { source, learning, light, device, threads, seed };
    return new LanguagePolicy(worker, await worker.call("language_policy.load", request, signal));
  }

  private constructor(worker: TrainerWorker, model: PolicyDescription) {
    this.#worker = worker;
    this.#model = model;
    const definition = JSON.parse(model.tokenizer) as object;
    // Only the frame may hold special tokens. In a user's text they are spelt out like any other word.
    this.#plain = new Tokenizer({ ...definition, added_tokens: [] }, {});
    this.#special = new Tokenizer(definition, {});
  }

  countTokens(text: string): number {
    return encode(this.#plain, text).length;
  }

  /** `n` replies to each prompt. A prompt too long for the model's context loses its beginning. */
  async sample(
    prompts: readonly string[],
    { n, maxTokens, temperature }: Sampling,
    signal: AbortSignal,
  ): Promise<Reply[][]> {
    const { stop } = this.#model;
    const framed = prompts.map((prompt) => this.#framed(prompt, maxTokens));
    const request = { prompts: framed, n, max_tokens: maxTokens, temperature, stop };
    const { completions } = await this.#worker.call("language_policy.sample", request, signal);
    return completions.map((group) => group.map((ids) => this.#reply(ids)));
  }

  /** One update, from a reward for each reply last sampled. Null is a reply that could not be judged. */
  learn(rewards: readonly (readonly (number | null)[])[], signal: AbortSignal): Promise<Diagnostics> {
    return this.#worker.call("language_policy.update", { rewards }, signal);
  }

  /** A supervised step on each example that there is time for, whose result is the reference from then on. */
  async imitate(
    examples: readonly Example[],
    { learningRate, seconds }: { learningRate: number; seconds: number },
    signal: AbortSignal,
  ): Promise<{ losses: number[] }> {
    const end = this.#model.stop.slice(0, 1);
    const encoded = examples.map(({ prompt, replies }) => {
      const completions = replies.map((reply) => encode(this.#plain, reply).concat(end));
      return { prompt: this.#framed(prompt, Math.max(...completions.map((ids) => ids.length))), completions };
    });
    const request = { examples: encoded, learning_rate: learningRate, seconds };
    return this.#worker.call("language_policy.imitate", request, signal);
  }

  #framed(text: string, replyTokens: number): number[] {
    const { frame, context_length } = this.#model;
    const room = (context_length ?? Infinity) - frame.before.length - frame.after.length - replyTokens;
    if (room < 1) {
      throw new StepwiseError(
        "invalid_model",
        `The language model's context of ${context_length} tokens leaves no room for a prompt and a reply ` +
          `of ${replyTokens}. Use a model with a longer context.`,
      );
    }
    return frame.before.concat(encode(this.#plain, text).slice(-room), frame.after);
  }

  #reply(ids: readonly number[]): Reply {
    const { stop } = this.#model;
    // Some models have more outputs than their tokenizer has tokens.
    const spoken = ids.filter((id) => !stop.includes(id) && this.#special.id_to_token(id) !== undefined);
    const options = { skip_special_tokens: true, clean_up_tokenization_spaces: false };
    return {
      text: spoken.length > 0 ? this.#special.decode(spoken, options) : "",
      finished: ids.some((id) => stop.includes(id)),
    };
  }
}
