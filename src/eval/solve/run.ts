import { codeFingerprint } from "../../core/fingerprint.js";
import { SolveRequest } from "../../core/solve-schema.js";
import { validate } from "../../core/validate.js";
import { pose } from "../../data/answer-form.js";
import type { Problem } from "../../data/problems.js";
import { type RunOptions, runItems } from "../../data/run-items.js";
import { seedAt } from "../../search/seed.js";
import { SCORING_CODE } from "../scoring.js";
import { Attempt, attempt, type SearchModels } from "./attempt.js";

export type AttemptedProblem = Problem & Attempt;

export interface SolveOptions extends RunOptions {
  /** The fields of a /solve request, but for its problem. */
  readonly search: Partial<SolveRequest>;
  /** Whatever tells this solver from another of the same name, such as its URL. */
  readonly solverSetup?: unknown;
}

export async function solveProblems(
  problems: readonly Problem[],
  models: SearchModels,
  options: SolveOptions,
  signal: AbortSignal,
): Promise<AttemptedProblem[]> {
  const { search, solverSetup } = options;
  const items = problems.map(pose).map((problem) =>
    // Seeded by the problem, so that its samples are the same in any subset or order.
    validate(
      SolveRequest,
      { ...search, problem, seed: seedAt(search.seed ?? 0, problem) },
      { subject: "The search" },
    ),
  );
  const setup = {
    prm: models.verifier.id,
    solver: [models.solver.name, solverSetup],
    code: codeFingerprint([...SCORING_CODE, "solver", "search", "eval/solve"]),
  };
  const work = (request: SolveRequest, stop: AbortSignal): Promise<Attempt> => attempt(request, models, stop);
  const attempts = await runItems({ setup, items, schema: Attempt, work }, options, signal);
  return problems.map((problem, index) => ({ ...problem, ...(attempts[index] as Attempt) }));
}
