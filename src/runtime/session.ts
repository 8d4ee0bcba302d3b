import { env, InferenceSession } from "onnxruntime-node";
import { messageOf, StepwiseError } from "../core/errors.js";

const CUDA_REMEDY =
  "It needs an NVIDIA driver, CUDA 12, cuDNN 9 and onnxruntime's CUDA libraries: see docs/gpu.md for the " +
  "one command that fetches them.";

// Failures are thrown as well as logged, and we word them ourselves.
env.logLevel = "fatal";

export interface Opened {
  readonly session: InferenceSession;
  /** `cpu` or `cuda:N`. */
  readonly device: string;
  /** Why `auto` did not get a GPU. */
  readonly fallback?: string;
}

/** `device` is `auto`, `cpu`, `cuda` or `cuda:N`. */
export async function openSession(file: string, device: string, threads?: number): Promise<Opened> {
  const open = (provider: InferenceSession.ExecutionProviderConfig): Promise<InferenceSession> =>
    InferenceSession.create(file, {
      executionProviders: [provider],
      logSeverityLevel: 4,
      // It plans memory for each shape of input, and packs seldom have the same one twice.
      enableMemPattern: false,
      ...(threads && { intraOpNumThreads: threads }),
      // Threads that spin between calls would starve a solver on the same cores.
      extra: { session: { force_spinning_stop: "1" } },
    });

  let cudaError: unknown;
  if (device !== "cpu") {
    const deviceId = Number(device.split(":")[1] ?? 0);
    try {
      // Asking for ["cuda", "cpu"] throws where CUDA is missing, so the fallback is ours to make.
      return { session: await open({ name: "cuda", deviceId }), device: `cuda:${deviceId}` };
    } catch (error) {
      cudaError = error;
    }
  }

  // Opened even where CUDA was required, so that a broken file is not blamed on the GPU.
  const session = await open("cpu").catch((cause) => {
    const message = `Cannot load ${file} (${messageOf(cause)}). Copy or export the model again.`;
    throw new StepwiseError("invalid_model", message, { cause });
  });
  if (device === "cpu") return { session, device };
  if (device === "auto") return { session, device: "cpu", fallback: "CUDA is not available" };
  await session.release();
  throw new StepwiseError(
    "invalid_config",
    `--device ${device} was asked for, but onnxruntime cannot use it. ${CUDA_REMEDY} ` +
      `Or pass --device cpu.\nonnxruntime said: ${messageOf(cudaError)}`,
  );
}
