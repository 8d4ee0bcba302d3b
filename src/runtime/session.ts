import { existsSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { env, InferenceSession } from "onnxruntime-node";
import { messageOf, StepwiseError } from "../core/errors.js";
import { GRAPH_FILE } from "./build/network.js";
import { DATA_FILE } from "./build/weight-file.js";
import { unusable } from "./device.js";
import { nameEmbeddingNodes, renameDataFile } from "./onnx-model.js";

// Failures are thrown as well as logged, and we word them ourselves.
env.logLevel = "fatal";

export interface Opened {
  readonly session: InferenceSession;
  /** `cpu`, `webgpu` or `cuda:N`. */
  readonly device: string;
}

/** `device` is one that `resolveDevice` gave. */
export async function openSession(folder: string, device: string, threads?: number): Promise<Opened> {
  const file = join(folder, GRAPH_FILE.cpu);
  const forGpu = existsSync(join(folder, GRAPH_FILE.gpu)) ? join(folder, GRAPH_FILE.gpu) : file;
  let gpuError: unknown;
  if (device !== "cpu") {
    try {
      return await (device === "webgpu" ? onWebGpu(forGpu, threads) : onCuda(forGpu, device, threads));
    } catch (error) {
      gpuError = error;
    }
  }

  // Opened even where a GPU was required, so that a broken file is not blamed on the GPU.
  const session = await InferenceSession.create(file, optionsFor("cpu", threads)).catch((cause) => {
    const message = `Cannot load ${file} (${messageOf(cause)}). Copy or export the model again.`;
    throw new StepwiseError("invalid_model", message, { cause });
  });
  if (device === "cpu") return { session, device };
  await session.release();
  throw unusable(device, messageOf(gpuError));
}

async function onCuda(file: string, device: string, threads?: number): Promise<Opened> {
  const deviceId = Number(device.split(":")[1] ?? 0);
  const session = await InferenceSession.create(file, optionsFor({ name: "cuda", deviceId }, threads));
  return { session, device: `cuda:${deviceId}` };
}

/**
 * The embedding stays on the CPU. It is the largest tensor, a call reads only a few of its rows, and in an int8 model
 * it alone holds float16, which some adapters lack.
 */
async function onWebGpu(file: string, threads?: number): Promise<Opened> {
  let { model, names } = nameEmbeddingNodes(await readFile(file));
  // For a model in memory, onnxruntime follows no link out of the folder, and the hub's cache is made of such links.
  const link = resolve(dirname(file), DATA_FILE);
  const data = await realpath(link).catch(() => undefined);
  if (data) model = renameDataFile(model, basename(link), basename(data));
  const options = optionsFor({ name: "webgpu", forceCpuNodeNames: names }, threads, {
    model_external_initializers_file_folder_path: dirname(data ?? link),
  });
  const preferredOutputLocation = { present: "gpu-buffer" } as const;
  const session = await InferenceSession.create(model, { ...options, preferredOutputLocation });
  return { session, device: "webgpu" };
}

function optionsFor(
  provider: InferenceSession.ExecutionProviderConfig,
  threads?: number,
  session: Record<string, string> = {},
): InferenceSession.SessionOptions {
  return {
    executionProviders: [provider],
    logSeverityLevel: 4,
    // It plans memory for each shape of input, and packs seldom have the same one twice.
    enableMemPattern: false,
    ...(threads && { intraOpNumThreads: threads }),
    // Threads that spin between calls would starve a solver on the same cores.
    extra: { session: { force_spinning_stop: "1", ...session } },
  };
}
