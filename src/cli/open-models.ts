import type { Solver } from "../core/solver.js";
import { BUNDLED_PRM } from "../prm/manifest.js";
import { OnnxScorer } from "../prm/onnx/onnx-scorer.js";
import { StepVerifier } from "../prm/step-verifier.js";
import type { Models } from "../server/models.js";
import { EmbeddedSolver } from "../solver/embedded/embedded-solver.js";
import { OpenAiSolver } from "../solver/openai/openai-solver.js";
import { defaultCacheDir } from "./cache-dir.js";
import type { Settings } from "./flag.js";
import type { prmFlags, solverFlags } from "./shared-flags.js";
import { notify } from "./terminal.js";

type PrmSettings = Settings<typeof prmFlags>;
type ModelSettings = PrmSettings & Settings<typeof solverFlags>;

/** Loads the PRM for as long as `use` runs. */
export async function withPrm<T>(
  settings: PrmSettings,
  use: (prm: Omit<Models, "solver">) => Promise<T>,
): Promise<T> {
  const scorer = await OnnxScorer.start({
    folder: settings.prm ?? BUNDLED_PRM,
    device: settings.device,
    threads: settings.threads,
    cacheBytes: settings.prefixCacheMb * 2 ** 20,
  });
  const { device, fallback } = scorer.loaded;
  if (fallback) notify(`${fallback}, so ${scorer.id} runs on the CPU.`);
  try {
    return await use({
      verifier: new StepVerifier(scorer),
      ready: () => scorer.ready().then(() => ({ device })),
    });
  } finally {
    await scorer.close();
  }
}

/** The solver does nothing until its first call, so nobody waits for it who does not need it. */
export async function withModels<T>(
  settings: ModelSettings,
  use: (models: Models) => Promise<T>,
): Promise<T> {
  const solver = createSolver(settings);
  try {
    return await withPrm(settings, (prm) => use({ ...prm, solver }));
  } finally {
    if (solver instanceof EmbeddedSolver) await solver.close();
  }
}

function createSolver(settings: ModelSettings): Solver {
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
