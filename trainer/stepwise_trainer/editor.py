"""The default generator: a policy that chooses among the structured edits of a solution."""

from typing import Any, TypedDict

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .bags import bags
from .optimistic import OptimisticAdam
from .ppo import Learning, descend, group_advantages, ppo_loss

WIDTH = 32
CLOSED = -1e4


class Menu(TypedDict):
    """The edits of one solution."""

    traits: list[list[int]]
    reference: list[float]
    """The chance of each under the reference policy."""


class Editor:
    """In names, B counts solutions, A the edits on a menu, and G the attempts on each solution."""

    def __init__(self, buckets: int, learning: dict[str, Any], seed: int) -> None:
        self.random = torch.Generator().manual_seed(seed)
        self.traits = nn.EmbeddingBag(buckets, WIDTH, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.1, generator=self.random)
        # From zero, the policy starts as its reference.
        self.preference = nn.Parameter(torch.zeros(WIDTH))
        self.learning = Learning(**learning)
        self.optimizer = OptimisticAdam(
            [self.traits.weight, self.preference], self.learning.learning_rate, self.learning.optimism
        )

    def describe(self) -> dict[str, Any]:
        return {}

    def log_policy(self) -> Tensor:
        liking = (self.traits(*self.bags).tanh() @ self.preference).split(self.sizes)
        return (pad_sequence(list(liking), batch_first=True) + self.log_reference_B_A).log_softmax(dim=1)

    @torch.no_grad()
    def sample(self, menus: list[Menu], attempts: int) -> dict[str, list[list[int]]]:
        self.bags = bags([traits for menu in menus for traits in menu["traits"]])
        self.sizes = [len(menu["traits"]) for menu in menus]
        references = [torch.tensor(menu["reference"]).log() for menu in menus]
        self.log_reference_B_A = pad_sequence(references, batch_first=True, padding_value=CLOSED)
        log_policy_B_A = self.log_policy()
        self.choice_B_G = log_policy_B_A.exp().multinomial(attempts, replacement=True, generator=self.random)
        self.old_log_prob_B_G = log_policy_B_A.gather(1, self.choice_B_G)
        return {"choices": self.choice_B_G.tolist()}

    def update(self, rewards: list[list[float | None]]) -> dict[str, float]:
        """From a reward for each edit last sampled."""
        advantage = torch.cat([group_advantages(group) for group in rewards])
        attempts = self.choice_B_G.shape[1]
        for _ in range(self.learning.epochs):
            loss, diagnostics = ppo_loss(
                self.log_policy().repeat_interleave(attempts, dim=0),
                self.log_reference_B_A.repeat_interleave(attempts, dim=0),
                self.choice_B_G.flatten(),
                self.old_log_prob_B_G.flatten(),
                advantage,
                self.learning,
            )
            loss.backward()
            descend(self.optimizer)
        return diagnostics
