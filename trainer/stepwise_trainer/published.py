"""Makes a PRM of a checkpoint's tensors. Whatever its head was, it comes to give one logit."""

from typing import Any, NotRequired, TypedDict

import torch
from torch import Tensor

from .model import Prm, assemble

EMBEDDING = "embed_tokens.weight"


class Head(TypedDict):
    layers: list[str]
    """Linear layers, with a ReLU between each and the next."""
    correct: NotRequired[int]
    incorrect: NotRequired[int]


def from_tensors(config: Any, tensors: dict[str, Tensor], head: Head, origin: dict[str, Any]) -> Prm:
    """`origin` is kept in the config, for later exports and adapters."""
    prefix = next((name.removesuffix(EMBEDDING) for name in tensors if name.endswith(EMBEDDING)), "model.")
    if config.tie_word_embeddings and prefix + EMBEDDING in tensors:
        tensors = {"lm_head.weight": tensors[prefix + EMBEDDING], **tensors}

    if missing := [name for name in head["layers"] if f"{name}.weight" not in tensors]:
        found = sorted({name.rpartition(".")[0] for name in tensors if not name.startswith(prefix)})
        raise ValueError(
            f"the head's {missing[0]} is not among the weights, which have: {', '.join(found) or 'none'}. "
            "Give another --preset, or name the layer in a --manifest."
        )
    layers = [linear(tensors, name) for name in head["layers"]]
    layers[-1] = one_logit(*layers[-1], head)
    config.stepwise = {**origin, "prefix": prefix, "head_widths": [len(bias) for _, bias in layers[:-1]]}
    names = ["head"] if len(layers) == 1 else [f"head.{2 * at}" for at in range(len(layers))]
    own = {
        f"{name}.{kind}": tensor
        for name, layer in zip(names, layers, strict=True)
        for kind, tensor in zip(("weight", "bias"), layer, strict=True)
    }

    def read(name: str) -> Tensor:
        published = prefix + name.removeprefix("decoder.")
        if name not in own and published not in tensors:
            raise ValueError(f"the weights lack {published}. Download the model again.")
        return own[name] if name in own else tensors[published]

    return assemble(config, read)


def linear(tensors: dict[str, Tensor], name: str) -> tuple[Tensor, Tensor]:
    weight = tensors[f"{name}.weight"]
    return weight, tensors.get(f"{name}.bias", torch.zeros(len(weight)))


def one_logit(weight: Tensor, bias: Tensor, head: Head) -> tuple[Tensor, Tensor]:
    """A softmax over two outputs is the sigmoid of their difference."""
    if "correct" not in head:
        if len(weight) != 1:
            raise ValueError(f"the head has {len(weight)} outputs. Name its `correct` and `incorrect` ones.")
        return weight, bias
    rows = [head["correct"], head["incorrect"]]
    if max(rows) >= len(weight):
        raise ValueError(
            f"the head has no output {max(rows)}, as it has {len(weight)}. Give another --preset."
        )
    weight_2_D, bias_2 = weight[rows].float(), bias[rows].float()
    return weight_2_D[:1] - weight_2_D[1:], bias_2[:1] - bias_2[1:]
