import { type InferenceSession, Tensor } from "onnxruntime-node";
import { messageOf, StepwiseError } from "../core/errors.js";
import { Pack } from "./pack.js";
import { type Architecture, PackTensors } from "./pack-tensors.js";
import { toPieces } from "./piece.js";
import type { Computed } from "./prefix-cache.js";

/** An ONNX session that keeps the PRM graph contract. */
export class Graph {
  readonly #session: InferenceSession;
  readonly #shape: Architecture;
  readonly #tensors: PackTensors;

  /** Tries the graph once, so that one which does not fit its manifest is refused before it serves. */
  static async checked(session: InferenceSession, shape: Architecture, folder: string): Promise<Graph> {
    const graph = new Graph(session, shape);
    const trial = new Pack();
    trial.add(toPieces("", [0, 0], [[0]]), []);
    await graph.run(trial).catch((cause) => {
      const message =
        `The graph in ${folder} does not fit its manifest: ${messageOf(cause).trim()}\n` +
        "Export the model again, or mend `architecture` in manifest.json.";
      throw new StepwiseError("invalid_model", message, { cause });
    });
    return graph;
  }

  private constructor(session: InferenceSession, shape: Architecture) {
    this.#session = session;
    this.#shape = shape;
    this.#tensors = new PackTensors(shape);
  }

  /** One result for each of the pack's new pieces, in order. */
  async run(pack: Pack): Promise<Computed[]> {
    const inputs = Object.entries(this.#tensors.inputs(pack));
    const feeds = Object.fromEntries(inputs.map(([name, { data, dims }]) => [name, new Tensor(data, dims)]));
    const outputs = await this.#session.run(feeds);

    const { layers, kv_heads, head_dim } = this.#shape;
    const logits = floats(outputs, "logits", [pack.fresh.size]);
    const present = floats(outputs, "present", [layers, 2, kv_heads, pack.freshTokens, head_dim]);
    if (logits.some(Number.isNaN)) throw new Error("`logits` holds NaN.");
    return this.#tensors
      .states(pack, present)
      .map((state, index) => ({ state, logit: logits[index] as number }));
  }
}

function floats(outputs: InferenceSession.ReturnType, name: string, dims: readonly number[]): Float32Array {
  const tensor = outputs[name];
  const found = tensor ? `${tensor.type}[${tensor.dims}]` : "missing";
  const wanted = `float32[${dims}]`;
  if (found !== wanted) throw new Error(`\`${name}\` should be ${wanted}, but is ${found}.`);
  return tensor?.data as Float32Array;
}
