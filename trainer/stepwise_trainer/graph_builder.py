"""Writes ONNX nodes, and the PyTorch weights that they use in their stored formats."""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from . import storage
from .storage import Array


class GraphBuilder:
    """Values are named by strings. Any other operand becomes a constant: int64, unless it is an array."""

    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.initializers: list[TensorProto] = []

    def op(self, kind: str, *operands: Any, name: str | None = None, **attributes: Any) -> str:
        inputs = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        output = name or f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: Any, name: str | None = None) -> str:
        array = np.asarray(value) if isinstance(value, np.ndarray | np.generic) else np.array(value, np.int64)
        name = name or f"constant_{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(array, name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name], name)

    def to_float(self, value: str) -> str:
        return self.op("Cast", value, to=TensorProto.FLOAT)

    def linear(self, x: str, module: str) -> str:
        """A float32 layer, for those too small to be worth rounding."""
        return self.op("Gemm", x, self.weight(f"{module}.weight"), self.weight(f"{module}.bias"), transB=1)

    def int8_linear(self, x: str, module: str) -> str:
        codes, scale = storage.to_int8(self.weights[f"{module}.weight"])
        # onnxruntime folds Cast and Mul into a float32 matrix at load. DequantizeLinear would run every call.
        stored = self.to_float(self.constant(codes.T, f"{module}.weight.int8"))
        product = self.op(
            "MatMul", x, self.op("Mul", stored, self.constant(scale.T, f"{module}.weight.scale"))
        )
        bias = f"{module}.bias"
        return self.op("Add", product, self.weight(bias)) if bias in self.weights else product

    def nibble_embedding(self, ids: str, module: str) -> str:
        matrix = self.weights[f"{module}.weight"]
        packed, scale = storage.to_nibbles(matrix)
        rows = self.op("Gather", self.constant(packed, f"{module}.weight.nibbles"), ids)
        scales = self.op("Gather", self.constant(scale, f"{module}.weight.scale"), ids)
        low = self.op("BitwiseAnd", rows, np.uint8(15))
        high = self.op("BitShift", rows, np.uint8(4), direction="RIGHT")
        codes = self.to_float(self.op("Concat", low, high, axis=2))
        values = self.op("Mul", self.op("Sub", codes, np.float32(storage.NIBBLE_ZERO)), self.to_float(scales))
        return self.op("Reshape", values, [-1, matrix.shape[1]])
