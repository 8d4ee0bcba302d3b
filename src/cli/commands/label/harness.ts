import { StepwiseError } from "../../../core/errors.js";
import { version } from "../../../core/version.js";
import { counted } from "../../../eval/format.js";
import { findDoubt } from "../../../label/doubt.js";
import { type Item, readItems } from "../../../label/input.js";
import type { Meter, StepwiseRow } from "../../../label/outcome.js";
import { type LabelJob, runLabelling } from "../../../label/run.js";
import { type Solution, solutionOf } from "../../../label/solutions.js";
import type { Setup } from "../../../label/store.js";
import type { Settings } from "../../flag.js";
import { withPrm } from "../../open-models.js";
import { notify, print, progressOf } from "../../terminal.js";
import type { fileFlags, labelFlags } from "./flags.js";
import { type Llms, withLlms } from "./llms.js";
import { renderSummary } from "./view.js";

interface Method {
  readonly setup: Setup;
  readonly label: (solution: Solution, meter: Meter) => Promise<StepwiseRow>;
}

/** Labels the solutions in a file, or the solver's own solutions to its problems. */
export async function labelFile(
  { file, rollsOut }: { readonly file: string; readonly rollsOut: boolean },
  settings: Settings<typeof fileFlags>,
  prepare: (llms: Llms) => Promise<Method>,
  signal: AbortSignal,
): Promise<void> {
  const items = await readItems(file, { samples: settings.samples, needsAnswer: rollsOut });
  await withLlms(settings, async (llms) => {
    const method = await prepare(llms);
    const usesSolver = rollsOut || items.some(({ work }) => typeof work === "number");
    const job: LabelJob<Item> = {
      items,
      setup: { ...method.setup, ...(usesSolver && (await llms.solverSetup(signal))) },
      label: async (item, meter, doubt) =>
        method.label(doubt ? { ...item, ...doubt } : await solutionOf(item, llms.sampling, meter), meter),
    };
    if (!settings.leastSure) return label(job, settings, signal);
    await withPrm(settings, ({ verifier }) => {
      const doubt: LabelJob<Item>["doubt"] = async (item, meter) =>
        findDoubt(await solutionOf(item, llms.sampling, meter), verifier, meter.signal);
      return label(
        { ...job, doubt, setup: { ...job.setup, "--least-sure by": verifier.id } },
        settings,
        signal,
      );
    });
  });
}

export async function label<T>(
  job: LabelJob<T>,
  settings: Settings<typeof labelFlags>,
  signal: AbortSignal,
): Promise<void> {
  const { out, results = `${out}.progress`, concurrency, budget } = settings;
  const { summary, failure } = await runLabelling(
    { ...job, setup: { ...job.setup, "--seed": settings.seed, Stepwise: version } },
    { out, results, concurrency, budget, notify, progress: progressOf },
    signal,
  );
  print(settings.json ? JSON.stringify({ out, ...summary }) : renderSummary(summary, out));
  if (!failure) return;
  const message = `${failure.message} The same command will try the ${counted(summary.failed, "failed solution")} again.`;
  throw new StepwiseError(failure.code, message, { cause: failure });
}
