import { StepwiseError } from "../core/errors.js";
import type { Solver } from "../core/solver.js";
import { excerpt } from "../core/validate.js";

/** The configured solvers, of which the first is the default. */
export interface Solvers {
  readonly all: readonly [Solver, ...Solver[]];
  /** The names that the operator gave. Every solver also answers to its model's name. */
  readonly names?: ReadonlyMap<Solver, string>;
}

/** What a request calls a solver. Only one with no configured name has to ask its server. */
export async function solverName({ names }: Solvers, solver: Solver, signal: AbortSignal): Promise<string> {
  return names?.get(solver) ?? (await solver.findName?.(signal)) ?? solver.name;
}

/** Among the names that are known without asking a server. */
export function findSolver({ all, names }: Solvers, wanted: string): Solver | undefined {
  return all.find((each) => names?.get(each) === wanted) ?? all.find(({ name }) => name === wanted);
}

/** A request picks a solver by name, and can never bring its own. */
export async function pickSolver(
  solvers: Solvers,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<Solver> {
  const { all } = solvers;
  if (wanted === undefined) return all[0];
  // Names that are known come first, so that a server which is down does not stand in another's way.
  const known = findSolver(solvers, wanted);
  if (known) return known;
  const offered = await Promise.all(all.map((solver) => solverName(solvers, solver, signal)));
  const found = all[offered.indexOf(wanted)];
  if (found) return found;
  const message = `There is no solver \`${excerpt(wanted)}\` here. Leave \`solver\` out, or use ${offered.join(" or ")}.`;
  throw new StepwiseError("not_found", message, { param: "solver" });
}
