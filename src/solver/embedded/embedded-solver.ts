import type { Chat, ChatMessage, ChatOptions, ChatReply } from "../../core/chat.js";
import { StepwiseError } from "../../core/errors.js";
import type { ExtendOptions, Path, Solver, SolverStatus } from "../../core/solver.js";
import { rootCause } from "../root-cause.js";
import { Lazy, startSamples } from "../waiting.js";
import type { Engine } from "./engine.js";
import { type EmbeddedSolverOptions, loadEngine } from "./load.js";
import { fallbackModel, fallbackWarning, modelName } from "./model-file.js";

/** Runs a GGUF model in this process. It is downloaded and loaded on first use. */
export class EmbeddedSolver implements Solver, Chat {
  readonly #engine: Lazy<Engine>;
  readonly #closing = new AbortController();
  /** A long-lived signal would keep a trace of every signal that was ever joined to it, so calls are listed instead. */
  readonly #calls = new Set<AbortController>();
  #name: string;
  #loading: string | undefined;

  constructor(options: EmbeddedSolverOptions) {
    this.#name = modelName(options.model);
    this.#engine = new Lazy(async () => {
      this.#loading = "Loading the solver.";
      const notify = (message: string): void => {
        // llama.cpp goes on logging once it has loaded.
        this.#loading &&= message;
        options.notify(message);
      };
      try {
        const engine = await loadEngine({ ...options, notify }, this.#closing.signal);
        this.#name = engine.name;
        return engine;
      } finally {
        this.#loading = undefined;
      }
    });
  }

  get name(): string {
    return this.#name;
  }

  status(): SolverStatus {
    return { loading: this.#loading, warning: this.#name === fallbackModel ? fallbackWarning : undefined };
  }

  extend(path: Path, options: ExtendOptions, signal: AbortSignal): Promise<Path>[] {
    return startSamples(options, signal, (seed, signal) =>
      this.#call(signal, (engine, signal) => engine.extend(path, { ...options, seed }, signal)),
    );
  }

  /** It gives no logprobs. */
  chat(messages: readonly ChatMessage[], options: ChatOptions, signal: AbortSignal): Promise<ChatReply> {
    return this.#call(signal, (engine, signal) => engine.chat(messages, options, signal));
  }

  /** Ends any download and every running call, and frees the model. */
  async close(): Promise<void> {
    const reason = new StepwiseError(
      "solver_unavailable",
      "The embedded solver has shut down. Try again after a restart.",
    );
    this.#closing.abort(reason);
    for (const call of this.#calls) call.abort(reason);
    await (await this.#engine.ifLoaded())?.dispose();
  }

  async #call<T>(
    callerSignal: AbortSignal,
    use: (engine: Engine, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    this.#closing.signal.throwIfAborted();
    const call = new AbortController();
    const signal = AbortSignal.any([callerSignal, call.signal]);
    this.#calls.add(call);
    try {
      return await use(await this.#engine.get(signal), signal);
    } catch (cause) {
      signal.throwIfAborted();
      if (cause instanceof StepwiseError) throw cause;
      const message = `The embedded solver failed (${rootCause(cause)}). Try a smaller --solver-model, or name a server with --solver-url.`;
      throw new StepwiseError("solver_unavailable", message, { cause });
    } finally {
      this.#calls.delete(call);
    }
  }
}
