import { Random } from "../../core/random.js";
import { rootPath, type Solver } from "../../core/solver.js";
import type { ReferenceSolution } from "../../data/injector/rewrite.js";
import { extractAnswer } from "../../math/answers/extract.js";
import { partThinking } from "../../math/steps/thinking.js";
import type { Diagnostics } from "../../python/ppo.js";
import { type Attempt, type Generator, SAMPLED } from "./generator.js";

/** An ending is judged as one step, so it replaces at most this many. */
const MOST_STEPS_LEFT = 3;
const SAMPLING = { until: "end", maxTokens: 256, temperature: 1, onUsage: () => {} } as const;

/**
 * A solver that finishes sound solutions. Its errors are real, and its right endings are in the same voice, so nothing
 * but the error tells them apart. It does not learn.
 */
export class SolverGenerator implements Generator {
  readonly batch = { solutions: 4, attempts: 4 };
  readonly #solver: Solver & Pick<Generator, "close">;
  readonly #random: Random;

  constructor(solver: Solver & Pick<Generator, "close">, seed: number) {
    this.#solver = solver;
    this.#random = new Random(seed);
  }

  /** The oracle goes by the answer. */
  canPlay({ steps }: ReferenceSolution): boolean {
    return extractAnswer(steps)?.marked ?? false;
  }

  async propose(references: readonly ReferenceSolution[], signal: AbortSignal): Promise<Attempt[][]> {
    const groups = await Promise.all(references.map((reference) => this.#finish(reference, signal)));
    const results = groups.flat();
    // A failure costs only the samples that it hits, unless the solver is down.
    if (results.every(({ status }) => status === "rejected"))
      throw (results[0] as PromiseRejectedResult).reason;
    return groups.map((group) =>
      group.flatMap((result) => (result.status === "fulfilled" ? result.value : [])),
    );
  }

  async learn(): Promise<Diagnostics> {
    return { kl: 0, entropy: 0, clip_fraction: 0 };
  }

  async close(): Promise<void> {
    await this.#solver.close?.();
  }

  #finish(reference: ReferenceSolution, signal: AbortSignal): Promise<PromiseSettledResult<Attempt>[]> {
    const { length } = reference.steps;
    // The last step may do nothing but state the answer.
    const at = Math.max(0, length - this.#random.int(2, MOST_STEPS_LEFT));
    const prefix = reference.steps.slice(0, at);
    const path = { ...rootPath(reference.problem), text: prefix.map((step) => `${step}\n\n`).join("") };
    const options = { ...SAMPLING, n: this.batch.attempts, seed: this.#random.int(0, 2 ** 30) };
    return Promise.allSettled(
      this.#solver.extend(path, options, signal).map(async (continuation) => {
        const { text, state } = await continuation;
        // An empty step has no answer, so the oracle abstains on one that was cut off.
        const ending = state === "finished" ? partThinking(text.slice(path.text.length)).text.trim() : "";
        return { reference, at, steps: [...prefix, ending], kind: SAMPLED };
      }),
    );
  }
}
