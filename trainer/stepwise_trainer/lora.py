"""Trains an imported PRM through a LoRA adapter, and keeps an adapter that fits the published model."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from .model import Prm

RANK = 8
TARGETS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
FILE = Path("adapter/adapter_model.safetensors")


class Adapter:
    """It starts from nothing, over weights into which all earlier training is merged. The head is frozen."""

    def __init__(self, prm: Prm, layers: int, source: Path) -> None:
        # It takes seconds to load, which our own PRMs need not wait for.
        import peft

        if layers < 1:
            raise ValueError("every layer is frozen, so nothing would learn. Lower --frozen-layers.")
        self.origin = prm.origin
        self.earlier = load_file(source / FILE) if (source / FILE).exists() else {}
        top = list(range(len(prm.decoder.layers)))[-layers:]
        prm.requires_grad_(False)
        self.config = peft.LoraConfig(
            r=RANK, lora_alpha=2 * RANK, target_modules=TARGETS, layers_to_transform=top
        )
        peft.inject_adapter_in_model(copy.deepcopy(self.config), prm)
        self.modules: dict[str, Any] = {
            name: module for name, module in prm.decoder.named_modules() if hasattr(module, "lora_A")
        }

    def parameters(self) -> list[nn.Parameter]:
        return [p for module in self.modules.values() for p in module.parameters() if p.requires_grad]

    @contextmanager
    def disabled(self) -> Iterator[None]:
        for module in self.modules.values():
            module.enable_adapters(False)
        try:
            yield
        finally:
            for module in self.modules.values():
                module.enable_adapters(True)

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        """B₁A₁ + B₂A₂ = [B₁ B₂][A₁; A₂], so one adapter of a higher rank holds every refresh exactly."""
        tensors = dict(self.earlier)
        for name, module in self.modules.items():
            factors = {
                "A": (module.lora_A["default"].weight, 0),
                "B": (module.lora_B["default"].weight * module.scaling["default"], 1),
            }
            for letter, (factor, rank_axis) in factors.items():
                key = f"base_model.model.{self.origin['prefix']}{name}.lora_{letter}.weight"
                tensors[key] = torch.cat(
                    [*([tensors[key]] if key in tensors else []), factor.cpu()], rank_axis
                )

        rank = max(len(tensor) for key, tensor in tensors.items() if ".lora_A." in key)
        replace(
            self.config,
            r=rank,
            lora_alpha=rank,
            layers_to_transform=sorted({int(key.split(".layers.")[1].split(".")[0]) for key in tensors}),
            base_model_name_or_path=self.origin["source"],
            revision=self.origin["revision"],
            inference_mode=True,
        ).save_pretrained(str(folder / FILE.parent))
        save_file({key: padded(key, tensor, rank) for key, tensor in tensors.items()}, folder / FILE)


def padded(key: str, factor: Tensor, rank: int) -> Tensor:
    """A layer that sat out a refresh has a lower rank, and servers want one rank for all."""
    rows, columns = factor.shape
    return functional.pad(factor, (0, 0, 0, rank - rows) if ".lora_A." in key else (0, rank - columns))
