"""Solutions that share prefixes, laid out as one sequence under a tree mask."""

from dataclasses import dataclass
from typing import TypedDict

import torch
from torch import Tensor


class Segment(TypedDict):
    ids: list[int]
    parent: int
    label: float | None


@dataclass(frozen=True)
class PackedTree:
    """T counts tokens and S segments."""

    ids_T: Tensor
    positions_T: Tensor
    bias_T_T: Tensor
    read_at_S: Tensor


def pack(segments: list[Segment], device: torch.device) -> PackedTree:
    length = sum(len(segment["ids"]) for segment in segments)
    visible_T_T = torch.zeros(length, length, dtype=torch.bool)
    positions: list[int] = []
    read_at: list[int] = []
    for segment in segments:
        start, count = len(positions), len(segment["ids"])
        own = slice(start, start + count)
        first_position = 0
        if segment["parent"] >= 0:
            parent_end = read_at[segment["parent"]]
            visible_T_T[own] = visible_T_T[parent_end].clone()
            first_position = positions[parent_end] + 1
        visible_T_T[own, own] = torch.ones(count, count, dtype=torch.bool).tril()
        positions.extend(range(first_position, first_position + count))
        read_at.append(start + count - 1)

    return PackedTree(
        ids_T=torch.tensor([token for segment in segments for token in segment["ids"]], device=device),
        positions_T=torch.tensor(positions, device=device),
        bias_T_T=torch.where(visible_T_T, 0.0, torch.finfo(torch.float32).min).to(device),
        read_at_S=torch.tensor(read_at, device=device),
    )
