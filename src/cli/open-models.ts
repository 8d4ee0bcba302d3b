import { existsSync } from "node:fs";
import { StepwiseError } from "../core/errors.js";
import type { Solver } from "../core/solver.js";
import type { Verifier } from "../core/verifier.js";
import type { Aggregate } from "../core/verify-schema.js";
import { BUNDLED_PRM } from "../prm/manifest.js";
import { openPrm, type PrmSource } from "../prm/open.js";
import { type NamedPrm, PrmRegistry, remotePrm, servedAs } from "../prm/registry.js";
import { EmbeddedSolver } from "../solver/embedded/embedded-solver.js";
import type { OpenAiSolver } from "../solver/openai/openai-solver.js";
import type { Solvers } from "../solver/pick-solver.js";
import { type SolverOptions, solverOf } from "../solver/solver-of.js";
import { folderOf, isModelName } from "../store/by-name.js";
import { VersionStore } from "../store/versions/store.js";
import { VersionedPrm } from "../store/versions/versioned-prm.js";
import { dataDirOf } from "./data-dir.js";
import type { Settings } from "./flag.js";
import { noSuchName } from "./named-models.js";
import type { prmFlags, solverFlags } from "./shared-flags.js";
import { notify, stop } from "./terminal.js";

type PrmSettings = Settings<typeof prmFlags>;
type PrmChoice = Pick<PrmSettings, "prm" | "prms">;
type StoreSettings = Pick<PrmSettings, "dataDir" | "cacheDir" | "device" | "threads">;
type SolverSettings = Settings<typeof solverFlags>;
type ModelSettings = PrmSettings & SolverSettings;

/** All but `prm` are of the version that was live at the start, which stays so unless `prm` is told otherwise. */
export interface OpenPrm {
  readonly prm: NamedPrm;
  readonly verifier: Verifier;
  readonly threshold: number;
  readonly aggregate: Aggregate;
  /** Where its weights are. A remote PRM has none here. */
  readonly folder?: string;
}

/** `--prm` is a configured name, a folder or a hub name. A model that has no name here takes its manifest's. */
function defaultPrm({ prm, prms = new Map() }: PrmChoice): { name?: string; entry: PrmSource } {
  const name = prm ?? [...prms.keys()][0];
  const entry = name === undefined ? undefined : prms.get(name);
  if (entry) return { name, entry };
  if (prm !== undefined && prms.size > 0 && !existsSync(prm) && !isModelName(prm))
    throw noSuchName("prm", prm, [...prms.keys(), "a model folder"]);
  return { entry: { folder: prm } };
}

/** The default PRM's name and folder, for a command that trains it. */
export async function trainablePrm(
  settings: PrmChoice & StoreSettings,
): Promise<{ name: string; folder: string }> {
  const { name, entry } = defaultPrm(settings);
  if ("kind" in entry) {
    const message = `${name} runs elsewhere, so it cannot be trained here. Give --prm a model folder, or its name.`;
    throw new StepwiseError("invalid_config", message);
  }
  const store = await openStore(settings, entry.folder);
  return { name: name ?? store.name, folder: store.folderOf(store.root) };
}

/** Loads the default PRM's live version for as long as `use` runs. */
export async function withPrm<T>(settings: PrmSettings, use: (prm: OpenPrm) => Promise<T>): Promise<T> {
  const { name, entry } = defaultPrm(settings);
  if ("kind" in entry) {
    const verifier = await openPrm(entry, { name });
    const prm = remotePrm(name as string, verifier, { kind: entry.kind, model: entry.model });
    return use({ prm, verifier, threshold: verifier.recipe.threshold, aggregate: verifier.recipe.aggregate });
  }
  const runtime = {
    name,
    device: settings.device,
    threads: settings.threads,
    cacheBytes: settings.prefixCacheMb && settings.prefixCacheMb * 2 ** 20,
    stallSeconds: settings.prmStallSeconds,
  };
  const prm = await VersionedPrm.open(await openStore(settings, entry.folder), runtime, notify);
  const { version } = prm.live;
  const { threshold, aggregate, scorer } = prm.live.verifier.recipe;
  const verifier = servedAs(prm.name, prm.live.verifier);
  if (scorer?.fallback) notify(`${scorer.fallback}, so ${verifier.id} runs on the CPU.`);
  try {
    return await use({ prm, verifier, threshold, aggregate, folder: prm.store.folderOf(version) });
  } finally {
    await prm.close();
  }
}

/** Loads every configured PRM for as long as `use` runs. It is given the default one too. */
export function withPrms<T>(
  settings: PrmSettings,
  use: (prms: PrmRegistry, first: OpenPrm) => Promise<T>,
): Promise<T> {
  const others = [...(settings.prms?.keys() ?? [])].filter((name) => name !== defaultPrm(settings).name);
  return withPrm(settings, (first) => {
    if (others.includes(first.prm.name)) {
      const message = `The folder that --prm gives is named ${first.prm.name}, and so is one of \`prms\`. Rename that one.`;
      throw new StepwiseError("invalid_config", message);
    }
    const openRest = (open: NamedPrm[]): Promise<T> =>
      open.length === others.length
        ? use(new PrmRegistry([first.prm, ...open]), first)
        : withPrm({ ...settings, prm: others[open.length] }, ({ prm }) => openRest([...open, prm]));
    return openRest([]);
  });
}

async function openStore(settings: StoreSettings, model = BUNDLED_PRM): Promise<VersionStore> {
  const { cacheDir, device, threads } = settings;
  const folder = await folderOf(model, { cacheDir, device, threads, notify }, stop.signal);
  return VersionStore.open(dataDirOf(settings), folder);
}

/** The default PRM and solver. The solver does nothing until its first call, so nobody waits for it in vain. */
export function withModels<T>(
  settings: ModelSettings,
  use: (models: OpenPrm & { readonly solver: Solver }) => Promise<T>,
): Promise<T> {
  return withSolvers(settings, ({ all: [solver] }) => withPrm(settings, (prm) => use({ ...prm, solver })));
}

/** Every configured PRM and solver, and the default PRM's verifier. */
export function withAllModels<T>(
  settings: ModelSettings,
  use: (models: { prms: PrmRegistry; solvers: Solvers; verifier: Verifier }) => Promise<T>,
): Promise<T> {
  return withSolvers(settings, (solvers) =>
    withPrms(settings, (prms, { verifier }) => use({ prms, solvers, verifier })),
  );
}

async function withSolvers<T>(settings: ModelSettings, use: (solvers: Solvers) => Promise<T>): Promise<T> {
  const [first, firstName] = [createSolver(settings), defaultSolverName(settings)];
  const names = new Map<Solver, string>();
  for (const name of settings.solvers?.keys() ?? [])
    names.set(name === firstName ? first : createSolver({ ...settings, solver: name }), name);
  const all = [first, ...[...names.keys()].filter((solver) => solver !== first)] as const;
  try {
    return await use({ all, names });
  } finally {
    for (const solver of all) if (solver instanceof EmbeddedSolver) await solver.close();
  }
}

function defaultSolverName({ solver, solvers, solverUrl, solverModel }: SolverSettings): string | undefined {
  return solver ?? ((solverUrl ?? solverModel) ? undefined : [...(solvers?.keys() ?? [])][0]);
}

/** Of the default solver, whether it has a name or is given by the `--solver-…` flags. */
export function solverOptionsOf(settings: SolverSettings): SolverOptions {
  const name = defaultSolverName(settings);
  if (name === undefined) {
    return {
      url: settings.solverUrl,
      model: settings.solverModel,
      key: settings.solverKey,
      dialect: settings.solverDialect,
      concurrency: settings.solverConcurrency,
      timeoutSeconds: settings.solverTimeoutSeconds,
      retries: settings.solverRetries,
    };
  }
  const entry = settings.solvers?.get(name);
  if (!entry) throw noSuchName("solver", name, settings.solvers?.keys());
  return { ...entry, timeoutSeconds: entry["timeout-seconds"] };
}

export function createSolver(settings: ModelSettings): OpenAiSolver | EmbeddedSolver {
  const name = defaultSolverName(settings);
  return solverOf(solverOptionsOf(settings), { ...settings, notify }, name && `solvers.${name}`);
}
