"""A PRM's network in transformers, run as a reward model commonly is: on whole prefixes, in padded batches.

Takes the model's folder, a number of threads, a batch size and a device. Each line in is
{"id", "prefixes": [{"ids", "ends"}, ...]}, and each line out {"id", "result"}: the logits at those `ends`.
"""

import json
import sys
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence

from stepwise_trainer.device import choose, fastest_dtype
from stepwise_trainer.model import Prm, from_folder


@torch.inference_mode()
def score(prm: Prm, prefixes: list[dict[str, list[int]]], batch_size: int) -> list[list[float]]:
    # Sorting by length keeps the padding small. On the right, it needs no mask in a causal model.
    order = sorted(range(len(prefixes)), key=lambda index: len(prefixes[index]["ids"]))
    logits: list[list[float]] = [[] for _ in prefixes]
    for start in range(0, len(order), batch_size):
        batch = order[start : start + batch_size]
        ids_B_T = pad_sequence([torch.tensor(prefixes[index]["ids"]) for index in batch], batch_first=True)
        ids_B_T = ids_B_T.to(prm.decoder.device)
        hidden_B_T_D = prm.decoder(input_ids=ids_B_T, use_cache=False).last_hidden_state
        for row, index in enumerate(batch):
            logits[index] = prm.head(hidden_B_T_D[row, prefixes[index]["ends"]])[:, 0].tolist()
    return logits


def main() -> None:
    folder, threads, batch_size, wanted = sys.argv[1:]
    torch.set_num_threads(int(threads))
    device = choose(wanted)
    prm = from_folder(Path(folder)).eval().to(device)
    if device.type == "cuda":
        # As `from_pretrained` does, this leaves the rotary frequencies in float32.
        for weight in prm.parameters():
            weight.data = weight.data.to(fastest_dtype(device))
    for line in sys.stdin:
        job = json.loads(line)
        result = score(prm, job["prefixes"], int(batch_size))
        print(json.dumps({"id": job["id"], "result": result}), flush=True)


if __name__ == "__main__":
    main()
