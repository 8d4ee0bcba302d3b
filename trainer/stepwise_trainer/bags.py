"""Lists of indexes of any length, as `embedding_bag` takes them."""

from itertools import accumulate, chain

import torch
from torch import Tensor


def bags(lists: list[list[int]], device: torch.device | None = None) -> tuple[Tensor, Tensor]:
    starts = list(accumulate(map(len, lists), initial=0))[:-1]
    indexes = list(chain.from_iterable(lists))
    return torch.tensor(indexes, dtype=torch.long, device=device), torch.tensor(
        starts, dtype=torch.long, device=device
    )
