import { StepwiseError } from "../core/errors.js";
import type { Solver } from "../core/solver.js";
import { excerpt } from "../core/validate.js";

/** A request picks a solver by name, and can never bring its own. */
export async function pickSolver(
  solver: Solver,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<Solver> {
  if (wanted === undefined) return solver;
  const name = (await solver.findName?.(signal)) ?? solver.name;
  if (wanted === name) return solver;
  const message = `There is no solver \`${excerpt(wanted)}\` here. Leave \`solver\` out, or use ${name}.`;
  throw new StepwiseError("not_found", message, { param: "solver" });
}
