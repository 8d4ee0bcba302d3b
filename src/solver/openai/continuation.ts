import { RelayedError, type StepwiseError } from "../../core/errors.js";
import type { ExtendOptions, Path } from "../../core/solver.js";
import { Certainty, TOP_LOGPROBS } from "../certainty.js";
import { endOverflowed } from "../overflow.js";
import { offsetSeed } from "../waiting.js";
import { costNothing, isTooLong, mayRefuseLogprobs, statusOf } from "./failures.js";
import type { KnownOpening } from "./openings.js";
import { type Outcome, readOutcome } from "./outcome.js";
import { Reply } from "./reply.js";
import type { ChatRequest } from "./requests.js";
import { askServer, type Server } from "./server.js";

/** Moves a second try's seed clear of its siblings' seeds. */
const seedStride = 1_000_003;
/**
 * Some servers crash on log probabilities (github.com/sgl-project/sglang/issues/5984), and they can make a reply too
 * large. As a crash may have had another cause, they are asked for again after this long.
 */
const SUSPECTED_MS = 5 * 60_000;

/** One sample from a server, over as many calls as it takes. */
export class Continuation {
  readonly #server: Server;
  readonly #path: Path;
  readonly #options: ExtendOptions;
  readonly #signal: AbortSignal;
  #tokensLeft: number;
  #restarts = 0;
  #empties = 0;
  /** They are only a help, so they are the first thing to go when a call fails. */
  #logprobs: "asked" | "unasked" | "suspected" | "refused";
  readonly #model: string;

  constructor(server: Server, path: Path, options: ExtendOptions, signal: AbortSignal) {
    this.#server = server;
    this.#path = path;
    this.#options = options;
    this.#signal = signal;
    this.#tokensLeft = Math.floor(options.maxTokens);
    this.#model = options.conversation?.model ?? server.requests.model;
    const mayAsk = !server.requests.isRefused("logprobs") && !server.withoutLogprobs.has(this.#model);
    this.#logprobs = options.certainty && mayAsk ? "asked" : "unasked";
  }

  async run(opening: KnownOpening): Promise<Path> {
    const { endpoint, requests, withoutLogprobs } = this.#server;
    for (;;) {
      const outcome = await askServer(
        this.#server,
        (withLimit) => this.#write(withLimit),
        (request) => this.#call(request, opening),
        this.#signal,
        this.#options.hurry,
      ).catch((error) => {
        this.#signal.throwIfAborted();
        if (isTooLong(error)) return endOverflowed(this.#path, endpoint.describe(error));
        const wereSent = this.#logprobs === "asked" && !requests.isRefused("logprobs");
        if (wereSent && mayRefuseLogprobs(error)) return "refused" as const;
        throw this.#blameApp(error) ?? endpoint.unavailable(error);
      });
      if (outcome === "refused") {
        this.#logprobs = outcome;
        continue;
      }
      if (this.#logprobs === "refused" || requests.isRefused("logprobs"))
        withoutLogprobs.set(this.#model, true);
      else if (this.#logprobs === "suspected") withoutLogprobs.set(this.#model, true, { ttl: SUSPECTED_MS });
      if (typeof outcome === "object") return outcome;
      if (outcome === "restart") this.#noteRestart();
      else if (++this.#empties > 2) return this.#endEmpty();
    }
  }

  #write(withLimit: boolean): ChatRequest {
    const { temperature, seed, isBackstop } = this.#options;
    const sampling = {
      maxTokens: withLimit && !isBackstop ? this.#tokensLeft : undefined,
      temperature,
      seed: offsetSeed(seed, (this.#restarts + this.#empties) * seedStride),
      topLogprobs: this.#logprobs === "asked" ? TOP_LOGPROBS : undefined,
    };
    const mayPrefill = this.#restarts === 0 && this.#empties < 2;
    return this.#server.requests.write(this.#path, sampling, mayPrefill, this.#options);
  }

  async #call(request: ChatRequest, opening: KnownOpening): Promise<Outcome> {
    if (this.#tokensLeft <= 0) return { ...this.#path, state: "cut" };
    const { until, loopTokens, certainty, onText, onUsage } = this.#options;
    const reply = new Reply(request, certainty && new Certainty(certainty.window));
    const maxTokens = this.#tokensLeft;
    let free = false;
    try {
      const chunks = this.#server.endpoint.chat(request, this.#signal);
      const goal = { path: this.#path, until, maxTokens, loopTokens, certainty, onText, opening };
      const outcome = await readOutcome(chunks, reply, goal);
      if (outcome === "restart" && request.prefilled) this.#server.requests.learnFromRestart();
      return outcome;
    } catch (error) {
      free = costNothing(error);
      if (this.#logprobs === "asked" && statusOf(error) !== 429 && !mayRefuseLogprobs(error))
        this.#logprobs = !free || statusOf(error) === 500 ? "suspected" : "unasked";
      throw error;
    } finally {
      const usage = free ? { calls: 1, promptTokens: 0, completionTokens: 0 } : reply.usage(maxTokens);
      this.#tokensLeft -= usage.completionTokens;
      onUsage(usage);
    }
  }

  /** The server has refused a model, fields or turns that an app wrote, so the app is the one to hear of it. */
  #blameApp(error: unknown): StepwiseError | undefined {
    const { conversation } = this.#options;
    if (!conversation) return undefined;
    const message = `The solver refused the request: ${this.#server.endpoint.describe(error)}.`;
    if (statusOf(error) === 404 && conversation.model !== this.#server.requests.model)
      return new RelayedError("not_found", `${message} Name a model that it has, or set --solver-model.`, {
        param: "model",
      });
    return [400, 422].includes(statusOf(error) ?? 0)
      ? new RelayedError("invalid_request", `${message} Change what it names.`)
      : undefined;
  }

  #noteRestart(): void {
    if (++this.#restarts <= 2) return;
    throw this.#server.endpoint.unavailable(
      "it starts the solution again when asked to continue it",
      "Check --solver-dialect, or use best_of_k, which needs only whole samples.",
    );
  }

  #endEmpty(): Path {
    if (this.#path.text) return { ...this.#path, state: "finished" };
    throw this.#server.endpoint.unavailable(
      "its replies hold no text",
      "Check that --solver-model is a chat model.",
    );
  }
}
