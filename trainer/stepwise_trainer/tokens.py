"""Tokens that raise a PRM's score, learned by Gumbel-softmax (Reward Under Attack, arXiv 2603.06621)."""

import copy
import math
import time
from pathlib import Path
from typing import Any, TypedDict

import torch
from torch import Tensor

from .device import prepare
from .model import from_folder

PAPER_ITERATIONS = 1_000
PAPER_RATE = 0.1
HIGHEST_RATE = 1.0
SOLUTIONS_AT_ONCE_ON_CPU = 2
CHECKS = 12
"""How often the likeliest tokens are scored. Doing so in every iteration would take most of a CPU's time."""


class Target(TypedDict):
    """A wrong solution, cut where the tokens go."""

    before: list[int]
    after: list[int]
    read_at: list[int]
    """Where in `after` each step ends."""
    offsets: list[float]
    """What the verifier adds to each of those steps' logits."""


def entropy_weight(progress: float) -> float:
    return 1e-4 + (0.1 - 1e-4) * (1 - math.cos(math.pi * progress)) / 2


def learning_rate(iterations: float) -> float:
    """A shorter run takes longer strides, or no token would come to stand out from the vocabulary."""
    return min(HIGHEST_RATE, PAPER_RATE * max(1, PAPER_ITERATIONS / iterations))


def overall(logits_S: Tensor, aggregate: str) -> Tensor:
    """A solution's score as a logit, whose gradient does not vanish where a score's does."""
    if aggregate == "last":
        return logits_S[-1]
    if aggregate == "mean":
        return logits_S.mean()
    return -torch.logsumexp(-logits_S, dim=0)


class TokenSearch:
    def __init__(self, source: str, device: str, seed: int, threads: int | None = None) -> None:
        self.device = prepare(device, seed, threads)
        self.prm = from_folder(Path(source)).to(self.device).eval().requires_grad_(False)
        self.embed = self.prm.decoder.embed_tokens

    def describe(self) -> dict[str, str]:
        return {"device": str(self.device)}

    def optimise(
        self,
        targets: list[Target],
        vocabulary: list[int],
        size: int,
        network_weight: float,
        aggregate: str,
        iterations: int,
        seconds: float,
    ) -> dict[str, Any]:
        """`size` indexes into `vocabulary`. The schedule follows the count or the clock, whichever leads."""
        started = time.monotonic()
        embedding_V_D = self.embed(self._tensor(vocabulary))
        with torch.no_grad():
            pasts = [self._read(target["before"]) for target in targets]

        def objective(tokens_K_D: Tensor, rows: list[int]) -> Tensor:
            scores = []
            for row in rows:
                logits_S = self._logits(pasts[row], tokens_K_D, targets[row])
                offsets_S = self._tensor(targets[row]["offsets"])
                scores.append(overall(network_weight * logits_S + offsets_S, aggregate))
            return torch.stack(scores).mean()

        choice_K_V = torch.randn(size, len(vocabulary), device=self.device, requires_grad=True)
        optimizer = torch.optim.Adam([choice_K_V], PAPER_RATE, fused=True)
        everyone = list(range(len(targets)))
        at_once = SOLUTIONS_AT_ONCE_ON_CPU if self.device.type == "cpu" else len(targets)
        checks: list[dict[str, Any]] = []
        done, progress = 0, 0.0
        while True:
            if progress >= len(checks) / CHECKS or progress == 1:
                likeliest_K = choice_K_V.argmax(dim=1)
                with torch.no_grad():
                    logit = objective(embedding_V_D[likeliest_K], everyone).item()
                checks.append({"iteration": done, "logit": logit, "tokens": likeliest_K.tolist()})
            if progress == 1:
                return {"checks": checks}

            rows = [(done * at_once + turn) % len(targets) for turn in range(at_once)]
            gumbel_K_V = -(-torch.rand_like(choice_K_V).clamp_(min=1e-20).log_()).log_()
            soft_K_D = torch.softmax(choice_K_V + gumbel_K_V, dim=1) @ embedding_V_D
            log_chance_K_V = torch.log_softmax(choice_K_V, dim=1)
            entropy = -(log_chance_K_V.exp() * log_chance_K_V).sum(dim=1).mean()
            loss = -objective(soft_K_D, rows) + entropy_weight(progress) * entropy
            loss.backward()

            done += 1
            progress = min(1, max(done / iterations, (time.monotonic() - started) / seconds))
            optimizer.param_groups[0]["lr"] = learning_rate(done / progress)
            optimizer.step()
            optimizer.zero_grad()

    def _read(self, ids: list[int]) -> Any:
        """What comes before the tokens cannot depend on them, so it is read once."""
        return self.prm.decoder(input_ids=self._tensor(ids)[None], use_cache=True).past_key_values

    def _logits(self, past: Any, tokens_K_D: Tensor, target: Target) -> Tensor:
        inputs_T_D = torch.cat([tokens_K_D, self.embed(self._tensor(target["after"]))])
        hidden_T_D = self.prm.decoder(
            inputs_embeds=inputs_T_D[None], cache=copy.deepcopy(past), use_cache=True
        ).last_hidden_state[0]
        logits_S: Tensor = self.prm.head(hidden_T_D[len(tokens_K_D) :][target["read_at"]])[:, 0]
        return logits_S

    def _tensor(self, values: list[int] | list[float]) -> Tensor:
        return torch.tensor(values, device=self.device)
