import { StepwiseError } from "../../core/errors.js";
import { type Limits, requireWithin } from "../../core/limits.js";
import { type ChatCompletionRequest, parseSearch, type SearchChoice } from "../../core/openai-schema.js";
import { StrategyName } from "../../core/solve-schema.js";
import type { Solver } from "../../core/solver.js";
import { findSolver, pickSolver, solverName } from "../../solver/pick-solver.js";
import type { Exchange } from "../route.js";

const SUFFIXES = [...StrategyName.options, "off"];
const SUFFIX = new RegExp(`@((?:${SUFFIXES.join("|")})(?::[^@]*)?)$`);

/** Who answers a request, and how. */
export interface Target {
  readonly solver: Solver;
  /** As the solver's server is to be told it. */
  readonly model: string;
  /** Undefined where the request leaves it to the operator. */
  readonly search: SearchChoice | undefined;
  /** The chat was written by us, from a request in another API. */
  readonly translated?: true;
}

/** A name that is no solver's goes to the default solver's server, which alone knows whether it has that model. */
export async function targetOf(
  request: Pick<ChatCompletionRequest, "model" | "search">,
  { solvers, limits, signal }: Exchange,
): Promise<Target> {
  const { name, search } = splitModel(request, limits);
  const named = findSolver(solvers, name);
  const wanted = search === "off" ? undefined : search?.solver;
  const solver = wanted === undefined && named ? named : await pickSolver(solvers, wanted, signal);
  if (name && !named && wanted === undefined && solver.findModels) return { solver, model: name, search };
  const listed = await solver.findModels?.(signal);
  return { solver, model: listed?.includes(name) ? name : solver.name, search };
}

/** Each solver with each suffix is there too, for the apps that only let a user choose from this list. */
export async function listModels({ solvers, signal }: Exchange): Promise<string[]> {
  const names = await Promise.all(solvers.all.map((solver) => solverName(solvers, solver, signal)));
  // A solver that has a name is listed even while its server is down.
  const models = (await solvers.all[0].findModels?.(signal).catch(() => [])) ?? [];
  const suffixed = names.flatMap((name) => SUFFIXES.map((suffix) => `${name}@${suffix}`));
  return [...new Set([...names, ...models, ...suffixed])];
}

function splitModel(
  { model = "", search }: Pick<ChatCompletionRequest, "model" | "search">,
  limits: Limits,
): { name: string; search: SearchChoice | undefined } {
  const suffix = SUFFIX.exec(model);
  if (!suffix) return { name: model, search: search ?? undefined };
  const [name, choice] = [model.slice(0, suffix.index), parseSearch(suffix[1] as string)];
  if (!choice)
    throw badModel(
      "The k in `model` must be a whole number above 0, as in `@beam:8`, and `@off` takes none.",
    );
  if (choice === "off") {
    if (search) throw badModel("`@off` turns search off, so it takes no `search`. Remove one or the other.");
    return { name, search: choice };
  }
  requireWithin(limits, "k", choice.k ?? 0, "model");
  return { name, search: { ...choice, ...search } };
}

function badModel(message: string): StepwiseError {
  return new StepwiseError("invalid_request", message, { param: "model" });
}
