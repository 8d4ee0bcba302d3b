"""A model as its authors published it, in a folder or on the hub. Only data is read, and none of its code."""

import json
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from safetensors.torch import load_file
from torch import Tensor
from transformers import AutoConfig

from .model import require_family

WEIGHTS = ("model.safetensors", "pytorch_model.bin")


class Checkpoint:
    def __init__(self, source: str, revision: str | None) -> None:
        self.source = source
        self.revision = None
        self.folder = Path(source)
        if self.folder.is_dir():
            return
        try:
            self.folder = Path(hf_hub_download(source, "config.json", revision=revision)).parent
        except Exception as error:
            raise ValueError(
                f"{source} is not a folder, and the hub did not give it ({error.__cause__ or error}). "
                "Check the name and the network. A gated model needs HF_TOKEN."
            ) from error
        # Every later file comes from the same commit, even if the branch moves meanwhile.
        self.revision = self.folder.name

    def fetch(self, name: str) -> Path:
        if Path(name).name != name:
            raise ValueError(f"the index of {self.source} names {name}, which is outside its folder.")
        if self.revision:
            return Path(hf_hub_download(self.source, name, revision=self.revision))
        if not (self.folder / name).is_file():
            raise FileNotFoundError(f"{self.source} has no {name}. Give the whole of a transformers model.")
        return self.folder / name

    def config(self) -> Any:
        settings = json.loads(self.fetch("config.json").read_bytes())
        require_family(self.source, settings.get("model_type"))
        if settings.get("quantization_config"):
            raise ValueError(f"{self.source} is quantised. Import the model that it was made from.")
        settings.pop("auto_map", None)
        config = AutoConfig.for_model(**settings)
        if (rope := config.rope_parameters["rope_type"]) in ("dynamic", "longrope"):
            raise ValueError(f"{self.source} has {rope} rotary scaling, under which no prefix can be cached.")
        return config

    def shards(self) -> list[str]:
        for name in WEIGHTS:
            if index := self._find(f"{name}.index.json"):
                return sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
            if self._find(name):
                return [name]
        raise ValueError(
            f"neither {' nor '.join(WEIGHTS)} was found for {self.source}, whole or in shards. "
            "Give a full model, not an adapter. For one on the hub, check the network too."
        )

    def tensors(self) -> dict[str, Tensor]:
        """Mapped from their files, in the precision that they were published in."""
        return {name: each for shard in self.shards() for name, each in read(self.fetch(shard)).items()}

    def _find(self, name: str) -> Path | None:
        try:
            return self.fetch(name)
        except (EntryNotFoundError, FileNotFoundError):
            return None


def read(file: Path) -> dict[str, Tensor]:
    try:
        if file.suffix == ".safetensors":
            return load_file(file)
        tensors: dict[str, Tensor] = torch.load(file, map_location="cpu", weights_only=True, mmap=True)
        return tensors
    except Exception as error:
        # PyTorch's own message advises running the file's code.
        raise ValueError(
            f"{file} is damaged, or holds more than tensors. Download it again, or find it as safetensors."
        ) from error
