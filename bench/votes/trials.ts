import { sum } from "../../src/core/numbers.js";
import { Random } from "../../src/core/random.js";
import { SolveRequest, type SolveResult } from "../../src/core/solve-schema.js";
import type { Verifier } from "../../src/core/verifier.js";
import type { Pool } from "../../src/data/pools.js";
import { gradeCandidates } from "../../src/eval/pool/score.js";
import { type Graded, voteAccuracy } from "../../src/eval/vote.js";
import { solve } from "../../src/search/solve.js";
import { OpenAiSolver } from "../../src/solver/openai/openai-solver.js";
import { promptFor } from "../../src/solver/prompt.js";
import { closing } from "../closing.js";
import { isRight } from "../is-right.js";
import { Meter } from "../metered-solver/meter.js";
import type { Model } from "../metered-solver/model.js";
import { startMeteredSolver } from "../metered-solver/server.js";
import { inOrder, streamed } from "./pool-solver.js";

/** One problem with its samples in one order, answered one way. */
export interface Trial {
  /** A share, where a tied vote is broken by lot. */
  readonly right: number;
  readonly outputTokens: number;
  readonly promptTokens: number;
  readonly result?: SolveResult;
}

const NEVER = new AbortController().signal;
/** Above the longest recorded sample. */
const SAMPLE_TOKENS = 16_384;

/** Answers a pool's problem in any way and any order. One seed is one order, so that all ways are paired. */
export class Trials {
  readonly pool: Pool;
  readonly #replay: Model;
  readonly #verifier: Verifier;
  readonly #graded: readonly Graded[];

  constructor(pool: Pool, replay: Model, verifier: Verifier) {
    this.pool = pool;
    this.#replay = replay;
    this.#verifier = verifier;
    this.#graded = gradeCandidates(pool);
  }

  /** A plain vote on as many of the first samples as `take` says. */
  async vote(shuffle: number, take: (samples: readonly Graded[]) => number): Promise<Trial> {
    const order = this.#order(shuffle);
    const samples = order.map((index) => this.#graded[index] as Graded);
    const taken = order.slice(0, take(samples));
    const turn = { prompt: promptFor(this.pool.problem), prefill: "", temperature: 0 };
    const lengths = taken.map(
      (index) => [...(this.#replay.write(turn, () => index) as Iterable<string>)].length,
    );
    return {
      right: voteAccuracy(samples.slice(0, taken.length)),
      outputTokens: sum(lengths),
      promptTokens: taken.length * (await this.#replay.promptTokens(turn)).length,
    };
  }

  async search(shuffle: number, options: Partial<SolveRequest>): Promise<Trial> {
    const meter = new Meter();
    const solver = streamed(inOrder(this.#replay, this.#order(shuffle)), meter);
    const result = await solve(this.#request(options), { solver, verifier: this.#verifier }, NEVER);
    // Cancelled samples leave effort for more than the pool holds. Each such draw finds nothing, and costs a mean sample.
    const pastPool = Math.max(0, meter.visit("") - this.pool.candidates.length);
    const owed =
      pastPool &&
      ((await this.vote(shuffle, (all) => all.length)).outputTokens * pastPool) / this.pool.candidates.length;
    return {
      ...meter.cost,
      outputTokens: meter.cost.outputTokens + owed,
      right: this.#grade(result),
      result,
    };
  }

  /** The same over HTTP, where a cancellation takes as long as it really does. */
  searchOverHttp(shuffle: number, options: Partial<SolveRequest>, tokenMs: number): Promise<Trial> {
    return closing(async (hold) => {
      const server = hold(await startMeteredSolver(inOrder(this.#replay, this.#order(shuffle))));
      const solver = new OpenAiSolver({ url: server.url, dialect: "auto" });
      return server.metered(this.pool.problem, tokenMs, async () => {
        const result = await solve(this.#request(options), { solver, verifier: this.#verifier }, NEVER);
        return { right: this.#grade(result), result };
      });
    });
  }

  #order(shuffle: number): number[] {
    return new Random(shuffle).shuffled([...this.pool.candidates.keys()]);
  }

  #request(options: Partial<SolveRequest>): SolveRequest {
    return SolveRequest.parse({ problem: this.pool.problem, max_sample_tokens: SAMPLE_TOKENS, ...options });
  }

  #grade({ answer }: SolveResult): number {
    return Number(isRight(answer, this.pool.answer));
  }
}
