import { z } from "zod";
import { limits } from "../../core/limits.js";
import { type SolveRequest, type SolveResult, StopReason } from "../../core/solve-schema.js";
import type { Solver } from "../../core/solver.js";
import type { Verifier } from "../../core/verifier.js";
import { seedAt } from "../../search/seed.js";
import { solve } from "../../search/solve.js";

export interface SearchModels {
  readonly solver: Solver;
  readonly verifier: Verifier;
}

const Answers = z.array(z.string().nullable());

const Samples = z.object({
  /** One for each sample drawn; null where it gave none, or was cut off. */
  answers: Answers,
  tokens: z.number(),
});
type Samples = z.infer<typeof Samples>;

/** A search and its baseline on one problem. It holds answers and no grades, so it outlives a mended reference. */
export const Attempt = z.object({
  search: z.object({
    answer: z.string().nullable(),
    solution: z.string().nullable(),
    answers: Answers,
    /** Finished solutions that the PRM could not read, or had no time to. */
    unscored: z.number(),
    stop_reason: StopReason,
    tokens: z.number(),
    prm_tokens: z.number(),
    seconds: z.number(),
  }),
  vote: Samples,
});
export type Attempt = z.infer<typeof Attempt>;

export async function attempt(
  request: SolveRequest,
  models: SearchModels,
  signal: AbortSignal,
): Promise<Attempt> {
  const start = performance.now();
  const result = await solve(request, models, signal);
  const { answer, solution, candidates, stop_reason, usage } = result;
  const tokens = usage.solver_completion_tokens;
  const search = {
    answer,
    solution,
    answers: candidates.map((candidate) => candidate.answer),
    unscored: dueScores(result).filter(({ score }) => score === null).length,
    stop_reason,
    tokens,
    prm_tokens: usage.prm_tokens,
    seconds: (performance.now() - start) / 1000,
  };
  // These drew plain, independent samples, so voting on the same ones costs nothing and pairs best.
  const { strategy, repair, cancel_refuted } = request;
  const independent = strategy === "majority" || (strategy === "best_of_k" && !repair && !cancel_refuted);
  const vote = independent ? samplesOf(result, request.k) : await sampleUpTo(tokens, request, models, signal);
  return { search, vote };
}

/** A plain vote and `auto` leave all but the winner unscored by choice. */
function dueScores({ strategy, select, candidates, selected }: SolveResult): SolveResult["candidates"] {
  const isSparing = strategy === "auto" || (strategy === "majority" && select === "majority");
  return candidates.filter((_, at) => !isSparing || at === selected);
}

/**
 * Whole samples, for as long as one more is likely to bring the total nearer to `tokens`. A hard limit would cut
 * the last one, and so hand the vote less than the search had.
 */
async function sampleUpTo(
  tokens: number,
  request: SolveRequest,
  models: SearchModels,
  signal: AbortSignal,
): Promise<Samples> {
  const drawn: Samples = { answers: [], tokens: 0 };
  for (let k = 1; k > 0; ) {
    const seed = seedAt(request.seed ?? 0, `vote/${drawn.answers.length}`);
    const voting = {
      ...request,
      strategy: "majority",
      select: "majority",
      budget: undefined,
      k,
      seed,
    } as const;
    const more = samplesOf(await solve(voting, models, signal), k);
    drawn.answers.push(...more.answers);
    drawn.tokens += more.tokens;
    const count = drawn.answers.length;
    const affordable = Math.round((tokens - drawn.tokens) / (Math.max(drawn.tokens, 1) / count));
    // At most doubling, as a few short samples say little about the length of the next.
    k = Math.min(affordable, count, limits.k);
    if (more.tokens === 0) break;
  }
  return drawn;
}

function samplesOf({ candidates, usage, stop_reason }: SolveResult, k: number): Samples {
  // A search that a limit ended did not draw all that it meant to.
  const length = stop_reason === "completed" ? k : candidates.length;
  return {
    answers: Array.from({ length }, (_, index) => candidates[index]?.answer ?? null),
    tokens: usage.solver_completion_tokens,
  };
}
