import type { InferenceSession, Tensor } from "onnxruntime-node";
import { messageOf, StepwiseError } from "../core/errors.js";
import { DeviceStates } from "./device-states.js";
import { HostStates } from "./host-states.js";
import { CPU_LIMITS, GPU_LIMITS, Pack, type PackLimits } from "./pack.js";
import { type Architecture, PackTensors, type States, stateDims } from "./pack-tensors.js";
import { toPieces } from "./piece.js";
import type { Computed } from "./prefix-cache.js";
import type { Opened } from "./session.js";

/** A GPU that was lost, or ran out of memory, is not to be trusted again by the process that it happened to. */
export class GpuFailure extends StepwiseError {
  constructor(cause: unknown) {
    const message =
      `The PRM failed on its GPU (${messageOf(cause).trim()}), and will be loaded again. ` +
      "If the GPU's memory ran out, lower --prefix-cache-mb.";
    super("prm_unavailable", message, { cause });
  }
}

/** An ONNX session that keeps the PRM graph contract. */
export class Graph {
  readonly limits: PackLimits;
  readonly #session: InferenceSession;
  readonly #onGpu: boolean;
  readonly #shape: Architecture;
  readonly #states: States;
  readonly #tensors = new PackTensors();

  /** Tries the graph once, so that one which does not fit its manifest or its device is refused before it serves. */
  static async checked(opened: Opened, shape: Architecture, folder: string): Promise<Graph> {
    const graph = new Graph(opened, shape);
    const trial = new Pack(graph.limits);
    trial.add(toPieces("", [0, 0], [[0]]), []);
    const [result] = await graph.run(trial).catch((error) => {
      throw refusal(error instanceof GpuFailure ? error.cause : error, folder);
    });
    result?.state.dispose();
    return graph;
  }

  private constructor({ session, device }: Opened, shape: Architecture) {
    this.#session = session;
    this.#onGpu = device !== "cpu";
    this.#shape = shape;
    this.#states = device === "webgpu" ? new DeviceStates(shape) : new HostStates(shape);
    this.limits = this.#onGpu ? GPU_LIMITS : CPU_LIMITS;
  }

  /** One result for each of the pack's new pieces, in order. */
  async run(pack: Pack): Promise<Computed[]> {
    const past = await this.#onDevice(this.#states.join(pack));
    const outputs = await this.#onDevice(this.#session.run({ ...this.#tensors.inputs(pack), past }));
    try {
      const logits = floats(outputs, "logits", [pack.fresh.size]).data as Float32Array;
      const present = floats(outputs, "present", stateDims(this.#shape, pack.freshTokens));
      if (logits.some(Number.isNaN)) throw new Error("`logits` holds NaN.");
      const states = await this.#onDevice(this.#states.cut(pack, present));
      return states.map((state, index) => ({ state, logit: logits[index] as number }));
    } finally {
      past.dispose();
      outputs.present?.dispose();
    }
  }

  #onDevice<T>(work: Promise<T>): Promise<T> {
    return work.catch((cause) => Promise.reject(this.#onGpu ? new GpuFailure(cause) : cause));
  }
}

function floats(outputs: InferenceSession.ReturnType, name: string, dims: readonly number[]): Tensor {
  const tensor = outputs[name];
  const found = tensor ? `${tensor.type}[${tensor.dims}]` : "missing";
  const wanted = `float32[${dims}]`;
  if (found !== wanted) throw new Error(`\`${name}\` should be ${wanted}, but is ${found}.`);
  return tensor as Tensor;
}

function refusal(cause: unknown, folder: string): StepwiseError {
  const reason = messageOf(cause).trim();
  if (reason.includes("requires f16")) {
    const message =
      `The model in ${folder} is float16, and this WebGPU adapter has no shader-f16. ` +
      "Import it with --dtype float32, or pass --device cpu.";
    return new StepwiseError("invalid_config", message, { cause });
  }
  const message =
    `The graph in ${folder} does not fit its manifest: ${reason}\n` +
    "Export the model again, or mend `architecture` in manifest.json.";
  return new StepwiseError("invalid_model", message, { cause });
}
