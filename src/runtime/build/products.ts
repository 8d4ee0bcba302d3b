import type { GraphWriter } from "./graph-writer.js";
import { blockOf, hadamard } from "./int8.js";
import type { Dtype, Stored } from "./weight-file.js";

export type Target = "cpu" | "gpu";

/** Gives `x` times the transpose of each stored matrix that is named, in float32. What they share is done once. */
export type Product = (x_T_D: string, width: number) => (matrix: string) => string;

const ZERO_POINT = 128;
/** The block that a GPU's kernels are tuned for. */
const GPU_BLOCK = 32;

export function productFor(
  dtype: Dtype,
  target: Target,
  graph: GraphWriter,
  stored: (name: string) => Stored,
): Product {
  const { op } = graph;
  const weight = (name: string): string => graph.weight(stored(name));
  const zeroPoint = (): string => graph.constant("zero_point", "uint8", [], Uint8Array.of(ZERO_POINT));
  const rotated = (x: string, width: number): string => {
    const block = blockOf(width);
    const rotation = graph.constant(`hadamard_${block}`, "float32", [block, block], hadamard(block));
    return op("Reshape", [op("MatMul", [op("Reshape", [x, [-1, block]]), rotation]), [-1, width]]);
  };

  const float32: Product = (x) => (matrix) => op("Gemm", [x, weight(matrix)], { transB: 1 });

  const float16: Product = (x) => {
    const halved = graph.cast(x, "float16");
    return (matrix) => graph.cast(op("Gemm", [halved, weight(matrix)], { transB: 1 }), "float32");
  };

  /** Each token has a scale of its own, so that its neighbours have no say in how it is rounded. */
  const integers: Product = (x, width) => {
    const turned = rotated(x, width);
    const largest = op("ReduceMax", [op("Abs", [turned]), [1]]);
    const scale_T_1 = op("Add", [op("Mul", [largest, graph.float(1 / 127)]), graph.float(1e-30)]);
    const codes = op("QuantizeLinear", [op("Div", [turned, scale_T_1]), graph.float(1), zeroPoint()]);
    return (matrix) => {
      const operands = [
        codes,
        weight(`${matrix}.rotated`),
        graph.float(1),
        weight(`${matrix}.scale`),
        zeroPoint(),
      ];
      // With AVX2, this is about twice as fast as float32, and faster than MatMulNBits at eight bits or four.
      return op("Mul", [op("MatMulIntegerToFloat", operands), scale_T_1]);
    };
  };

  /** A GPU has no kernel for that, but one for bytes times floats. onnxruntime lays the weights out for it as it loads. */
  const bytesByFloats: Product = (x, width) => {
    const [turned, block] = [rotated(x, width), Math.min(GPU_BLOCK, blockOf(width))];
    return (matrix) => {
      const [signed, scale] = [stored(`${matrix}.rotated`), stored(`${matrix}.scale`)];
      const [[height = 0], blocks] = [scale.dims, width / block];
      // Each node here holds a copy of all the weights until the load ends, so they are not cast or reshaped, but declared so.
      const bytes = graph.weight({ ...signed, element: "uint8", dims: [blocks, block, height] });
      const codes = op("BitwiseXor", [op("Transpose", [bytes], { perm: [2, 0, 1] }), zeroPoint()]);
      const scales = op("Expand", [graph.weight({ ...scale, dims: [height, 1] }), [height, blocks]]);
      return op("MatMulNBits", [turned, codes, scales], { K: width, N: height, bits: 8, block_size: block });
    };
  };

  return { float32, float16, int8: target === "cpu" ? integers : bytesByFloats }[dtype];
}
