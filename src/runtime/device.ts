import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { StepwiseError } from "../core/errors.js";
import { packagePath } from "../core/package-path.js";

/** CUDA can take many seconds to wake a GPU. A driver that takes longer is stuck. */
const PROBE_TIMEOUT_MS = 60_000;
const CUDA_NEEDS =
  "an NVIDIA driver, CUDA 13, cuDNN 9 and onnxruntime's CUDA libraries. --device webgpu needs only the driver";
const WEBGPU_NEEDS =
  "a GPU with room for the model, its driver and, on Linux, the Vulkan loader (libvulkan1)";

export interface Placement {
  /** `cpu`, `webgpu` or `cuda:N`. */
  readonly device: string;
  /** Why `auto` did not get a GPU. */
  readonly fallback?: string;
}

let probed: Promise<Placement> | undefined;

/** Where `auto`, `cpu`, `webgpu`, `cuda` or `cuda:N` runs a network. It loads no model, and `auto` is settled once. */
export async function resolveDevice(device: string): Promise<Placement> {
  if (device !== "auto") return { device: device === "cuda" ? "cuda:0" : device };
  probed ??= probe();
  return probed;
}

/** Tries a GPU that was named outright, so that a missing driver is found before a long download. */
export async function requireDevice(named: string): Promise<void> {
  if (named === "auto" || named === "cpu") return;
  const { device } = await resolveDevice(named);
  const { fallback } = await probe(device);
  if (fallback) throw unusable(device, fallback);
}

export function unusable(device: string, said: string): StepwiseError {
  const needs = device === "webgpu" ? WEBGPU_NEEDS : CUDA_NEEDS;
  const message = `onnxruntime cannot load the model on ${device}. It needs ${needs}: see docs/guides/gpu.md. Or pass --device cpu.\nonnxruntime said: ${said}`;
  return new StepwiseError("invalid_config", message);
}

/** In a process of its own, as a driver can crash or hang the one that loads it. */
async function probe(...named: string[]): Promise<Placement> {
  try {
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [packagePath("dist/runtime/probe-main.js"), ...named],
      {
        env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
        timeout: PROBE_TIMEOUT_MS,
        killSignal: "SIGKILL",
      },
    );
    // A driver may print lines of its own.
    return JSON.parse(/^\{"device".*/m.exec(stdout)?.[0] ?? "");
  } catch {
    return {
      device: "cpu",
      fallback: `The search for a GPU crashed or hung${named.length ? "" : " (--device webgpu or cuda shows why)"}`,
    };
  }
}
