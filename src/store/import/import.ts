import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { diskShortage, formatBytes, requireDisk } from "../../core/disk.js";
import { StepwiseError } from "../../core/errors.js";
import { validate } from "../../core/validate.js";
import { MANIFEST_FORMAT, Manifest } from "../../prm/manifest.js";
import type { Published } from "../../python/import-verbs.js";
import { type TrainerWorker, type WorkerOptions, withWorker } from "../../python/worker.js";
import { claimFolder, writeModelFolder } from "../model-folder.js";
import { checkExport, referenceOf } from "./check.js";
import { BYTES_EACH, type Description, type Dtype, readDescription } from "./description.js";
import { findPreset, PRESETS, type Preset, presetNames, trlPreset, usualSeparator } from "./presets.js";
import { whileFilling } from "./progress.js";
import { rowsOf, templateOf } from "./resolve.js";

const HUB_NAME = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

export interface ImportOptions extends WorkerOptions {
  /** A hub name or a folder, as is `tokenizer`. */
  readonly source: string;
  readonly revision?: string;
  readonly tokenizer?: string;
  readonly out: string;
  readonly name?: string;
  readonly preset?: Preset;
  /** A file with a description, in place of a preset. */
  readonly manifest?: string;
  readonly stepSeparator?: string;
  readonly dtype: Dtype;
  /** Keeps even small weights in a file beside the graph, as those over 2 GB must be. */
  readonly externalData?: boolean;
  /** Where the export is checked. */
  readonly device: string;
  readonly threads?: number;
  readonly notify: (message: string) => void;
}

/** Turns a published PRM into a model folder, which gets its manifest only if it scores as PyTorch does. */
export async function importPrm(options: ImportOptions, signal: AbortSignal): Promise<Manifest> {
  const { name, manifest, preset } = options;
  if (name !== undefined) validate(Manifest.shape.name, name, { code: "invalid_config", subject: "--name" });
  if (manifest && preset) throw new StepwiseError("invalid_config", "Give --preset or --manifest, not both.");
  const given = manifest === undefined ? undefined : await readDescription(manifest);
  const located = {
    ...options,
    source: locate(options.source),
    tokenizer: options.tokenizer && locate(options.tokenizer),
  };
  await claimFolder(options.out);
  return withWorker(options, signal, (worker) => convert(worker, located, given, signal)).catch((error) => {
    throw diskShortage(error) ?? error;
  });
}

async function convert(
  worker: TrainerWorker,
  options: ImportOptions,
  given: Description | undefined,
  signal: AbortSignal,
): Promise<Manifest> {
  const { source, revision, tokenizer, dtype, threads, notify } = options;
  const out = resolve(options.out);
  notify(`Reading ${source}.`);
  const model = await worker.call("importer.load", { source, revision, tokenizer, threads }, signal);
  const description = descriptionFor(options, model, given);
  const template = await templateOf(worker, description, model.bos, signal);
  const head = await rowsOf(worker, description, signal);
  const bytes = model.parameters * BYTES_EACH[dtype];
  await requireDisk(out, bytes, "The import");

  if (model.downloads) {
    notify("Downloading the weights.");
    const report = (done: number): void => notify(`Downloaded ${formatBytes(done)}.`);
    await whileFilling(model.downloads, report, worker.call("importer.download", {}, signal));
  }
  notify("Scoring a sample in PyTorch.");
  const reference = await referenceOf(worker, template, head, signal);

  let gap = 0;
  const writeGraph = (folder: string): Promise<unknown> => {
    notify(`Writing about ${formatBytes(bytes)} of ${dtype}.`);
    const request = { folder, head, dtype, external_data: options.externalData ?? false };
    const report = (done: number): void => notify(`Wrote ${formatBytes(done)} of ${formatBytes(bytes)}.`);
    return whileFilling(folder, report, worker.call("importer.export", request, signal));
  };
  const check = async (folder: string): Promise<void> => {
    notify("Scoring the sample with the export.");
    gap = await checkExport(folder, reference, { ...options, template }, signal);
  };
  const draft = {
    format: MANIFEST_FORMAT,
    name: options.name ?? description.name ?? nameOf(source),
    template,
    head,
    architecture: model.architecture,
    context_length: Math.min(description.context_length ?? Number.POSITIVE_INFINITY, model.context_length),
    threshold: description.threshold ?? 0.5,
    aggregate: description.aggregate ?? "min",
    training: { imported: model.revision ? `${source}@${model.revision}` : basename(source), dtype },
  } as const;
  const manifest = await writeModelFolder(writeGraph, out, undefined, draft, check);
  notify(`Its scores are within ${gap.toPrecision(1)} of PyTorch's.`);
  return manifest;
}

function descriptionFor(
  options: ImportOptions,
  { classes }: Published,
  given: Description | undefined,
): Description {
  const { source, stepSeparator, notify } = options;
  const name = `${basename(dirname(source))}/${basename(source)}`;
  const preset = given ? undefined : (options.preset ?? findPreset(name, classes));
  if (preset === "trl") {
    const separator = stepSeparator ?? usualSeparator(name);
    notify(
      `Using the preset trl. Its --step-separator, ${JSON.stringify(separator)}, must be that of training.`,
    );
    return trlPreset(separator);
  }
  if (stepSeparator !== undefined) {
    throw new StepwiseError("invalid_config", "--step-separator applies only to the preset trl. Remove it.");
  }
  if (given) return given;
  if (!preset) {
    throw new StepwiseError(
      "invalid_config",
      `No preset is known for ${source}. Give --preset (${presetNames.join(", ")}), or describe it with --manifest.`,
    );
  }
  notify(`Using the preset ${preset}.`);
  return PRESETS[preset];
}

/** The worker has a working folder of its own. */
function locate(source: string): string {
  if (existsSync(source)) return resolve(source);
  if (HUB_NAME.test(source)) return source;
  throw new StepwiseError("invalid_config", `${source} is neither a folder nor a hub name. Check it.`);
}

function nameOf(source: string): string {
  const name = basename(source).toLowerCase();
  return name.replace(/[^\w.-]+/g, "-").replace(/^\W+/, "") || "imported";
}
