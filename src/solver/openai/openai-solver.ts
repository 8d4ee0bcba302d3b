import { LRUCache } from "lru-cache";
import type { Chat, ChatMessage, ChatOptions, ChatReply } from "../../core/chat.js";
import type { ExtendOptions, Path, Relayed, ServerReply, Solver } from "../../core/solver.js";
import { fairLimit, type Limit } from "../../core/turns.js";
import { Lazy, startSamples } from "../waiting.js";
import { chatWith } from "./chat.js";
import { Continuation } from "./continuation.js";
import { Endpoint } from "./endpoint.js";
import { statusOf } from "./failures.js";
import { Openings } from "./openings.js";
import { type Dialect, type DialectName, detectDialect, dialects } from "./providers.js";
import { RequestWriter } from "./requests.js";
import { withRetries } from "./retry.js";
import type { Server } from "./server.js";

export interface OpenAiSolverOptions {
  /** The base URL, ending in `/v1`. */
  readonly url: string;
  /** The first that the server lists, by default. */
  readonly model?: string;
  readonly key?: string;
  readonly dialect: DialectName;
  /** The most calls in flight, over all callers. Relays do not count. */
  readonly concurrency?: number;
  /** Further tries after a failure that may pass. */
  readonly retries?: number;
  /** The longest that a call may stay silent. */
  readonly timeoutMs?: number;
  /** Names the server and its flags in messages: `solver` by default. */
  readonly role?: string;
  /** Where it is set up by name, such as `solvers.big`. Messages then name its fields, and not flags. */
  readonly entry?: string;
}

/** Samples from any server that speaks OpenAI's chat completions. */
export class OpenAiSolver implements Solver, Chat {
  readonly findModels: Solver["findModels"];
  readonly #endpoint: Endpoint;
  readonly #dialect: DialectName;
  readonly #limit: Limit;
  readonly #retries: number;
  readonly #server = new Lazy(() => this.#discover());
  readonly #openings = new Openings();
  #model: string | undefined;
  #otherModels: string[] = [];

  constructor({
    url,
    model,
    key,
    dialect,
    concurrency = 16,
    retries = 2,
    timeoutMs = 300_000,
    role,
    entry,
  }: OpenAiSolverOptions) {
    this.#endpoint = new Endpoint(url, key, timeoutMs, role, entry);
    this.#model = model;
    this.#dialect = dialect;
    this.#limit = fairLimit(concurrency);
    this.#retries = retries;
    if (!model) this.findModels = async (signal) => [await this.findName(signal), ...this.#otherModels];
  }

  get name(): string {
    return this.#model ?? "default";
  }

  async findName(signal: AbortSignal): Promise<string> {
    if (!this.#model) await this.#server.get(signal);
    return this.name;
  }

  extend(path: Path, options: ExtendOptions, signal: AbortSignal): Promise<Path>[] {
    return startSamples(options, signal, async (seed, signal) => {
      const server = await this.#server.get(signal);
      const { conversation } = options;
      // A refusal may only be quoting an app's own fields, so its lesson is shared once it has proved to work.
      const requests = conversation ? server.requests.copy() : server.requests;
      const continuation = new Continuation({ ...server, requests }, path, { ...options, seed }, signal);
      const longer = await this.#openings.sample(
        path,
        options,
        (opening) => continuation.run(opening),
        signal,
      );
      if (conversation?.model === this.name) server.requests.learnFrom(requests);
      return longer;
    });
  }

  relay<T>(request: Relayed, read: (reply: ServerReply) => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.#endpoint.relay(request, read, signal);
  }

  readonly forward: Endpoint["forward"] = (...args) => this.#endpoint.forward(...args);

  async chat(
    messages: readonly ChatMessage[],
    options: ChatOptions,
    signal: AbortSignal,
  ): Promise<ChatReply> {
    return chatWith(await this.#server.get(signal), messages, options, AbortSignal.any([signal]));
  }

  async #discover(): Promise<Server> {
    const models = this.#model && this.#dialect !== "auto" ? [] : await this.#listModels();
    const listed = models.find(({ id }) => id === this.#model) ?? models[0];
    if (!this.#model) this.#otherModels = models.slice(1).map(({ id }) => id);
    this.#model ||= listed?.id;
    if (!this.#model) {
      const { role } = this.#endpoint;
      throw this.#endpoint.unavailable(
        "it lists no models",
        `Set --${role}-model, and check that --${role}-url ends in /v1.`,
      );
    }
    const dialect: Dialect = this.#dialect === "auto" ? detectDialect(listed) : dialects[this.#dialect];
    const holdsBackNewline = dialect.prefill?.tokenizes === true && (await this.#mergesFinalBlankLine());
    const requests = new RequestWriter(this.#model, dialect, holdsBackNewline);
    const withoutLogprobs = new LRUCache<string, true>({
      maxSize: 2 ** 16,
      sizeCalculation: (_, model) => model.length + 1,
    });
    return {
      endpoint: this.#endpoint,
      requests,
      limit: this.#limit,
      retries: this.#retries,
      withoutLogprobs,
    };
  }

  /** Some tokenizers end a prefill on a token for a blank line that the model has never seen before a word. */
  async #mergesFinalBlankLine(): Promise<boolean> {
    const [alone, followed] = await Promise.all([
      this.#endpoint.tokenize("a.\n\n"),
      this.#endpoint.tokenize("a.\n\nA"),
    ]);
    return followed.length > 0 && alone.some((token, index) => token !== followed[index]);
  }

  #listModels(): ReturnType<Endpoint["models"]> {
    const list = () =>
      this.#endpoint.models().catch((error) => {
        // Some gateways serve completions and no list. A server that is only busy may yet name its dialect.
        const status = statusOf(error);
        const hasNoList = status !== undefined && ![429, 502, 503, 504].includes(status);
        if (hasNoList && (this.#model || status === 404)) return [];
        throw error;
      });
    return withRetries(list, this.#retries).catch((error) => {
      throw this.#endpoint.unavailable(error);
    });
  }
}
