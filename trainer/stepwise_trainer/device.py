"""Where a model runs, and how its work repeats."""

import torch
from transformers.utils import logging


def prepare(device: str, seed: int, threads: int | None) -> torch.device:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    torch.manual_seed(seed)
    if threads:
        torch.set_num_threads(threads)
    return choose(device)


def choose(device: str) -> torch.device:
    if device == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise ValueError("PyTorch finds no CUDA device. Check the NVIDIA driver, or pass --train-device cpu.")
    return torch.device(device)
