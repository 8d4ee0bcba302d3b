"""The default generator: a policy that chooses among the structured edits of a solution."""

from typing import Any, TypedDict

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .bags import bags
from .optimistic import OptimisticAdam
from .ppo import PpoSettings, descend, group_advantages, ppo_loss

WIDTH = 32
CLOSED = -1e4


class ActionSet(TypedDict):
    """The edits of one solution."""

    traits: list[list[int]]
    reference: list[float]
    """The chance of each under the reference policy."""


class EditPolicy:
    """In names, B counts solutions, A the edits to choose from, and G the attempts on each solution."""

    def __init__(self, buckets: int, learning: dict[str, Any], seed: int) -> None:
        self.random = torch.Generator().manual_seed(seed)
        self.traits = nn.EmbeddingBag(buckets, WIDTH, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.1, generator=self.random)
        # From zero, the policy starts as its reference.
        self.preference = nn.Parameter(torch.zeros(WIDTH))
        self.learning = PpoSettings(**learning)
        self.optimizer = OptimisticAdam(
            [self.traits.weight, self.preference], self.learning.learning_rate, self.learning.optimism
        )

    def describe(self) -> dict[str, Any]:
        return {}

    def log_policy(self) -> Tensor:
        liking = (self.traits(*self.bags).tanh() @ self.preference).split(self.sizes)
        return (pad_sequence(list(liking), batch_first=True) + self.log_reference_B_A).log_softmax(dim=1)

    @torch.no_grad()
    def sample(self, action_sets: list[ActionSet], attempts: int) -> dict[str, list[list[int]]]:
        self.bags = bags([traits for actions in action_sets for traits in actions["traits"]])
        self.sizes = [len(actions["traits"]) for actions in action_sets]
        references = [torch.tensor(actions["reference"]).log() for actions in action_sets]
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
