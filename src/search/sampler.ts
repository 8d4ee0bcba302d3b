import { limits } from "../core/limits.js";
import type { SolveRequest } from "../core/solve-schema.js";
import { addUsage, type ExtendOptions, noUsage, type Path, type Solver } from "../core/solver.js";
import { TokenBudget } from "./budget.js";
import { extendWatched, type StopAt } from "./repair/watch.js";

export interface Draw extends Pick<ExtendOptions, "n" | "until" | "seed" | "certainty"> {
  readonly stopAt?: StopAt;
}

/** Added to twice the longest continuation so far, as a short opening line says little about the next step. */
const SLACK_TOKENS = 128;
/** Sound work may look like a loop for a while, as when it goes through cases. */
const LEAST_LOOP_TOKENS = 2_048;

/** The search waits for a sample that loops. The longest finished one, or 0, shows how long the work needs to be. */
export function loopTokensAfter(longest: number): number {
  return longest ? Math.max(LEAST_LOOP_TOKENS, 2 * longest) : limits.thinkerTokens;
}

/** The solver as one search sees it: within the token budget, with usage added up and failures set aside. */
export class Sampler {
  readonly budget: TokenBudget;
  /** The most output tokens in one solution. */
  readonly sampleTokens: number;
  usage = noUsage;
  /** Whether a model's thinking is left as it is. */
  thinks = true;
  /** The error of each failed sample. */
  readonly failures: unknown[] = [];
  readonly #solver: Solver;
  readonly #request: SolveRequest;
  readonly #longest: Partial<Record<Draw["until"], number>> = {};
  #longestSolution = 0;
  readonly #calls: Promise<unknown>[] = [];
  /** Aborted once a solution is in hand. */
  readonly #hurry = new AbortController();

  constructor(solver: Solver, request: SolveRequest) {
    this.#solver = solver;
    this.#request = request;
    this.sampleTokens = request.max_sample_tokens ?? limits.sampleTokens;
    this.budget = new TokenBudget(request.budget?.max_tokens);
  }

  /** `n` continuations, each null if it failed or found no budget. They reject only after an abort. */
  draw(path: Path, draw: Draw, signal: AbortSignal): Promise<Path | null>[] {
    const room = this.sampleTokens - path.tokens;
    // Siblings go together where the budget allows, so that the solver reads their prompt once.
    if (this.budget.tryReserve(draw.n * room)) return this.#call(path, draw, room, signal);
    return Array.from({ length: draw.n }, (_, index) => {
      const seed = draw.seed === undefined ? undefined : draw.seed + index;
      return this.#drawRationed(path, { ...draw, n: 1, seed }, room, signal);
    });
  }

  /** Resolves when every call so far has settled, and so has reported its usage. */
  async idle(): Promise<void> {
    await Promise.all(this.#calls);
  }

  readonly #loopTokens = (): number => loopTokensAfter(this.#longestSolution);

  /** Reserves a likely length, so that calls still overlap, and tries again if that proves too little. */
  async #drawRationed(path: Path, draw: Draw, room: number, signal: AbortSignal): Promise<Path | null> {
    const likely = () => 2 * (this.#longest[draw.until] ?? room) + SLACK_TOKENS;
    let result: Path | null = null;
    let tried = 0;
    for (const enough of [likely, () => room]) {
      const tokens = await this.budget.reserve(room, enough);
      if (tokens <= tried) {
        this.budget.release(tokens, 0);
        // The budget has cost nothing where the sample is no longer wanted.
        signal.throwIfAborted();
        break;
      }
      result = (await this.#call(path, draw, tokens, signal)[0]) ?? null;
      const { looped, weak, finishReason } = result?.extras ?? {};
      if (result?.state !== "cut" || looped || weak || finishReason || tokens === room) return result;
      tried = tokens;
    }
    this.budget.reached = true;
    return result;
  }

  /** Spends a reservation of `maxTokens` for each continuation. */
  #call(
    path: Path,
    { stopAt, ...draw }: Draw,
    maxTokens: number,
    signal: AbortSignal,
  ): Promise<Path | null>[] {
    const { max_sample_tokens, budget, temperature } = this.#request;
    let spent = 0;
    const options: ExtendOptions = {
      ...draw,
      maxTokens,
      isBackstop: (max_sample_tokens ?? budget?.max_tokens) === undefined,
      loopTokens: max_sample_tokens === undefined ? this.#loopTokens : undefined,
      temperature,
      thinks: this.thinks,
      hurry: this.#hurry.signal,
      onUsage: (usage) => {
        spent += usage.completionTokens;
        this.usage = addUsage(this.usage, usage);
      },
    };
    const extend = (): Promise<Path>[] =>
      stopAt
        ? extendWatched(this.#solver, path, options, stopAt, signal)
        : this.#solver.extend(path, options, signal);
    const samples = signal.aborted
      ? Array.from({ length: draw.n }, () => Promise.reject<Path>(signal.reason))
      : extend();

    const results = samples.map((sample) =>
      sample.then(
        (longer) => {
          this.#longest[draw.until] = Math.max(this.#longest[draw.until] ?? 0, longer.tokens - path.tokens);
          if (longer.state !== "finished") return longer;
          this.#longestSolution = Math.max(this.#longestSolution, longer.tokens);
          this.#hurry.abort();
          return longer;
        },
        (error: unknown) => {
          signal.throwIfAborted();
          this.failures.push(error);
          return null;
        },
      ),
    );
    this.#calls.push(Promise.allSettled(samples).then(() => this.budget.release(draw.n * maxTokens, spent)));
    return results;
  }
}
