"""Logistic regression, for the head that weighs a step's evidence."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def regress(features: list[list[float]], labels: list[bool], penalty: float) -> dict[str, Any]:
    """Minimises the summed cross-entropy plus `penalty` / 2 times the squared weights. The bias goes free."""
    features_N_F = torch.tensor(features, dtype=torch.float64)
    labels_N = torch.tensor(labels, dtype=torch.float64)
    # Centring keeps the bias from pulling against features that are never near zero.
    centre_F = features_N_F.mean(dim=0)
    centred_N_F = features_N_F - centre_F
    weights_F = torch.zeros_like(centre_F, requires_grad=True)
    bias = torch.zeros((), dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights_F, bias], max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        logits_N = centred_N_F @ weights_F + bias
        total = functional.binary_cross_entropy_with_logits(logits_N, labels_N, reduction="sum")
        total = total + penalty / 2 * weights_F.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return {"weights": weights_F.tolist(), "bias": (bias - centre_F @ weights_F).item()}
