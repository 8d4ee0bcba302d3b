"""Writes a PRM as the graph that the runtime serves.

    in:  input_ids[T]  position_ids[T]  attention_bias[T, P+T]  past[layers, 2, kv_heads, P, dim]  read_at[S]
    out: logits[S]     present[layers, 2, kv_heads, T, dim]

The graph is built by hand, not traced, so that the weights keep their names and the last layer can skip
every token that is not read. In names, D is the width of all heads together, and L is P+T.
"""

from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper
from torch import nn

from . import storage
from .attention import AllHeadsAtOnce, Attention, GroupByGroup
from .graph_builder import GraphBuilder
from .model import Prm

OPSET = 23
IR_VERSION = 11
INLINE_BYTES = 1.8e9
"""A protobuf holds less than 2 GB, so larger weights go in a file beside the graph."""


class DecoderGraph(GraphBuilder):
    def __init__(self, prm: Prm, dtype: str, data: BinaryIO | None) -> None:
        super().__init__(prm.weight, dtype, data)
        self.config: Any = prm.decoder.config
        self.dim: int = prm.decoder.layers[0].self_attn.head_dim
        # Only a GPU gains from float16.
        form = AllHeadsAtOnce if dtype == "float16" else GroupByGroup
        self.attention: Attention = form(self, self.config.num_attention_heads, **describe(prm))

        rotary = prm.decoder.rotary_emb
        positions = self.op("Reshape", self.to_float("position_ids"), [-1, 1])
        angles = self.op("Mul", positions, rotary.inv_freq.float().cpu().numpy())
        gain = np.float32(rotary.attention_scaling)
        rotation = [self.op("Mul", self.op(wave, angles), gain) for wave in ("Cos", "Sin")]

        x = self.embedding("input_ids", "decoder.embed_tokens")
        for index in range(self.config.num_hidden_layers):
            x = self.layer(x, index, rotation)
        x = self.norm(x, "decoder.norm")
        for name, module in prm.head.named_modules(prefix="head"):
            if isinstance(module, nn.Linear):
                x = self.linear(x, name)
            elif isinstance(module, nn.ReLU):
                x = self.op("Relu", x)
        self.op("Reshape", x, [-1], name="logits")
        self.attention.write_present()

    def layer(self, x: str, index: int, rotation: list[str]) -> str:
        module = f"decoder.layers.{index}"
        normed = self.norm(x, f"{module}.input_layernorm")
        keys = self.projection(normed, f"{module}.self_attn.k_proj")
        keys = self.rotated(keys, self.config.num_key_value_heads, rotation)
        values = self.projection(normed, f"{module}.self_attn.v_proj")

        bias = "attention_bias"
        if index == self.config.num_hidden_layers - 1:
            # Later steps need only this layer's keys and values, so the rest runs just where a score is read.
            x, normed, bias, *rotation = (
                self.op("Gather", v, "read_at") for v in (x, normed, bias, *rotation)
            )

        queries = self.projection(normed, f"{module}.self_attn.q_proj")
        queries = self.rotated(queries, self.config.num_attention_heads, rotation)
        attended = self.attention.attend(index, queries, keys, values, bias)
        x = self.op("Add", x, self.projection(attended, f"{module}.self_attn.o_proj"))

        normed = self.norm(x, f"{module}.post_attention_layernorm")
        gate = self.projection(normed, f"{module}.mlp.gate_proj")
        gate = self.op("Mul", gate, self.op("Sigmoid", gate))
        gated = self.op("Mul", gate, self.projection(normed, f"{module}.mlp.up_proj"))
        return self.op("Add", x, self.projection(gated, f"{module}.mlp.down_proj"))

    def rotated(self, x_T_D: str, heads: int, rotation: list[str]) -> str:
        batched = (self.op("Unsqueeze", value, [0]) for value in (x_T_D, *rotation))
        return self.op("Squeeze", self.op("RotaryEmbedding", *batched, num_heads=heads), [0])

    def norm(self, x: str, module: str) -> str:
        return self.op(
            "RMSNormalization", x, self.weight(f"{module}.weight"), epsilon=self.config.rms_norm_eps
        )


def describe(prm: Prm) -> dict[str, int]:
    """The manifest's `architecture`."""
    return {
        "layers": prm.decoder.config.num_hidden_layers,
        "kv_heads": prm.decoder.config.num_key_value_heads,
        "head_dim": prm.decoder.layers[0].self_attn.head_dim,
    }


def export(prm: Prm, folder: Path) -> None:
    dtype = prm.origin.get("dtype", "int8")
    size = np.dtype(dtype).itemsize * sum(parameter.numel() for parameter in prm.parameters())
    external = size > INLINE_BYTES or prm.origin.get("external_data")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / storage.DATA).open("wb") if external else nullcontext() as data:
        built = DecoderGraph(prm, dtype, data)

    state = [built.config.num_hidden_layers, 2, built.config.num_key_value_heads]
    value = helper.make_tensor_value_info
    inputs = [
        value("input_ids", TensorProto.INT64, ["T"]),
        value("position_ids", TensorProto.INT64, ["T"]),
        value("attention_bias", TensorProto.FLOAT, ["T", "L"]),
        value("past", TensorProto.FLOAT, [*state, "P", built.dim]),
        value("read_at", TensorProto.INT64, ["S"]),
    ]
    outputs = [
        value("logits", TensorProto.FLOAT, ["S"]),
        value("present", TensorProto.FLOAT, [*state, "T", built.dim]),
    ]
    graph = helper.make_graph(built.nodes, "prm", inputs, outputs, built.initializers)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)

    onnx.save(model, folder / storage.GRAPH)
    built.config.save_pretrained(folder)
