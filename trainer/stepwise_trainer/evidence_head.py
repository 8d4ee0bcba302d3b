"""`src/prm/evidence-head.ts`, with gradients. B counts steps, F evidence and K calculations."""

from dataclasses import dataclass
from typing import TypedDict

import torch
from torch import Tensor, nn
from torch.nn import functional

from .bags import bags

# Suspicion only lowers a score. In play it starts from higher up, so that a calculation can also earn trust.
HEADROOM = 2.0
# In logits, how much less of real errors these edits account for than of the game's.
RARITY = 1.5


class Weights(TypedDict):
    bias: float
    network: float
    evidence: list[float]
    suspicion_bias: float
    traits: list[float]


class Step(TypedDict):
    evidence: list[float]
    calculations: list[list[int]]


@dataclass(frozen=True)
class Steps:
    evidence_B_F: Tensor
    traits: tuple[Tensor, Tensor]
    step_K: Tensor

    @staticmethod
    def of(steps: list[Step], device: torch.device) -> "Steps":
        owners = [index for index, step in enumerate(steps) for _ in step["calculations"]]
        return Steps(
            evidence_B_F=torch.tensor(
                [step["evidence"] for step in steps], dtype=torch.float32, device=device
            ),
            traits=bags([traits for step in steps for traits in step["calculations"]], device),
            step_K=torch.tensor(owners, dtype=torch.long, device=device),
        )


class EvidenceHead(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.network = weights["network"]
        # The level of the scores is set after play, on sound solutions.
        self.bias = weights["bias"]
        self.evidence_F = nn.Parameter(torch.tensor(weights["evidence"], dtype=torch.float32))
        self.suspicion_bias = nn.Parameter(torch.tensor(float(weights["suspicion_bias"])))
        self.traits = nn.Parameter(torch.tensor(weights["traits"], dtype=torch.float32))

    def forward(self, steps: Steps, network_logit_B: Tensor, generated_B: Tensor | None = None) -> Tensor:
        """`generated_B` marks, for an update, the steps whose errors were made and not found."""
        from_evidence_B = self.bias + steps.evidence_B_F @ self.evidence_F
        indexes, starts = steps.traits
        against_K = (
            self.suspicion_bias
            + functional.embedding_bag(indexes, self.traits[:, None], starts, mode="sum")[:, 0]
        )
        if generated_B is not None:
            # The evidence weighs every kind of step. Fitted to generated ones, it misjudges real ones.
            from_evidence_B = torch.where(generated_B, from_evidence_B.detach() + HEADROOM, from_evidence_B)
            against_K = against_K + (HEADROOM + RARITY) * generated_B[steps.step_K]
        logit_B = from_evidence_B + self.network * network_logit_B
        return logit_B.index_add(0, steps.step_K, functional.softplus(against_K), alpha=-1)

    def weights(self) -> Weights:
        return {
            "bias": self.bias,
            "network": self.network,
            "evidence": self.evidence_F.tolist(),
            "suspicion_bias": self.suspicion_bias.item(),
            "traits": self.traits.tolist(),
        }
