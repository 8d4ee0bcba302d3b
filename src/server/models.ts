import { StepwiseError } from "../core/errors.js";
import type { Solver } from "../core/solver.js";
import { excerpt } from "../core/validate.js";
import type { Verifier } from "../core/verifier.js";

/** The configured models. A request picks among them by name, and can never bring its own. */
export interface Models {
  readonly verifier: Verifier;
  readonly solver: Solver;
  /** Resolves with the PRM's device once it can score. */
  readonly ready: () => Promise<{ device: string }>;
}

/** `wanted` is a name, or `name@version`. */
export function pickVerifier({ verifier }: Pick<Models, "verifier">, wanted: string | undefined): Verifier {
  const [name] = verifier.id.split("@");
  if (wanted === undefined || wanted === verifier.id || wanted === name) return verifier;
  const message = `There is no PRM \`${excerpt(wanted)}\` here. Leave \`prm\` out, or use ${verifier.id}.`;
  throw new StepwiseError("not_found", message, { param: "prm" });
}

export async function pickSolver(
  { solver }: Models,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<Solver> {
  if (wanted === undefined) return solver;
  const name = (await solver.findName?.(signal)) ?? solver.name;
  if (wanted === name) return solver;
  const message = `There is no solver \`${excerpt(wanted)}\` here. Leave \`solver\` out, or use ${name}.`;
  throw new StepwiseError("not_found", message, { param: "solver" });
}
