import type { Pack } from "./pack.js";

/** Finite, so that half precision and fused kernels never see infinity minus infinity. */
const MASKED = -1e30;

export interface Architecture {
  readonly layers: number;
  readonly kv_heads: number;
  readonly head_dim: number;
}

export interface TensorData {
  readonly data: Float32Array | BigInt64Array;
  readonly dims: number[];
}

/** Memory that is used again by each call. New memory costs several times as much, in page faults. */
class Scratch {
  #buffer = new Float32Array(0);

  take(length: number): Float32Array {
    if (this.#buffer.length < length) this.#buffer = new Float32Array(Math.ceil(length * 1.5));
    return this.#buffer.subarray(0, length);
  }
}

/** Lays a pack out as the graph's inputs, and cuts the graph's `present` back into pieces. */
export class PackTensors {
  readonly #shape: Architecture;
  /** A plane is one head's keys, or its values, in one layer. */
  readonly #planes: number;
  readonly #past = new Scratch();
  readonly #bias = new Scratch();

  constructor(shape: Architecture) {
    this.#shape = shape;
    this.#planes = shape.layers * 2 * shape.kv_heads;
  }

  /** They hold only until the next call. */
  inputs(pack: Pack): Record<string, TensorData> {
    const fresh = [...pack.fresh.values()];
    const { layers, kv_heads, head_dim } = this.#shape;
    return {
      input_ids: integers(fresh.flatMap(({ piece }) => piece.ids)),
      position_ids: integers(
        fresh.flatMap(({ piece }) => piece.ids.map((_, index) => piece.position + index)),
      ),
      attention_bias: {
        data: this.#treeMask(pack),
        dims: [pack.freshTokens, pack.pastTokens + pack.freshTokens],
      },
      past: { data: this.#joinPast(pack), dims: [layers, 2, kv_heads, pack.pastTokens, head_dim] },
      read_at: integers(fresh.map(({ piece, offset }) => offset + piece.ids.length - 1)),
    };
  }

  /** Copies, so that keeping one piece does not keep the whole pack. */
  states(pack: Pack, present: Float32Array): Float32Array[] {
    const dim = this.#shape.head_dim;
    return [...pack.fresh.values()].map(({ piece, offset }) => {
      const width = piece.ids.length * dim;
      const state = new Float32Array(this.#planes * width);
      for (let plane = 0; plane < this.#planes; plane++) {
        const start = (plane * pack.freshTokens + offset) * dim;
        state.set(present.subarray(start, start + width), plane * width);
      }
      return state;
    });
  }

  #joinPast(pack: Pack): Float32Array {
    const dim = this.#shape.head_dim;
    const past = this.#past.take(this.#planes * pack.pastTokens * dim);
    for (const { piece, state, offset } of pack.past.values()) {
      const width = piece.ids.length * dim;
      for (let plane = 0; plane < this.#planes; plane++) {
        past.set(
          state.subarray(plane * width, (plane + 1) * width),
          (plane * pack.pastTokens + offset) * dim,
        );
      }
    }
    return past;
  }

  /** A token sees its piece's ancestors, and its own piece up to itself. */
  #treeMask(pack: Pack): Float32Array {
    const width = pack.pastTokens + pack.freshTokens;
    const bias = this.#bias.take(pack.freshTokens * width);
    const row = new Float32Array(width);
    for (const { piece, offset } of pack.fresh.values()) {
      row.fill(MASKED);
      for (let ancestor = piece.parent; ancestor; ancestor = ancestor.parent) {
        const column = pack.column(ancestor);
        row.fill(0, column, column + ancestor.ids.length);
      }
      for (let token = offset; token < offset + piece.ids.length; token++) {
        row[pack.pastTokens + token] = 0;
        bias.set(row, token * width);
      }
    }
    return bias;
  }
}

function integers(values: readonly number[]): TensorData {
  return { data: BigInt64Array.from(values, BigInt), dims: [values.length] };
}
