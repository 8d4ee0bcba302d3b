import { EDITS } from "../core/run-schema.js";
import { Aggregate } from "../core/verify-schema.js";
import { STALL_SECONDS } from "../prm/scorers/local/watchdog.js";
import { dialectNames } from "../solver/openai/providers.js";
import {
  choice,
  type Flag,
  integer,
  matching,
  number,
  repeated,
  secret,
  text,
  toggle,
  withDefault,
} from "./flag.js";
import { namedPrms, namedSolvers } from "./named-models.js";

/** Each place takes CUDA, beside its `others`. */
export function device(
  help: string,
  others = ["auto", "cpu", "webgpu"],
): Flag<string> & { fallback: string } {
  const names = `${others.join(", ")}, cuda or cuda:N`;
  const pattern = new RegExp(`^(${others.join("|")}|cuda(:\\d+)?)$`);
  return withDefault("auto", matching("device", pattern, names, `${help}: ${names}`));
}

export const threads = integer(
  "CPU threads for the PRM (default: one for each core); in a container, give its CPU quota",
  1,
  1024,
);
export const cacheDir = text(
  "folder",
  "for converted PRMs, downloaded solvers and the trainer's packages (default: ~/.cache/stepwise)",
);
export const json = toggle("print JSON, for a program to read");
export const answerPattern = text("regex", "where the answer stands: the first group of the last match");

export const aggregate = choice(Aggregate.options, "how step scores become the solution's");

export const prmFlags = {
  prm: text(
    "name",
    "stepwise-base, a model folder, OWNER/MODEL[@REVISION] on the Hugging Face hub, or a name from --prms (default: the first of those, or stepwise-small)",
  ),
  prms: namedPrms,
  dataDir: text(
    "folder",
    "for model versions, feedback and training runs (default: $XDG_DATA_HOME/stepwise, or ~/.local/share/stepwise)",
  ),
  cacheDir,
  device: device("where the models run"),
  threads,
  prefixCacheMb: integer(
    "memory for the attention state of scored steps (default: room for 32,768 tokens, or 8,192 on WebGPU, within half of the free memory)",
  ),
  prmStallSeconds: number(
    `how long the PRM's process may make no progress before it is replaced (default: ${STALL_SECONDS})`,
    1,
  ),
};

export const runFlags = {
  gateData: repeated(text("file", "held-out labelled steps, on which a candidate must beat the live PRM")),
  generator: withDefault(
    EDITS,
    text("model", "who writes the errors: edits, solver, or a causal LM's hub name or folder"),
  ),
  trainLayers: integer("how many of the network's top layers a run trains, which needs Python (default: 0)"),
  keepVersions: withDefault(
    5,
    integer("trained versions to keep, besides any that is live, in use or marked", 1),
  ),
};
export const trainDevice = device("where to train (CUDA needs a driver for version 13)", ["auto", "cpu"]);

export const solverFlags = {
  solver: text("name", "a name from --solvers (default: the one that the next flags give, or the first)"),
  solvers: namedSolvers,
  solverUrl: matching(
    "url",
    /^https?:\/\/\S+$/i,
    "a URL such as http://localhost:8000/v1",
    "an OpenAI-compatible base URL, ending in /v1 (default: the embedded solver)",
  ),
  solverModel: text(
    "model",
    "the model at that URL (default: its first); without a URL, a GGUF's path or hub name",
  ),
  solverKey: secret("the solver's API key; OPENAI_* variables are never read"),
  solverDialect: withDefault("auto", choice(dialectNames, "how the solver continues a partial solution")),
  solverConcurrency: integer(
    "the most samples that the solver writes at once; relays do not count (default: 16)",
    1,
    4096,
  ),
  solverTimeoutSeconds: number(
    "the longest that a call to the solver may stay silent (default: 300)",
    0.1,
    86_400,
  ),
  solverRetries: integer("further tries after a solver's failure that may pass (default: 2)", 0, 10),
  cacheDir,
};
