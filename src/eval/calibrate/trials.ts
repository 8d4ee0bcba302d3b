import { setImmediate as nextTurn } from "node:timers/promises";
import type { z } from "zod";
import { mean } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import { SolveRequest } from "../../core/solve-schema.js";
import type { Verification } from "../../core/verify-schema.js";
import { isCorrect } from "../../data/answer-form.js";
import { seedAt } from "../../search/seed.js";
import { type RecordedSample, replay } from "../replay/replay.js";
import { type Sample, type Sampled, tokensOf } from "./samples.js";
import type { Scores } from "./scores.js";

/** The fields of a search that are tried. */
export type Settings = Omit<z.input<typeof SolveRequest>, "problem"> & Pick<SolveRequest, "strategy" | "k">;

/** Means over the orders of one problem's samples. */
export interface Outcome {
  readonly right: number;
  /** Those of cancelled samples included. */
  readonly tokens: number;
  /** In seconds, or else in the time of a mean sample. */
  readonly wait: number;
  /** The seconds for which the PRM worked. */
  readonly scoring: number;
}

export interface Answered {
  readonly correct: boolean;
  readonly confidence: number;
  /** What the confidence was judged by. */
  readonly features: Readonly<Record<string, number>>;
}

export interface Run {
  readonly settings: Settings;
  /** One for each problem. */
  readonly outcomes: readonly Outcome[];
  /** The searches that gave an answer. */
  readonly answered: readonly Answered[];
}

export interface TrialOptions {
  readonly scores: Scores;
  readonly shuffles: number;
  readonly seed: number;
  /** For a pool with no durations: the tokens that make one unit of waiting. The PRM's time is then left out. */
  readonly tokensPerWait?: number;
  readonly answerPattern?: string;
  readonly onRun?: () => void;
}

/** Replays searches over some problems of a pool. All meet the samples in the same orders, so they are paired. */
export class Trials {
  readonly pool: readonly Sampled[];
  readonly #options: TrialOptions;
  readonly #signal: AbortSignal;
  readonly #problems: { problem: string; orders: RecordedSample[][]; grade: (answer: string) => boolean }[];
  readonly #runs = new Map<string, Run>();

  constructor(pool: readonly Sampled[], options: TrialOptions, signal: AbortSignal) {
    const { shuffles, seed, tokensPerWait } = options;
    this.pool = pool;
    this.#options = options;
    this.#signal = signal;
    this.#problems = pool.map((sampled) => {
      const timed = (sample: Sample): RecordedSample => {
        const tokens = tokensOf(sample);
        // A search that meets only empty samples blames its solver, where here it has just found no answer.
        const cut = sample.cut || sample.text.trim() === "";
        return { ...sample, tokens, cut, time: tokensPerWait ? tokens / tokensPerWait : sample.seconds };
      };
      const grades = new Map<string, boolean>();
      return {
        problem: sampled.problem,
        orders: ordersOf(sampled, shuffles, seed).map((samples) => samples.map(timed)),
        grade(answer) {
          if (!grades.has(answer)) grades.set(answer, isCorrect(sampled, answer));
          return grades.get(answer) === true;
        },
      };
    });
  }

  async run(settings: Settings): Promise<Run> {
    const key = JSON.stringify(settings);
    const run = this.#runs.get(key) ?? (await this.#replay(settings));
    this.#runs.set(key, run);
    return run;
  }

  async runEach(settings: readonly Settings[]): Promise<Run[]> {
    const runs: Run[] = [];
    for (const each of settings) runs.push(await this.run(each));
    return runs;
  }

  async #replay(settings: Settings): Promise<Run> {
    const { scores, tokensPerWait, answerPattern, onRun } = this.#options;
    const outcomes: Outcome[] = [];
    const answered: Answered[] = [];
    for (const { problem, orders, grade } of this.#problems) {
      // A replay never waits, and would keep Ctrl-C from being heard.
      await nextTurn();
      this.#signal.throwIfAborted();
      // A problem with fewer samples gives all that it has.
      const k = Math.min(settings.k, orders[0]?.length ?? 0);
      const request = SolveRequest.parse({ ...settings, problem, k, answer_pattern: answerPattern });
      const searches: Outcome[] = [];
      for (const samples of orders) {
        let scoring = 0;
        const scoringTime = (verification: Verification): number => {
          const seconds = scores.secondsOf(verification);
          scoring += seconds;
          return tokensPerWait ? 0 : seconds;
        };
        const { result, wait, signs } = await replay(request, samples, scores.verifier, scoringTime);
        const correct = result.answer !== null && grade(result.answer);
        searches.push({
          right: Number(correct),
          tokens: result.usage.solver_completion_tokens,
          wait,
          scoring,
        });
        if (signs) answered.push({ correct, confidence: result.confidence, features: signs.features });
      }
      const of = (key: keyof Outcome): number => meanOf({ outcomes: searches }, key);
      outcomes.push({ right: of("right"), tokens: of("tokens"), wait: of("wait"), scoring: of("scoring") });
    }
    onRun?.();
    return { settings, outcomes, answered };
  }
}

/** They depend on the problem alone, and not on its place in a pool. */
export function ordersOf({ problem, samples }: Sampled, shuffles: number, seed: number): Sample[][] {
  const random = new Random(seedAt(seed, problem));
  return Array.from({ length: shuffles }, () => random.shuffled(samples));
}

export function columnOf({ outcomes }: Pick<Run, "outcomes">, key: keyof Outcome): number[] {
  return outcomes.map((outcome) => outcome[key]);
}

export function meanOf(run: Pick<Run, "outcomes">, key: keyof Outcome): number {
  return mean(columnOf(run, key));
}
