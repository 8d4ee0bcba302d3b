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
    # An audit's probes get the PRM's device, and PyTorch has no WebGPU.
    if device in ("auto", "webgpu"):
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise ValueError("PyTorch finds no CUDA device. Check the NVIDIA driver, or pass --train-device cpu.")
    return torch.device(device)


def fastest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it. Elsewhere it is emulated, and slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32
