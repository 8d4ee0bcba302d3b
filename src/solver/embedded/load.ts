import { availableParallelism } from "node:os";
import type { Llama } from "node-llama-cpp";
import { StepwiseError } from "../../core/errors.js";
import { rootCause } from "../root-cause.js";
import { ChatTokens, type Library } from "./chat-tokens.js";
import { Engine } from "./engine.js";
import { findModelFile, type HubOptions, standInModel } from "./model-file.js";

export interface EmbeddedSolverOptions extends HubOptions {
  /** A GGUF file's path, or a hub name: `owner/repo`, `owner/repo:QUANT` or `owner/repo/file.gguf`. */
  readonly model?: string;
  readonly device: "auto" | "cpu" | "cuda";
}

export const SEQUENCES = 8;
const longestContext = 4096;
/** Its attention state is seven times the default model's: 3.2 GB even so. */
const standInContext = 2048;

/** The library is checked first, so that nothing is downloaded that could not be run. */
export async function loadEngine(options: EmbeddedSolverOptions, signal: AbortSignal): Promise<Engine> {
  const library = await import("node-llama-cpp").catch(
    explain(
      "The embedded solver needs the optional package node-llama-cpp",
      "Run `npm install --include=optional`",
    ),
  );
  const llama = await startLlama(library, options);
  try {
    const { name, path } = await findModelFile(options.model, options, signal);
    options.notify(`Loading the solver ${name} on ${llama.gpu || "the CPU"}.`);
    return await loadModel(library, llama, name, path, signal).catch(
      explain(
        `Could not load the solver model ${path}`,
        "Check that it is a whole GGUF file that fits in memory",
      ),
    );
  } catch (error) {
    await llama.dispose();
    throw error;
  }
}

async function startLlama(library: Library, { device, notify }: EmbeddedSolverOptions): Promise<Llama> {
  const llama = await library
    .getLlama({
      gpu: device === "cpu" ? false : device,
      build: "never",
      progressLogs: false,
      logLevel: library.LlamaLogLevel.error,
      logger: (_, message) => notify(`llama.cpp: ${message.trim()}`),
    })
    .catch(
      device === "cuda"
        ? explain(
            "The embedded solver cannot use CUDA",
            "Install NVIDIA's driver and CUDA, pass --device cpu",
          )
        : explain("node-llama-cpp has no build for this machine", "Run `npm install --include=optional`"),
    );
  // llama.cpp's threads spin while they wait for each other, so one that shares a core with the PRM stalls them all.
  llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()) - 1);
  return llama;
}

async function loadModel(
  library: Library,
  llama: Llama,
  name: string,
  modelPath: string,
  signal: AbortSignal,
) {
  const model = await llama.loadModel({ modelPath, loadSignal: signal });
  const context = await model.createContext({
    sequences: SEQUENCES,
    contextSize: { max: name === standInModel ? standInContext : longestContext },
    threads: llama.maxThreads,
    // A batch cannot be interrupted, so its size is how long work goes on after an abort.
    batchSize: 256,
    createSignal: signal,
  });
  return new Engine(name, context, new ChatTokens(library, model));
}

function explain(problem: string, remedy: string): (cause: unknown) => never {
  return (cause) => {
    const message = `${problem} (${rootCause(cause)}). ${remedy}, or name a server with --solver-url.`;
    throw new StepwiseError("solver_unavailable", message, { cause });
  };
}
