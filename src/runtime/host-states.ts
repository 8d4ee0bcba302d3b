import { Tensor } from "onnxruntime-node";
import type { Pack } from "./pack.js";
import { type Architecture, Scratch, type States, stateDims } from "./pack-tensors.js";

/** States in main memory. CUDA uses these too, as onnxruntime for Node has no CUDA tensors. */
export class HostStates implements States {
  readonly #shape: Architecture;
  /** A plane is one head's keys, or its values, in one layer. */
  readonly #planes: number;
  readonly #past = new Scratch();

  constructor(shape: Architecture) {
    this.#shape = shape;
    this.#planes = shape.layers * 2 * shape.kv_heads;
  }

  async join(pack: Pack): Promise<Tensor> {
    const dim = this.#shape.head_dim;
    const past = this.#past.take(this.#planes * pack.pastTokens * dim);
    for (const { piece, state, offset } of pack.past.values()) {
      const [values, width] = [state.data as Float32Array, piece.ids.length * dim];
      for (let plane = 0; plane < this.#planes; plane++) {
        past.set(
          values.subarray(plane * width, (plane + 1) * width),
          (plane * pack.pastTokens + offset) * dim,
        );
      }
    }
    return new Tensor(past, stateDims(this.#shape, pack.pastTokens));
  }

  async cut(pack: Pack, present: Tensor): Promise<Tensor[]> {
    const [values, dim] = [present.data as Float32Array, this.#shape.head_dim];
    return [...pack.fresh.values()].map(({ piece, offset }) => {
      const width = piece.ids.length * dim;
      const state = new Float32Array(this.#planes * width);
      for (let plane = 0; plane < this.#planes; plane++) {
        const start = (plane * pack.freshTokens + offset) * dim;
        state.set(values.subarray(start, start + width), plane * width);
      }
      return new Tensor(state, stateDims(this.#shape, piece.ids.length));
    });
  }
}
