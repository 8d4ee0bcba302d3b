import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { StepwiseError } from "../core/errors.js";
import { DEFAULT_RUN_SECONDS } from "../core/run-schema.js";
import { Feedback } from "../data/feedback.js";
import { Traffic } from "../data/traffic.js";
import type { PrmRegistry } from "../prm/registry.js";
import type { Services } from "../server/services.js";
import { VersionedPrm, withVersions } from "../store/versions/versioned-prm.js";
import { type Catalogue, planRun } from "../training/runs/catalogue.js";
import { RunSupervisor } from "../training/runs/supervisor.js";
import { isSchedule, startTriggers } from "../training/runs/triggers.js";
import { dataDirOf } from "./data-dir.js";
import { type Flag, integer, number, repeated, type Settings, text, toggle, withDefault } from "./flag.js";
import { solverOptionsOf } from "./open-models.js";
import { cacheDir, prmFlags, runFlags, type solverFlags, trainDevice } from "./shared-flags.js";
import { inform, notify, throttledNotify } from "./terminal.js";

function named(placeholder: string, help: string): Flag<[string, string]> {
  const parse = (value: string): [string, string] | undefined => {
    const [, name, target] = /^(\w[\w.-]*)=(.+)$/.exec(value) ?? [];
    return name && target ? [name, target] : undefined;
  };
  return { help, placeholder: `name=${placeholder}`, expects: `written as name=${placeholder}`, parse };
}

const schedule: Flag<string> = {
  help: "start a run at these local times; needs --gate-data",
  placeholder: "cron",
  expects: 'a cron pattern, such as "0 3 * * *" for 03:00 each day',
  parse: (value) => (isSchedule(value) ? value : undefined),
};

export const trainingFlags = {
  dataDir: prmFlags.dataDir,
  storeTraffic: toggle("store the solutions that are scored, to label later"),
  data: repeated(
    text("file", "what a run trains on, unless it names a dataset (default: generated problems)"),
  ),
  ...runFlags,
  dataset: repeated(named("file", "data that a run may ask for by name")),
  namedGenerator: repeated(named("model", "a generator that a run may ask for by name")),
  trainSchedule: schedule,
  trainAfterFeedback: integer("start a run after this many new corrections; needs --gate-data", 1),
  trainMaxSeconds: withDefault(
    DEFAULT_RUN_SECONDS,
    number("a run's time in updates, unless it says otherwise"),
  ),
  trainDevice,
  trainThreads: integer("CPU threads for a run (default: one for each core)", 1, 1024),
  cacheDir,
};
type TrainingSettings = Settings<typeof trainingFlags>;

/** Keeps the server's runs going, and starts them when it should, for as long as `use` runs. */
export async function withTraining<T>(
  settings: TrainingSettings & Settings<typeof solverFlags>,
  prms: PrmRegistry,
  use: (services: Omit<Services, "prms" | "solvers" | "responses">) => Promise<T>,
): Promise<T> {
  const dataDir = dataDirOf(settings);
  const catalogue = await catalogueOf(settings);
  const trained = prms.all.find((prm) => prm instanceof VersionedPrm);
  if (!trained && (settings.trainSchedule ?? settings.trainAfterFeedback) !== undefined) {
    const message =
      "Every PRM runs elsewhere, so none can be trained here. Remove --train-schedule and --train-after-feedback, or add a model folder.";
    throw new StepwiseError("invalid_config", message);
  }
  const feedback = new Feedback(dataDir);
  const runs = new RunSupervisor(dataDir, {
    withPrm: (name, lend) => lend(withVersions(prms.find(name))),
    feedback,
    machine: {
      trainLayers: settings.trainLayers,
      device: settings.trainDevice,
      threads: settings.trainThreads,
      cacheDir: settings.cacheDir,
      solver: solverOptionsOf(settings),
    },
    keepVersions: settings.keepVersions,
    onProgress: ({ id }, progress) => {
      if ("phase" in progress) inform(`Run ${id}: ${progress.phase}.`);
      if ("notice" in progress) (progress.isWarning ? notify : inform)(`Run ${id}: ${progress.notice}`);
    },
    onEnd: ({ id, status, reason }) =>
      (status === "failed" ? notify : inform)(`Run ${id}: ${status}. ${reason ?? ""}`.trim()),
  });
  await runs
    .sweep()
    .catch((error) => notify(`What killed runs left behind could not be removed (${error.message}).`));
  const stopTriggers = startTriggers(runs, feedback, {
    schedule: settings.trainSchedule,
    afterFeedback: settings.trainAfterFeedback,
    plan: planRun({ prm: (trained ?? prms.all[0]).name, promote: true, trigger: "request" }, catalogue),
    notify: throttledNotify(60),
  });
  const traffic = settings.storeTraffic ? new Traffic(dataDir, throttledNotify(60)) : undefined;
  try {
    return await use({ feedback, traffic, runs, catalogue });
  } finally {
    stopTriggers();
    await runs.close();
  }
}

/** A mistyped path is found now, and not by a run in the night. */
async function catalogueOf(settings: TrainingSettings): Promise<Catalogue> {
  const { data, gateData, dataset, namedGenerator, generator, trainMaxSeconds } = settings;
  for (const path of [...data, ...gateData, ...dataset.map(([, path]) => path)]) {
    if ((await stat(path).catch(() => undefined))?.isFile()) continue;
    const message = `There is no file ${resolve(path)}. Check --data, --gate-data and --dataset.`;
    throw new StepwiseError("invalid_config", message);
  }
  if (new Map(namedGenerator).size < namedGenerator.length)
    throw new StepwiseError("invalid_config", "--named-generator gives one name twice. Rename one.");
  return {
    datasets: dataset,
    generators: namedGenerator,
    defaults: { data, gate_data: gateData, generator, max_seconds: trainMaxSeconds },
  };
}
