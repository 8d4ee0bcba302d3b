import { writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { diskShortage, formatBytes } from "../../core/disk.js";
import { StepwiseError } from "../../core/errors.js";
import { progressOf } from "../../core/progress.js";
import { validate } from "../../core/validate.js";
import { MANIFEST_FORMAT, Manifest, readModelJson } from "../../prm/manifest.js";
import { probedLayers } from "../../prm/reader.js";
import type { Template } from "../../prm/template.js";
import type { WorkerOptions } from "../../python/worker.js";
import { decoderOf } from "../../runtime/build/decoder.js";
import { networkBytes, writeNetwork } from "../../runtime/build/network.js";
import { openSafetensors } from "../../runtime/build/safetensors.js";
import type { Dtype } from "../../runtime/build/weight-file.js";
import { requireDevice, resolveDevice } from "../../runtime/device.js";
import { claimFolder, writeModelFolder } from "../model-folder.js";
import { checkTokens, tryFolder } from "./check.js";
import { type Checkpoint, openCheckpoint } from "./checkpoint.js";
import { type Choice, chooseDescription } from "./choose.js";
import { type Description, readDescription } from "./description.js";
import { type HeadRows, rowsOf, templateOf } from "./resolve.js";
import { requireRoom } from "./room.js";
import { asSafetensors, shardsOf } from "./shards.js";
import { readTokenizer } from "./tokenizer.js";
import { fingerprintOf, prmWeights } from "./weights.js";

export interface ImportOptions extends Choice, Omit<WorkerOptions, "notify"> {
  /** A hub name or a folder, as is `tokenizer`. */
  readonly source: string;
  readonly revision?: string;
  readonly tokenizer?: string;
  readonly out: string;
  readonly name?: string;
  /** A file with a description, in place of a preset. */
  readonly manifest?: string;
  readonly dtype: Dtype;
  /** Where the result is tried. */
  readonly device: string;
  readonly threads?: number;
}

/** Turns a published PRM into a model folder, which gets its manifest only once it has scored a sample. */
export async function importPrm(options: ImportOptions, signal: AbortSignal): Promise<Manifest> {
  const { name, manifest, preset } = options;
  if (name !== undefined) validate(Manifest.shape.name, name, { code: "invalid_config", subject: "--name" });
  if (manifest && preset) throw new StepwiseError("invalid_config", "Give --preset or --manifest, not both.");
  const given = manifest === undefined ? undefined : await readDescription(manifest);
  await claimFolder(options.out);
  return convert(options, given, signal).catch((error) => {
    throw diskShortage(error) ?? error;
  });
}

async function convert(
  options: ImportOptions,
  given: Description | undefined,
  signal: AbortSignal,
): Promise<Manifest> {
  const { dtype, device, threads, notify } = options;
  const out = resolve(options.out);
  await requireDevice(device);
  notify(`Reading ${options.source}.`);
  const checkpoint = await openCheckpoint(options.source, options.revision, notify, signal);
  const { source, commit } = checkpoint;
  // `auto_map` names the model's own code, which the trainer must never be led to.
  const { auto_map, ...config } = Object(await readModelJson(await checkpoint.fetch("config.json")));
  const decoder = decoderOf(config, source);
  const withTokenizer = options.tokenizer
    ? await openCheckpoint(options.tokenizer, undefined, notify, signal)
    : checkpoint;
  const { description, template, head, tokenizerFile } = await promptOf(withTokenizer, (chats) =>
    chooseDescription(source, config, chats, given, options),
  );

  const plan = {
    decoder,
    dtype,
    ...(template.question && { probed: probedLayers(decoder.architecture.layers) }),
  };
  const [shards, bytes] = [await shardsOf(checkpoint), networkBytes(plan)];
  const onCpu = (await resolveDevice(device)).device === "cpu";
  await requireRoom({ checkpoint, shards, out, dtype, bytes, onCpu });
  const files: string[] = [];
  for (const shard of shards) files.push(await checkpoint.fetch(shard));

  const training = { imported: commit ? `${source}@${commit}` : basename(source), weights: "", dtype };
  const writeGraph = async (folder: string): Promise<void> => {
    const stored = await openSafetensors(await asSafetensors(files, folder, options, signal));
    const { weights, prefix, headWidths } = await prmWeights(stored, decoder, head);
    training.weights = await fingerprintOf(stored);
    notify(`Writing about ${formatBytes(bytes.disk)} of ${dtype}.`);
    await writeNetwork(folder, { ...plan, weights }, signal, progressOf("Writing", bytes.disk, notify));
    // For the trainer, which rebuilds the network, and writes adapters that fit the published model.
    const stepwise = { source, revision: commit ?? null, dtype, prefix, head_widths: headWidths };
    await writeFile(join(folder, "config.json"), JSON.stringify({ ...config, stepwise }, null, 2));
    await writeFile(join(folder, "tokenizer.json"), tokenizerFile);
  };
  const check = (folder: string): Promise<void> => {
    notify("Scoring a sample.");
    return tryFolder({ folder, device, threads }, signal);
  };
  const draft = {
    format: MANIFEST_FORMAT,
    name: options.name ?? description.name ?? nameOf(source),
    template,
    head,
    architecture: decoder.architecture,
    context_length: Math.min(description.context_length ?? Number.POSITIVE_INFINITY, decoder.contextLength),
    // A chat model can be talked round, so it is shown no asides.
    ...(template.question && { plain: true }),
    threshold: description.threshold ?? 0.5,
    aggregate: description.aggregate ?? "min",
    training,
  } as const;
  return writeModelFolder(writeGraph, out, undefined, draft, check);
}

/** The tokenizer goes no further: the collector would walk its tables over and over, and treble the time of a conversion. */
async function promptOf(
  checkpoint: Checkpoint,
  choose: (chats: boolean) => Description,
): Promise<{ description: Description; template: Template; head: HeadRows; tokenizerFile: string }> {
  const tokenizer = await readTokenizer(checkpoint);
  const description = choose(tokenizer.chats);
  const [template, head] = [templateOf(tokenizer, description), rowsOf(tokenizer, description)];
  checkTokens(tokenizer, template);
  return { description, template, head, tokenizerFile: JSON.stringify(tokenizer.definition) };
}

function nameOf(source: string): string {
  const name = basename(source).toLowerCase();
  return name.replace(/[^\w.-]+/g, "-").replace(/^\W+/, "") || "imported";
}
