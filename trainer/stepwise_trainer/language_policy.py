"""Any causal language model as a policy over token ids, of which only a LoRA adapter learns."""

import random
import time
from collections import Counter
from dataclasses import dataclass
from typing import Any, TypedDict

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig

from .chat_frame import frame, stop_tokens
from .completions import Ids, draw, log_policy, micro_batches
from .device import fastest_dtype, prepare
from .optimistic import OptimisticAdam
from .ppo import PpoSettings, descend, group_advantages, ppo_loss

LORA_RANK = 8


class Group(TypedDict):
    prompt: Ids
    completions: list[Ids]


@dataclass
class MicroBatch:
    """Completions of one prompt, with their N tokens laid end to end."""

    prompt: Ids
    completions: list[Ids]
    token_N: Tensor
    advantage_N: Tensor
    old_log_prob_N: Tensor | None = None


class LanguagePolicy:
    def __init__(
        self,
        source: str,
        learning: dict[str, Any],
        device: str,
        seed: int,
        threads: int | None = None,
        light: bool = False,
    ) -> None:
        self.light = light
        self.device = prepare(device, seed, threads)
        self.learning = PpoSettings(**learning)
        self.seeds = random.Random(seed)
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        model: Any = AutoModelForCausalLM.from_pretrained(
            source, trust_remote_code=False, dtype=fastest_dtype(self.device) if light else torch.float32
        )
        self.stop = stop_tokens(self.tokenizer, model.generation_config)
        # A repository's top-k or repetition penalty would sample from another policy than PPO updates.
        model.generation_config = GenerationConfig()
        self.config = model.config.get_text_config()
        self._adapt(model.to(self.device))

    def describe(self) -> dict[str, Any]:
        return {
            "tokenizer": self.tokenizer.backend_tokenizer.to_str(),
            "frame": frame(self.tokenizer),
            "stop": self.stop,
            "context_length": getattr(self.config, "max_position_embeddings", None),
            "device": str(self.device),
        }

    def sample(
        self, prompts: list[Ids], n: int, max_tokens: int, temperature: float, stop: Ids
    ) -> dict[str, list[list[Ids]]]:
        # Other models in this process draw random numbers too.
        with torch.random.fork_rng([self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(self.seeds.getrandbits(63))
            completions = draw(self.model, prompts, n, max_tokens, temperature, stop)
        groups = [Group(prompt=p, completions=c) for p, c in zip(prompts, completions, strict=True)]
        self.played = groups if temperature > 0 else []
        self.temperature = temperature
        return {"completions": completions}

    def update(self, rewards: list[list[float | None]]) -> dict[str, float]:
        """PPO on the completions last sampled. Each token is a choice, with its completion's advantage."""
        if not self.played:
            raise ValueError("there is nothing to learn from. Sample at a temperature above 0 first.")
        if [len(group) for group in rewards] != [len(group["completions"]) for group in self.played]:
            raise ValueError("give one reward, or null, for each completion last sampled.")
        batches = [
            batch
            for group, earned in zip(self.played, rewards, strict=True)
            for batch in self._split(group, group_advantages(earned))
        ]
        self.played = []
        token_count = sum(len(batch.token_N) for batch in batches)

        means: Counter[str] = Counter()
        for _ in range(self.learning.epochs):
            means.clear()
            for batch in batches:
                loss, diagnostics = self._ppo_loss(batch)
                share = len(batch.token_N) / token_count
                (share * loss).backward()
                means.update({name: share * value for name, value in diagnostics.items()})
            descend(self.optimizer)
        return dict(means)

    def imitate(self, examples: list[Group], learning_rate: float, seconds: float) -> dict[str, list[float]]:
        """A supervised step on each example that there is time for. The result is the new reference."""
        optimizer = torch.optim.Adam(self._trainable(), learning_rate, betas=(0.9, 0.98))
        started = time.monotonic()
        losses: list[float] = []
        for index, example in enumerate(examples):
            elapsed = time.monotonic() - started
            if elapsed >= seconds:
                break
            token_count = sum(map(len, example["completions"]))
            losses.append(0)
            for batch in self._split(example, torch.ones(len(example["completions"]))):
                log_policy_N_V = log_policy(self.model, batch.prompt, batch.completions)
                loss = functional.nll_loss(log_policy_N_V, batch.token_N, reduction="sum") / token_count
                loss.backward()
                losses[-1] += loss.item()
            progress = max(index / len(examples), elapsed / seconds)
            optimizer.param_groups[0]["lr"] = learning_rate * (1 - progress)
            descend(optimizer)
        self._adapt(self.adapted.merge_and_unload())
        return {"losses": losses}

    def _adapt(self, model: Any) -> None:
        """Adds an adapter that changes nothing yet, so the policy starts at its reference."""
        lora = LoraConfig(r=LORA_RANK, lora_alpha=2 * LORA_RANK, target_modules="all-linear")
        if self.light:
            lower_layers = "|".join(map(str, range(self.config.num_hidden_layers * 2 // 3)))
            lora.exclude_modules = rf"\D*\.({lower_layers})\..*"
        # It stays in evaluation mode, as dropout would make a policy differ from itself.
        self.adapted: Any = get_peft_model(model, lora).eval()
        self.model = model
        self.optimizer = OptimisticAdam(
            self._trainable(), self.learning.learning_rate, self.learning.optimism
        )
        self.played = []

    def _trainable(self) -> list[Tensor]:
        return [parameter for parameter in self.model.parameters() if parameter.requires_grad]

    def _split(self, group: Group, advantage_G: Tensor) -> list[MicroBatch]:
        batches = []
        for rows in micro_batches(group["completions"], self.config.vocab_size):
            completions = group["completions"][rows]
            token_N = torch.tensor([token for ids in completions for token in ids], device=self.device)
            advantage_N = advantage_G[rows].repeat_interleave(torch.tensor([len(ids) for ids in completions]))
            batches.append(MicroBatch(group["prompt"], completions, token_N, advantage_N.to(self.device)))
        return batches

    def _ppo_loss(self, batch: MicroBatch) -> tuple[Tensor, dict[str, float]]:
        log_reference_N_V = None
        if self.learning.kl_weight or not self.light:
            with torch.no_grad(), self.adapted.disable_adapter():
                log_reference_N_V = log_policy(self.model, batch.prompt, batch.completions, self.temperature)
        log_policy_N_V = log_policy(self.model, batch.prompt, batch.completions, self.temperature)
        # In the first epoch the weights are still those that sampled.
        if batch.old_log_prob_N is None:
            batch.old_log_prob_N = log_policy_N_V.detach().gather(1, batch.token_N[:, None])[:, 0]
        return ppo_loss(
            log_policy_N_V,
            log_policy_N_V.detach() if log_reference_N_V is None else log_reference_N_V,
            batch.token_N,
            batch.old_log_prob_N,
            batch.advantage_N,
            self.learning,
        )
