"""Weights are stored small and computed in float32.

Quantised activations would be faster, but they make a step's score depend on its neighbours in the batch.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

Array = NDArray[Any]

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


def read_weights(graph_file: Path, names: Iterable[str]) -> dict[str, Array]:
    """The float32 values that the graph computes with, under their PyTorch names."""
    stored = {
        tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(graph_file).graph.initializer
    }

    def read(name: str) -> Array:
        if f"{name}.nibbles" in stored:
            return from_nibbles(stored[f"{name}.nibbles"], stored[f"{name}.scale"])
        if f"{name}.int8" in stored:
            transposed: Array = stored[f"{name}.int8"].astype(np.float32) * stored[f"{name}.scale"]
            return transposed.T
        return stored[name]

    return {name: read(name) for name in names}
