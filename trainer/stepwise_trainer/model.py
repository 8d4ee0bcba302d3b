"""The PRM in PyTorch: a decoder from transformers, and a head that reads the last token of each step."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from . import storage
from .tree import PackedTree

FAMILIES = ("llama", "mistral", "qwen2")


class Prm(nn.Module):
    def __init__(self, decoder: Any) -> None:
        super().__init__()
        self.decoder = decoder
        self.origin: dict[str, Any] = getattr(decoder.config, "stepwise", {})
        """What an imported PRM was made from, and how it is stored. Empty for one of our own."""
        widths = [decoder.config.hidden_size, *self.origin.get("head_widths", [])]
        hidden = [part for sizes in pairwise(widths) for part in (nn.Linear(*sizes), nn.ReLU())]
        last = nn.Linear(widths[-1], 1)
        nn.init.zeros_(last.weight)
        self.head: nn.Module = nn.Sequential(*hidden, last) if hidden else last

    def forward(self, tree: PackedTree) -> Tensor:
        hidden_T_D = self.decoder(
            input_ids=tree.ids_T[None],
            position_ids=tree.positions_T[None],
            attention_mask=tree.bias_T_T[None, None],
            use_cache=False,
        ).last_hidden_state[0]
        logits_S: Tensor = self.head(hidden_T_D[tree.read_at_S])[:, 0]
        return logits_S

    @torch.no_grad()
    def weight(self, name: str) -> storage.Array | None:
        """In float32, with any adapter merged in. None for a bias that its layer lacks."""
        path, _, kind = name.rpartition(".")
        module: Any = self.get_submodule(path)
        if (tensor := getattr(module, kind)) is None:
            return None
        if kind == "weight" and hasattr(module, "get_delta_weight"):
            tensor = tensor + module.get_delta_weight("default")
        array: storage.Array = tensor.detach().float().cpu().numpy()
        return array

    def unfreeze_top(self, layers: int) -> list[nn.Parameter]:
        """Freezes all that lies under the top `layers` layers, and returns the rest."""
        self.requires_grad_(False)
        for part in (*self.decoder.layers[-layers:], self.decoder.norm, self.head):
            part.requires_grad_(True)
        return [parameter for parameter in self.parameters() if parameter.requires_grad]


def from_language_model(source: str, layers: int) -> Prm:
    """A new PRM on the first `layers` layers of a pretrained model."""
    config = AutoConfig.from_pretrained(source)
    require_family(source, config.model_type)
    config.num_hidden_layers = min(layers, config.num_hidden_layers)
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[: config.num_hidden_layers]
    prm = Prm(AutoModel.from_pretrained(source, config=config, dtype=torch.float32))

    # The embedding is never trained, so the layers can learn from the very values that will be served.
    embedding = prm.decoder.embed_tokens.weight
    embedding.data = torch.from_numpy(storage.from_nibbles(*storage.to_nibbles(embedding.detach().numpy())))
    return prm


def from_folder(folder: Path) -> Prm:
    """An exported PRM, in float32, from the weights that its graph stores."""
    read = storage.weights_in(folder / storage.GRAPH)
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    return assemble(config, lambda name: torch.from_numpy(read(name)))


def skeleton(config: Any) -> Prm:
    """A PRM whose weights have shapes and take no memory."""
    with torch.device("meta"):
        return Prm(AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False))


def assemble(config: Any, read: Callable[[str], Tensor]) -> Prm:
    """Takes the tensors themselves, as a large model has no room for a copy."""
    prm = skeleton(config)
    prm.load_state_dict({name: read(name) for name in prm.state_dict()}, assign=True)
    # Its frequencies are not among the weights.
    prm.decoder.rotary_emb = type(prm.decoder.rotary_emb)(config)
    return prm


def require_family(source: str, family: str | None) -> None:
    if family not in FAMILIES:
        raise ValueError(f"{source} is a {family} model. Use one of: {', '.join(FAMILIES)}.")
