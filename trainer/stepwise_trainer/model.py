"""The PRM in PyTorch: a decoder from transformers, and a head that reads the last token of each step."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from . import storage
from .tree import PackedTree

FAMILIES = ("llama", "qwen2")


class Prm(nn.Module):
    def __init__(self, decoder: Any) -> None:
        super().__init__()
        self.decoder = decoder
        self.head = nn.Linear(decoder.config.hidden_size, 1)
        nn.init.zeros_(self.head.weight)

    def forward(self, tree: PackedTree) -> Tensor:
        hidden_T_D = self.decoder(
            input_ids=tree.ids_T[None],
            position_ids=tree.positions_T[None],
            attention_mask=tree.bias_T_T[None, None],
            use_cache=False,
        ).last_hidden_state[0]
        logits_S: Tensor = self.head(hidden_T_D[tree.read_at_S])[:, 0]
        return logits_S

    def unfreeze_top(self, layers: int) -> list[nn.Parameter]:
        """Freezes all that lies under the top `layers` layers, and returns the rest."""
        self.requires_grad_(False)
        for part in (*self.decoder.layers[-layers:], self.decoder.norm, self.head):
            part.requires_grad_(True)
        return [parameter for parameter in self.parameters() if parameter.requires_grad]


def from_language_model(source: str, layers: int) -> Prm:
    """A new PRM on the first `layers` layers of a pretrained model."""
    config = AutoConfig.from_pretrained(source)
    if config.model_type not in FAMILIES:
        raise ValueError(f"{source} is a {config.model_type} model. Use one of: {', '.join(FAMILIES)}.")
    config.num_hidden_layers = min(layers, config.num_hidden_layers)
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[: config.num_hidden_layers]
    prm = Prm(AutoModel.from_pretrained(source, config=config, dtype=torch.float32))

    # The embedding is never trained, so the layers can learn from the very values that will be served.
    embedding = prm.decoder.embed_tokens.weight
    embedding.data = torch.from_numpy(storage.from_nibbles(*storage.to_nibbles(embedding.detach().numpy())))
    return prm


def from_folder(folder: Path) -> Prm:
    """An exported PRM, from the weights that its graph stores."""
    prm = Prm(AutoModel.from_config(AutoConfig.from_pretrained(folder), dtype=torch.float32))
    weights = storage.read_weights(folder / "model.onnx", prm.state_dict())
    prm.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return prm
