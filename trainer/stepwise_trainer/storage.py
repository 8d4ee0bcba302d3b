"""How a graph stores its weights. Those that are rounded to int8 or four bits are computed in float32.

Quantised activations would be faster, but they make a step's score depend on its neighbours in the batch.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]

GRAPH = "model.onnx"
DATA = "model.onnx.data"
ALIGNMENT = 4096
"""A tensor that starts on a page can be mapped into memory."""

NIBBLE_GROUP = 32
NIBBLE_ZERO = 8


def to_int8(matrix: Array) -> tuple[Array, Array]:
    """Codes, and a scale for each row."""
    scale = np.abs(matrix).max(axis=1, keepdims=True) / 127
    return np.round(matrix / np.where(scale == 0, 1, scale)).astype(np.int8), scale.astype(np.float32)


def to_nibbles(matrix: Array) -> tuple[Array, Array]:
    """Four-bit codes, and a scale for each group. A byte pairs a group's first half with its second."""
    groups = matrix.reshape(len(matrix), -1, NIBBLE_GROUP)
    # The largest weight maps to -8, whatever its sign, which puts all sixteen codes to use.
    largest = np.take_along_axis(groups, np.abs(groups).argmax(axis=2, keepdims=True), axis=2)
    scale = (largest / -NIBBLE_ZERO).astype(np.float16)
    codes = np.clip(np.round(groups / np.where(scale == 0, 1, scale)) + NIBBLE_ZERO, 0, 15).astype(np.uint8)
    low, high = np.split(codes, 2, axis=2)
    return low | (high << 4), scale


def from_nibbles(packed: Array, scale: Array) -> Array:
    codes = np.concatenate([packed & 15, packed >> 4], axis=2).astype(np.float32)
    matrix: Array = ((codes - NIBBLE_ZERO) * scale.astype(np.float32)).reshape(len(packed), -1)
    return matrix


def append(array: Array, name: str, data: BinaryIO) -> TensorProto:
    """Writes a tensor to the graph's data file, and returns a reference to it."""
    data.write(bytes(-data.tell() % ALIGNMENT))
    tensor = TensorProto(
        name=name,
        dims=array.shape,
        data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
        data_location=TensorProto.EXTERNAL,
    )
    for key, value in {"location": DATA, "offset": data.tell(), "length": array.nbytes}.items():
        tensor.external_data.add(key=key, value=str(value))
    data.write(np.ascontiguousarray(array).data)
    return tensor


def weights_in(graph_file: Path) -> Callable[[str], Array]:
    """Reads the float32 values that the graph computes with, one at a time, by their PyTorch names."""
    graph = onnx.load(graph_file, load_external_data=False).graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}

    def stored(name: str) -> Array:
        tensor = tensors[name]
        if tensor.data_location != TensorProto.EXTERNAL:
            return numpy_helper.to_array(tensor)
        # onnx's own reader refuses a file with several hard links, as versions that share their weights have.
        offset = next(int(entry.value) for entry in tensor.external_data if entry.key == "offset")
        dtype = helper.tensor_dtype_to_np_dtype(tensor.data_type)
        return np.memmap(graph_file.with_name(DATA), dtype, "r", offset, tuple(tensor.dims))

    def read(name: str) -> Array:
        if f"{name}.nibbles" in tensors:
            return from_nibbles(stored(f"{name}.nibbles"), stored(f"{name}.scale"))
        if f"{name}.int8" in tensors:
            return np.ascontiguousarray(
                (stored(f"{name}.int8").astype(np.float32) * stored(f"{name}.scale")).T
            )
        return np.array(stored(name), np.float32)

    return read
