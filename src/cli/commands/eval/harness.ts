import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, StepwiseError } from "../../../core/errors.js";
import type { Aggregate } from "../../../core/verify-schema.js";
import type { RunOptions } from "../../../data/run-items.js";
import { drawChart, type LineChart } from "../../../eval/line-chart.js";
import type { ScoreSource } from "../../../eval/scoring.js";
import { integer, number, type Settings, text, withDefault } from "../../flag.js";
import { withPrm } from "../../open-models.js";
import { json, prmFlags } from "../../shared-flags.js";
import { notify, print, progressOf } from "../../terminal.js";

export const evalFlags = {
  limit: integer("use a seeded sample of this many", 1),
  seed: withDefault(0, integer("repeats the sample and the intervals")),
  results: text(
    "file",
    "save each result here as it comes, and reuse it for the same text, PRM version and code",
  ),
  plots: text("folder", "write SVG plots here"),
  json: {
    ...json,
    help: "print JSON, where a figure is {value, low, high}, or null if the data cannot tell",
  },
};

export const scoringFlags = {
  recorded: text("name", "use the step scores recorded in the file under this name, and load no PRM"),
  threshold: number(
    "a step under this counts as wrong (default: the PRM's, or 0.5 for recorded scores)",
    0,
    1,
  ),
  concurrency: withDefault(4, integer("solutions scored at once", 1, 1024)),
  ...prmFlags,
};

type EvalSettings = Settings<typeof evalFlags>;

/** How a PRM's step scores are to be read. */
export interface Reading {
  readonly threshold: number;
  readonly aggregate: Aggregate;
}

export async function withSource<T>(
  settings: Settings<typeof scoringFlags>,
  use: (source: ScoreSource, reading: Reading) => Promise<T>,
): Promise<T> {
  const { recorded, threshold } = settings;
  if (recorded !== undefined) return use({ recorded }, { threshold: threshold ?? 0.5, aggregate: "min" });
  return withPrm(settings, (prm) =>
    use(prm.verifier, { threshold: threshold ?? prm.threshold, aggregate: prm.aggregate }),
  );
}

/** Makes the plots' folder too, so that a bad path is found before the work and not after it. */
export async function prepareRun(
  { results, concurrency, plots }: EvalSettings & { concurrency: number },
  noun: string,
): Promise<RunOptions> {
  if (plots !== undefined) await mkdir(plots, { recursive: true }).catch(cannotPlot);
  return { results, concurrency, notify, onProgress: progressOf(noun) };
}

export async function publish<Report>(
  settings: EvalSettings,
  report: Report,
  render: (report: Report) => string,
  charts: (report: Report) => Record<string, LineChart>,
): Promise<void> {
  print(settings.json ? JSON.stringify(report) : render(report));
  if (settings.plots === undefined) return;
  for (const [name, chart] of Object.entries(charts(report))) {
    const path = join(settings.plots, `${name}.svg`);
    await writeFile(path, drawChart(chart)).catch(cannotPlot);
    notify(`Wrote ${path}.`);
  }
}

function cannotPlot(cause: unknown): never {
  const message = `Cannot write the plots (${messageOf(cause)}). Give --plots another folder.`;
  throw new StepwiseError("invalid_config", message, { cause });
}
