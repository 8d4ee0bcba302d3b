"""Adam with an optimistic step (Daskalakis et al. 2018), for players whose targets move."""

from collections.abc import Iterable
from typing import Any

import torch

SQUARE_DECAY = 0.99
EPSILON = 1e-8


class OptimisticAdam(torch.optim.Optimizer):
    """θ ← θ - η(u + optimism * (u - u')), where u is Adam's direction and u' was the last one.

    Two players who follow their gradients circle the equilibrium. Each step here guesses that the opponent
    will go on as it just did, which turns the circle into a spiral inwards. At an optimism of 1 this is OGDA,
    and at 0 plain Adam. Without `adaptive`, u is the gradient itself.
    """

    def __init__(self, params: Iterable[Any], lr: float, optimism: float, adaptive: bool = True) -> None:
        super().__init__(params, {"lr": lr, "optimism": optimism, "adaptive": adaptive})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is None:
                    continue
                state = self.state[parameter]
                gradient = parameter.grad
                direction = adam_direction(gradient, state) if group["adaptive"] else gradient.clone()
                change = direction - state.get("direction", direction)
                parameter.sub_(direction + group["optimism"] * change, alpha=group["lr"])
                state["direction"] = direction


def adam_direction(gradient: torch.Tensor, state: dict[str, Any]) -> torch.Tensor:
    """With no momentum: even 0.5 of it lags by the one step that optimism leads by, and cancels it."""
    if not state:
        state.update(steps=0, square=torch.zeros_like(gradient))
    state["steps"] += 1
    square = state["square"].lerp_(gradient.square(), 1 - SQUARE_DECAY) / (1 - SQUARE_DECAY ** state["steps"])
    direction: torch.Tensor = gradient / (square.sqrt() + EPSILON)
    return direction
