"""The objective that both players maximise: E[reward] - τ KL(π ‖ reference) + c H(π), by PPO."""

from dataclasses import dataclass

import torch
from torch import Tensor

CLIP = 0.2
MAX_GRADIENT_NORM = 1.0


@dataclass(frozen=True)
class PpoSettings:
    learning_rate: float
    optimism: float
    kl_weight: float
    entropy_weight: float
    epochs: int
    """Gradient steps on each batch of play."""


def group_advantages(rewards: list[float | None]) -> Tensor:
    """Rewards standardised among the tries at one problem, in place of a critic. None earns no gradient."""
    known_G = torch.tensor([reward is not None for reward in rewards])
    reward_G = torch.tensor([float(reward or 0) for reward in rewards])
    if known_G.sum() < 2:
        return torch.zeros_like(reward_G)
    mean, deviation = reward_G[known_G].mean(), reward_G[known_G].std(correction=0)
    return known_G * (reward_G - mean) / (deviation + 1e-6)


def ppo_loss(
    log_policy_B_A: Tensor,
    log_reference_B_A: Tensor,
    action_B: Tensor,
    old_log_prob_B: Tensor,
    advantage_B: Tensor,
    learning: PpoSettings,
) -> tuple[Tensor, dict[str, float]]:
    """For B choices among A actions. One that is not open has a very low, finite log-probability."""
    ratio_B = (log_policy_B_A.gather(1, action_B[:, None])[:, 0] - old_log_prob_B).exp()
    # Taking the smaller gain removes the reward for straying past the clip range.
    clipped_B = ratio_B.clamp(1 - CLIP, 1 + CLIP)
    gain = torch.minimum(ratio_B * advantage_B, clipped_B * advantage_B).mean()

    policy_B_A = log_policy_B_A.exp()
    kl = (policy_B_A * (log_policy_B_A - log_reference_B_A)).sum(dim=1).mean()
    entropy = -(policy_B_A * log_policy_B_A).sum(dim=1).mean()
    loss = -gain + learning.kl_weight * kl - learning.entropy_weight * entropy
    clipped = (clipped_B != ratio_B).float().mean()
    return loss, {"kl": kl.item(), "entropy": entropy.item(), "clip_fraction": clipped.item()}


def descend(optimizer: torch.optim.Optimizer) -> None:
    """One step on the gradients that have been gathered."""
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    torch.nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM, error_if_nonfinite=True)
    optimizer.step()
    optimizer.zero_grad()
