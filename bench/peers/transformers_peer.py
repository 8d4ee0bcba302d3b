"""Scores whole prefixes in padded batches, as a reward model in transformers is commonly run.

Reads {"folder", "threads", "batch_size", "levels": [[ids, ...], ...]} and writes {"seconds", "logits"}.
"""

import json
import sys
import time
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence

from stepwise_trainer.model import Prm, from_folder


@torch.inference_mode()
def score(prm: Prm, prefixes: list[list[int]], batch_size: int) -> list[float]:
    # Sorting by length keeps the padding small. On the right, it needs no mask in a causal model.
    order = sorted(range(len(prefixes)), key=lambda index: len(prefixes[index]))
    logits = [0.0] * len(prefixes)
    for start in range(0, len(order), batch_size):
        batch = order[start : start + batch_size]
        ids_B_T = pad_sequence([torch.tensor(prefixes[index]) for index in batch], batch_first=True)
        hidden_B_T_D = prm.decoder(input_ids=ids_B_T, use_cache=False).last_hidden_state
        for row, index in enumerate(batch):
            logits[index] = prm.head(hidden_B_T_D[row, len(prefixes[index]) - 1]).item()
    return logits


def main() -> None:
    job = json.load(sys.stdin)
    torch.set_num_threads(job["threads"])
    prm = from_folder(Path(job["folder"])).eval()
    score(prm, job["levels"][0], job["batch_size"])

    started = time.perf_counter()
    logits = [logit for level in job["levels"] for logit in score(prm, level, job["batch_size"])]
    json.dump({"seconds": time.perf_counter() - started, "logits": logits}, sys.stdout)


if __name__ == "__main__":
    main()
