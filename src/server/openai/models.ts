import type { Solver } from "../../core/solver.js";
import { pickSolver, solverName } from "../../solver/pick-solver.js";
import type { Exchange } from "../route.js";
import { suffixes, type Wish } from "./wish.js";

/** A name that nothing here has gets the default solver, as an app that changes only its base URL keeps its model. */
export async function pickModel(
  { name, search }: Wish,
  { solvers, signal }: Exchange,
): Promise<{ solver: Solver; model: string }> {
  const { all, names } = solvers;
  const named = all.find((each) => names?.get(each) === name) ?? all.find((each) => each.name === name);
  const wanted = typeof search === "object" ? search.solver : undefined;
  const solver = wanted === undefined ? (named ?? all[0]) : await pickSolver(solvers, wanted, signal);
  const models = await solver.findModels?.(signal);
  return { solver, model: models?.includes(name) ? name : solver.name };
}

/** Each solver with each suffix is there too, for the apps that only let a user choose from this list. */
export async function listModels({ solvers, signal }: Exchange): Promise<string[]> {
  const names = await Promise.all(solvers.all.map((solver) => solverName(solvers, solver, signal)));
  // A solver that has a name is listed even while its server is down.
  const models = (await solvers.all[0].findModels?.(signal).catch(() => [])) ?? [];
  const suffixed = names.flatMap((name) => suffixes.map((suffix) => `${name}@${suffix}`));
  return [...new Set([...names, ...models, ...suffixed])];
}
