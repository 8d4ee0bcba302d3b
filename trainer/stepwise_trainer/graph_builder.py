"""Writes ONNX nodes, and the PyTorch weights that they use in their stored formats."""

from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from . import storage


class GraphBuilder:
    """Values are named by strings. Any other operand becomes a constant: int64, unless it is an array."""

    def __init__(self, read: Callable[[str], Any], dtype: str, data: BinaryIO | None) -> None:
        """`dtype` is that of the matrices. With a `data` file, weights go to it as they come."""
        self.read = read
        self.dtype = dtype
        self.data = data
        self.nodes: list[NodeProto] = []
        self.initializers: list[TensorProto] = []

    def op(self, kind: str, *operands: Any, name: str | None = None, **attributes: Any) -> str:
        inputs = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        output = name or f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def split(self, x_T_D: str, parts: int) -> list[str]:
        """Into equal groups of columns."""
        outputs = [f"Split_{len(self.nodes)}_{part}" for part in range(parts)]
        self.nodes.append(helper.make_node("Split", [x_T_D], outputs, axis=1, num_outputs=parts))
        return outputs

    def constant(self, value: Any, name: str | None = None) -> str:
        array = np.asarray(value) if isinstance(value, np.ndarray | np.generic) else np.array(value, np.int64)
        if name and self.data:
            tensor = storage.append(array, name, self.data)
        else:
            tensor = numpy_helper.from_array(array, name or f"constant_{len(self.initializers)}")
        self.initializers.append(tensor)
        return tensor.name

    def weight(self, name: str, dtype: str = "float32") -> str:
        return self.constant(self.read(name).astype(dtype, copy=False), name)

    def to_float(self, value: str) -> str:
        return self.op("Cast", value, to=TensorProto.FLOAT)

    def linear(self, x: str, module: str) -> str:
        """A float32 layer, for those too small to be worth rounding."""
        return self.op("Gemm", x, self.weight(f"{module}.weight"), self.weight(f"{module}.bias"), transB=1)

    def projection(self, x: str, module: str) -> str:
        """A layer of the decoder. It takes and gives float32, however its matrix is stored."""
        weight, bias = f"{module}.weight", f"{module}.bias"
        if self.dtype == "int8":
            product = self.int8_product(x, module)
        elif self.dtype == "float16":
            halved = self.op("Cast", x, to=TensorProto.FLOAT16)
            product = self.to_float(self.op("Gemm", halved, self.weight(weight, "float16"), transB=1))
        else:
            product = self.op("Gemm", x, self.weight(weight), transB=1)
        return product if self.read(bias) is None else self.op("Add", product, self.weight(bias))

    def embedding(self, ids: str, module: str) -> str:
        if self.dtype == "int8":
            return self.nibble_embedding(ids, module)
        return self.to_float(self.op("Gather", self.weight(f"{module}.weight", self.dtype), ids))

    def int8_product(self, x: str, module: str) -> str:
        codes, scale = storage.to_int8(self.read(f"{module}.weight"))
        # onnxruntime folds Cast and Mul into a float32 matrix at load. DequantizeLinear would run every call.
        stored = self.to_float(self.constant(codes.T, f"{module}.weight.int8"))
        return self.op("MatMul", x, self.op("Mul", stored, self.constant(scale.T, f"{module}.weight.scale")))

    def nibble_embedding(self, ids: str, module: str) -> str:
        matrix = self.read(f"{module}.weight")
        packed, scale = storage.to_nibbles(matrix)
        rows = self.op("Gather", self.constant(packed, f"{module}.weight.nibbles"), ids)
        scales = self.op("Gather", self.constant(scale, f"{module}.weight.scale"), ids)
        low = self.op("BitwiseAnd", rows, np.uint8(15))
        high = self.op("BitShift", rows, np.uint8(4), direction="RIGHT")
        codes = self.to_float(self.op("Concat", low, high, axis=2))
        values = self.op("Mul", self.op("Sub", codes, np.float32(storage.NIBBLE_ZERO)), self.to_float(scales))
        return self.op("Reshape", values, [-1, matrix.shape[1]])
