"""Exports a PRM with random weights. Takes a Qwen2 config as JSON, the type to store, and a folder."""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModel, Qwen2Config

from stepwise_trainer.device import prepare
from stepwise_trainer.export import export
from stepwise_trainer.model import Prm


def main() -> None:
    shape, dtype, folder = sys.argv[1:]
    config = Qwen2Config(**json.loads(shape) | {"stepwise": {"dtype": dtype}})
    with prepare("auto", seed=0, threads=None):
        prm = Prm(AutoModel.from_config(config, dtype=torch.float32))
    # A new head is all zeros. This one gives logits of about unit size, where scores are most sensitive.
    torch.nn.init.normal_(prm.head.get_parameter("weight"), std=config.hidden_size**-0.5)
    export(prm, Path(folder))


if __name__ == "__main__":
    main()
