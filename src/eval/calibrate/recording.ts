import pLimit from "p-limit";
import { hasCode, messageOf, StepwiseError } from "../../core/errors.js";
import { fingerprint } from "../../core/fingerprint.js";
import { limits } from "../../core/limits.js";
import { rootPath, type Solver } from "../../core/solver.js";
import { ResultsFile } from "../../data/results-file.js";
import type { RunOptions } from "../../data/run-items.js";
import { loopTokensAfter } from "../../search/sampler.js";
import { seedAt } from "../../search/seed.js";
import { promptFor } from "../../solver/prompt.js";
import { Sample, tokensOf } from "./samples.js";

/** A problem's samples in one round. They follow each other, so that the solver finds their prompt in its cache. */
const ROUND = 4;
/** After this many failures in a row, the solver is taken to be down. */
const MOST_FAILED = 8;

/** All that a sample depends on, apart from its problem. */
export interface Sampling {
  /** Whatever tells this solver from another, such as its name and URL. */
  readonly solver: unknown;
  readonly seed: number;
  readonly thinks: boolean;
  readonly temperature?: number;
  readonly maxTokens?: number;
}

/** A solver's samples, each saved as it ends. They are drawn in rounds, so whatever a break leaves is a fair pool. */
export class Recording {
  readonly #file: ResultsFile;
  readonly #sampling: Sampling;

  private constructor(file: ResultsFile, sampling: Sampling) {
    this.#file = file;
    this.#sampling = sampling;
  }

  static async open(path: string, sampling: Sampling): Promise<Recording> {
    const { solver, seed, thinks, temperature, maxTokens } = sampling;
    const run = fingerprint([solver, seed, thinks, temperature, maxTokens]);
    return new Recording(await ResultsFile.open(path, run), sampling);
  }

  /** Those of a problem's first `k` that are in hand. */
  samplesOf(problem: string, k: number): Sample[] {
    return Array.from({ length: k }, (_, at) => this.#saved(problem, at) ?? []).flat();
  }

  /** Draws what the problems lack of `k` samples each. One that fails is left for the next run. */
  async record(
    solver: Solver,
    problems: readonly string[],
    k: number,
    { concurrency = 1, notify, onProgress }: RunOptions,
    signal: AbortSignal,
  ): Promise<void> {
    const turns = Array.from({ length: Math.ceil(k / ROUND) }, (_, round) =>
      problems.map((problem) => {
        const places = Array.from({ length: ROUND }, (_, at) => ROUND * round + at);
        return { problem, places: places.filter((at) => at < k && !this.#saved(problem, at)) };
      }),
    ).flat();
    const wanted = turns.flatMap(({ places }) => places).length;
    const broken = new AbortController();
    const stop = AbortSignal.any([signal, broken.signal]);
    let [drawn, failedInARow] = [0, 0];
    let failure: unknown;

    await pLimit(concurrency).map(turns, async ({ problem, places }) => {
      try {
        for (const at of places) {
          stop.throwIfAborted();
          this.#file.append(keyOf(problem, at), await this.#draw(solver, problem, at, stop));
          failedInARow = 0;
          drawn++;
          onProgress?.(drawn, wanted);
        }
      } catch (error) {
        failure = error;
        if (hasCode(error, "context_exceeded")) return;
        if (!hasCode(error, "solver_unavailable") || ++failedInARow >= MOST_FAILED) broken.abort(error);
      }
    });
    signal.throwIfAborted();
    if (drawn === wanted) return;
    const reason: unknown = broken.signal.reason ?? failure;
    if (!(reason instanceof StepwiseError) || this.#file.found.size === 0) throw reason;
    const message = `${messageOf(reason)} Run again to draw the ${wanted - drawn} samples that are missing: the others are saved.`;
    if (broken.signal.aborted) throw new StepwiseError(reason.code, message, { cause: reason });
    notify?.(message);
  }

  #saved(problem: string, at: number): Sample | undefined {
    return Sample.safeParse(this.#file.found.get(keyOf(problem, at))).data;
  }

  /** As a search draws it, but that it is never dropped. */
  async #draw(solver: Solver, problem: string, at: number, signal: AbortSignal): Promise<Sample> {
    const { seed, thinks, temperature, maxTokens } = this.#sampling;
    const finished = this.samplesOf(problem, at).filter(({ cut }) => !cut);
    const loopTokens = loopTokensAfter(Math.max(0, ...finished.map(tokensOf)));
    const started = performance.now();
    const [sample] = solver.extend(
      rootPath(problem),
      {
        ...{ n: 1, until: "end", thinks, temperature },
        ...(maxTokens
          ? { maxTokens }
          : { maxTokens: limits.sampleTokens, isBackstop: true, loopTokens: () => loopTokens }),
        seed: seedAt(seed, `${at}/${problem}`),
        certainty: { window: limits.sampleTokens },
        onUsage: () => {},
      },
      signal,
    );
    const { text, state, tokens, certainties } = await (sample as NonNullable<typeof sample>);
    return {
      text,
      tokens,
      seconds: Number(((performance.now() - started) / 1000).toFixed(4)),
      certainties: certainties?.map((certainty) => Number(certainty.toFixed(2))),
      cut: state === "finished" ? undefined : true,
    };
  }
}

function keyOf(problem: string, at: number): string {
  return fingerprint([promptFor(problem), at]);
}
