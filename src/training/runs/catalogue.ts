import { StepwiseError } from "../../core/errors.js";
import { BUILT_IN_GENERATORS, type Run, type RunRequest } from "../../core/run-schema.js";
import { excerpt } from "../../core/validate.js";
import type { RunPlan } from "./states.js";

/** What the operator lets a run use. A request picks by name, so it can never reach a path or the hub. */
export interface Catalogue {
  /** A name may come several times, for several files. */
  readonly datasets: readonly (readonly [name: string, path: string])[];
  readonly generators: readonly (readonly [name: string, model: string])[];
  readonly defaults: Pick<Run, "data" | "gate_data" | "generator" | "max_seconds">;
}

export function planRun(
  request: RunRequest & Pick<Run, "prm" | "trigger">,
  { datasets, generators, defaults }: Catalogue,
): RunPlan {
  const files = (param: "data" | "gate_data"): string[] => {
    const names = request[param];
    if (names === undefined) return defaults[param];
    return [...new Set([names].flat().flatMap((name) => lookUp(datasets, name, param, "--dataset")))];
  };
  const [generator = defaults.generator] =
    request.generator === undefined
      ? []
      : lookUp(
          [...generators, ...BUILT_IN_GENERATORS.map((name) => [name, name] as const)],
          request.generator,
          "generator",
          "--named-generator",
        );
  const max_seconds = request.max_seconds ?? defaults.max_seconds;
  return { ...request, data: files("data"), gate_data: files("gate_data"), generator, max_seconds };
}

function lookUp(entries: Catalogue["datasets"], name: string, param: string, flag: string): string[] {
  const values = entries.filter(([each]) => each === name).map(([, value]) => value);
  if (values.length > 0) return values;
  const known = [...new Set(entries.map(([each]) => each))].join(", ");
  const remedy = `${known ? `Use one of: ${known}; or add` : "Add"} it with the server's ${flag} NAME=….`;
  const message = `\`${param}\` takes configured names, and \`${excerpt(name)}\` is not one. ${remedy}`;
  throw new StepwiseError("invalid_request", message, { param });
}
