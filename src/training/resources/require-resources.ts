import { existsSync } from "node:fs";
import { join } from "node:path";
import { availableMemory } from "../../core/available-memory.js";
import { formatBytes, requireDisk } from "../../core/disk.js";
import { StepwiseError } from "../../core/errors.js";
import { sum } from "../../core/numbers.js";
import { BUILT_IN_GENERATORS, SOLVER } from "../../core/run-schema.js";
import { type AnyManifest, hasNetwork } from "../../prm/manifest.js";
import { GRAPH_FILES } from "../../store/model-folder.js";
import { isReader } from "../frozen.js";
import { READINGS_BYTES } from "../game/network.js";
import type { GameOptions } from "../game/play.js";
import { needsPython } from "../game/setup.js";
import type { RunDataOptions } from "../run-data.js";
import { bytesOf, languageModelParameters, networkSize } from "./model-size.js";

const MB = 1e6;
const FLOAT = 4;
/** For the server's prefix cache and requests to grow into, and for the candidate that it may load. */
const SERVER_MEMORY = 500 * MB;
/** For feedback and the run's own record. */
const SERVER_DISK = 50 * MB;
/** Both peaked at about this, on Linux with a small PRM. */
const NODE = 600 * MB;
const PYTHON = 900 * MB;
/** Not measured. */
const CUDA = 1_500 * MB;
/** A narrow layer's activations outweigh its weights. */
const LEAST_ACTIVATIONS = 100 * MB;
/** Parsed rows, and the copies made of them, for each byte of a file. */
const DATA_GROWTH = 8;

type Job = RunDataOptions &
  Pick<GameOptions, "base" | "out" | "generator" | "solver" | "trainLayers" | "device">;

interface Need {
  readonly bytes: number;
  /** What would make it smaller. */
  readonly remedy?: string;
}

/** Refuses a run that would starve the server of memory or disk space. A GPU's own memory is not counted. */
export async function requireResources(
  job: Job,
  manifest: AnyManifest,
  available = availableMemory(),
  hasGpu = existsSync("/dev/nvidiactl"),
): Promise<void> {
  const modelBytes = await bytesOf([...GRAPH_FILES, "tokenizer.json"].map((file) => join(job.base, file)));
  // Only PyTorch can settle `auto`, and the estimate comes before it starts.
  const device = job.device === "auto" && hasGpu ? "cuda" : job.device;
  // Weights that learn come back from the trainer at up to twice their stored size, before the graph is built.
  await requireDisk(job.out, (job.trainLayers ? 3 : 1) * modelBytes + SERVER_DISK, "The run");

  const needs = await memoryNeeds({ ...job, device }, manifest, modelBytes);
  const total = sum(needs.map(({ bytes }) => bytes));
  job.notify(`The run needs about ${formatBytes(total)} of memory, and ${formatBytes(available)} is free.`);
  const lacking = total + SERVER_MEMORY - available;
  if (lacking <= 0) return;

  const remedies = needs
    .filter(({ bytes, remedy }) => remedy && bytes > lacking / 4)
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ remedy, bytes }) => `${remedy} (${formatBytes(bytes)} now), or `);
  throw new StepwiseError(
    "trainer_failed",
    `The run needs about ${formatBytes(total)} of memory and leaves ${formatBytes(SERVER_MEMORY)} for the server, ` +
      `but only ${formatBytes(available)} is free. To train, ${remedies.join("")}free ${formatBytes(lacking)} more.`,
  );
}

async function memoryNeeds(job: Job, manifest: AnyManifest, modelBytes: number): Promise<Need[]> {
  const onGpu = job.device.startsWith("cuda");
  const dataBytes = await bytesOf([...job.data, ...job.gateData, ...(job.feedback ? [job.feedback] : [])]);
  const wanted = hasNetwork(manifest) ? Math.min(job.trainLayers ?? 0, manifest.architecture.layers) : 0;
  const { perLayer, whole } = wanted > 0 ? await networkSize(job.base) : { perLayer: 0, whole: 0 };
  // A weight that learns has a gradient, two moments, its last step, its reference and its share of activations.
  const learning = onGpu ? 0 : wanted * (6 * FLOAT * perLayer + LEAST_ACTIVATIONS);
  return [
    { bytes: NODE + (needsPython(job) ? PYTHON + (onGpu ? CUDA : 0) : 0) },
    // Where layers learn, the trainer holds two copies of the network as it loads and exports, and then so does the gate.
    { bytes: wanted > 0 ? 2 * Math.max(FLOAT * whole, modelBytes) : modelBytes },
    { bytes: isReader(manifest) ? READINGS_BYTES : 0 },
    { bytes: DATA_GROWTH * dataBytes, remedy: "give less data" },
    { bytes: learning, remedy: "train fewer layers with --train-layers" },
    { bytes: await generatorNeed(job), remedy: "use a smaller generator such as `edits`" },
  ];
}

async function generatorNeed({ generator, solver, notify }: Job): Promise<number> {
  if (generator === SOLVER && !solver?.url)
    notify("The run loads its own copy of the embedded solver, which the estimate leaves out.");
  if (BUILT_IN_GENERATORS.includes(generator)) return 0;
  const parameters = await languageModelParameters(generator);
  if (parameters === 0) notify(`The size of ${generator} is not known, so the estimate leaves it out.`);
  // The weights, half as much again while they load, and activations and logits.
  return 1.5 * FLOAT * parameters + 1_000 * MB;
}
