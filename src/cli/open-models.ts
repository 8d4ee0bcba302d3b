import type { Solver } from "../core/solver.js";
import type { Verifier } from "../core/verifier.js";
import { BUNDLED_PRM, type Manifest } from "../prm/manifest.js";
import { EmbeddedSolver } from "../solver/embedded/embedded-solver.js";
import { OpenAiSolver } from "../solver/openai/openai-solver.js";
import { VersionStore } from "../training/versions/store.js";
import { VersionedPrm } from "../training/versions/versioned-prm.js";
import { defaultCacheDir } from "./cache-dir.js";
import { dataDirOf } from "./data-dir.js";
import type { Settings } from "./flag.js";
import type { prmFlags, solverFlags } from "./shared-flags.js";
import { notify } from "./terminal.js";

type PrmSettings = Settings<typeof prmFlags>;
type ModelSettings = PrmSettings & Settings<typeof solverFlags>;

export interface OpenPrm {
  readonly prm: VersionedPrm;
  /** These two are of the version that was live at the start, which stays so unless `prm` is told otherwise. */
  readonly verifier: Verifier;
  readonly manifest: Manifest;
}

export function openStore(settings: Pick<PrmSettings, "prm" | "dataDir">): Promise<VersionStore> {
  return VersionStore.open(dataDirOf(settings), settings.prm ?? BUNDLED_PRM);
}

/** Loads the PRM's live version for as long as `use` runs. */
export async function withPrm<T>(settings: PrmSettings, use: (prm: OpenPrm) => Promise<T>): Promise<T> {
  const runtime = {
    device: settings.device,
    threads: settings.threads,
    cacheBytes: settings.prefixCacheMb * 2 ** 20,
  };
  const prm = await VersionedPrm.open(await openStore(settings), runtime, notify);
  const { verifier, scorer } = prm.live;
  const { manifest, fallback } = scorer.loaded;
  if (fallback) notify(`${fallback}, so ${scorer.id} runs on the CPU.`);
  try {
    return await use({ prm, verifier, manifest });
  } finally {
    await prm.close();
  }
}

/** The solver does nothing until its first call, so nobody waits for it who does not need it. */
export async function withModels<T>(
  settings: ModelSettings,
  use: (models: OpenPrm & { readonly solver: Solver }) => Promise<T>,
): Promise<T> {
  const solver = createSolver(settings);
  try {
    return await withPrm(settings, (prm) => use({ ...prm, solver }));
  } finally {
    if (solver instanceof EmbeddedSolver) await solver.close();
  }
}

export function createSolver(settings: ModelSettings): OpenAiSolver | EmbeddedSolver {
  const { solverUrl: url, solverModel: model, solverKey: key, solverDialect: dialect } = settings;
  if (url !== undefined)
    return new OpenAiSolver({ url, model, key, dialect, concurrency: settings.solverConcurrency });
  return new EmbeddedSolver({
    model,
    cacheDir: settings.cacheDir ?? defaultCacheDir(),
    device: settings.device.split(":")[0] as "auto" | "cpu" | "cuda",
    hubUrl: process.env.HF_ENDPOINT || undefined,
    hubToken: process.env.HF_TOKEN || undefined,
    notify,
  });
}
