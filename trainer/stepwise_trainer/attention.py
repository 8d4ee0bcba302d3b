"""Attention over the cached past and the new tokens, as graph nodes: one form for a CPU, and one for a GPU.

In names, T counts new tokens, L is those and the past, H counts heads, and D is their width together.
"""

from abc import ABC, abstractmethod

import numpy as np

from .graph_builder import GraphBuilder


class Attention(ABC):
    """Reads the graph's `past`, and gathers its `present`."""

    def __init__(self, graph: GraphBuilder, heads: int, layers: int, kv_heads: int, head_dim: int) -> None:
        self.graph, self.op = graph, graph.op
        self.heads, self.layers, self.kv_heads, self.dim = heads, layers, kv_heads, head_dim
        self.present: list[str] = []

    @abstractmethod
    def attend(self, layer: int, queries_T_D: str, keys_T_D: str, values_T_D: str, bias_T_L: str) -> str:
        """Called for each layer in order. The queries and the bias may be those of only some tokens."""

    def write_present(self) -> None:
        shape = [self.layers, 2, self.kv_heads, -1, self.dim]
        self.op("Reshape", self.op("Concat", *self.present, axis=0), shape, name="present")

    def past(self, count: int, kept_from: int) -> str:
        """As `count` parts, each with the axes from `kept_from` on."""
        # Reshaping is free, and leaves one copy to make. A zero in the shape is an empty past.
        shape = self.op("Concat", [count], self.op("Shape", "past", start=kept_from), axis=0)
        return self.op("Reshape", "past", shape, allowzero=1)


class GroupByGroup(Attention):
    """Takes the heads that share a key head together. Their scores are small enough for a CPU's cache."""

    def attend(self, layer: int, queries_T_D: str, keys_T_D: str, values_T_D: str, bias_T_L: str) -> str:
        keys, values = self.after_past(2 * layer, keys_T_D), self.after_past(2 * layer + 1, values_T_D)
        group = self.heads // self.kv_heads
        # A token gets a row for each head of the group. onnxruntime makes this once for all layers.
        rows = self.op("Concat", [-1], self.op("Shape", bias_T_L, start=1), axis=0)
        bias = self.op("Reshape", self.op("Tile", bias_T_L, [1, group]), rows)
        mixed = []
        for head, queries in enumerate(self.graph.split(queries_T_D, self.kv_heads)):
            stacked = self.op("Reshape", queries, [-1, self.dim])
            scores = self.op("Gemm", stacked, keys[head], bias, alpha=self.dim**-0.5, transB=1)
            read = self.op("MatMul", self.op("Softmax", scores, axis=-1), values[head])
            mixed.append(self.op("Reshape", read, [-1, group * self.dim]))
        return self.op("Concat", *mixed, axis=1)

    def after_past(self, part: int, new_T_D: str) -> list[str]:
        """[L, dim] for each key head."""
        heads = self.graph.split(new_T_D, self.kv_heads)
        self.present += heads
        past = self.past(2 * self.layers * self.kv_heads, kept_from=3)
        return [
            self.op("Concat", self.op("Gather", past, plane), new, axis=0)
            for plane, new in enumerate(heads, start=part * self.kv_heads)
        ]


class AllHeadsAtOnce(Attention):
    """Few nodes, as a GPU pays for each kernel that it starts."""

    def attend(self, layer: int, queries_T_D: str, keys_T_D: str, values_T_D: str, bias_T_L: str) -> str:
        keys, values = self.after_past(2 * layer, keys_T_D), self.after_past(2 * layer + 1, values_T_D)
        # The heads that share a key head are stacked as rows, so that keys and values are never repeated.
        stacked = self.op("Reshape", self.by_head(queries_T_D, self.heads), [self.kv_heads, -1, self.dim])
        stacked = self.op("Mul", stacked, np.float32(self.dim**-0.5))
        scores = self.op("MatMul", stacked, self.op("Transpose", keys, perm=[0, 2, 1]))
        shape = self.op("Concat", [self.heads], self.op("Shape", bias_T_L), axis=0)
        shares_H_T_L = self.op(
            "Softmax", self.op("Add", self.op("Reshape", scores, shape), bias_T_L), axis=-1
        )
        mixed = self.op("MatMul", self.op("Reshape", shares_H_T_L, self.op("Shape", scores)), values)
        mixed_H_T_dim = self.op("Reshape", mixed, [self.heads, -1, self.dim])
        return self.op(
            "Reshape", self.op("Transpose", mixed_H_T_dim, perm=[1, 0, 2]), [-1, self.heads * self.dim]
        )

    def after_past(self, part: int, new_T_D: str) -> str:
        """[H, L, dim]."""
        new = self.by_head(new_T_D, self.kv_heads)
        self.present.append(new)
        return self.op(
            "Concat", self.op("Gather", self.past(2 * self.layers, kept_from=2), part), new, axis=1
        )

    def by_head(self, x_T_D: str, heads: int) -> str:
        return self.op("Transpose", self.op("Reshape", x_T_D, [-1, heads, self.dim]), perm=[1, 0, 2])
