"""Stepwise's process reward for verl 0.9, on each step's last token. See docs/guides/rl.md.

verl puts whatever a reward function returns on a response's last token, so this is an agent loop.
It adds to the outcome reward, which verl computes as usual. Rollouts have a single turn.
GRPO sums a response's rewards, so their places matter only to estimators such as GAE and REINFORCE++.
"""

import asyncio
from functools import cache
from typing import Any

import torch
from grpo_reward import Reward, StepwiseReward, problem_of
from tokenizers.decoders import DecodeStream
from verl.experimental.agent_loop.agent_loop import AgentLoopOutput
from verl.experimental.agent_loop.single_turn_agent_loop import SingleTurnAgentLoop


class StepwiseAgentLoop(SingleTurnAgentLoop):  # type: ignore[misc]
    def __init__(self, stepwise: dict[str, Any], weight: float = 1.0, **kwargs: Any):
        super().__init__(**kwargs)
        if "@" not in stepwise.get("prm", ""):
            raise ValueError("Set stepwise.prm to the name@version from GET /ready, so that workers agree.")
        if not self.config.trainer.use_v1:
            raise ValueError("Set trainer.use_v1=True: the older trainer takes no rewards for single tokens.")
        reward_model = self.config.reward.reward_model
        if reward_model.enable and not reward_model.enable_resource_pool:
            raise ValueError("Set reward.reward_model.enable_resource_pool=True, or this reward is lost.")
        self.batcher = shared_batcher(**stepwise)
        self.weight = weight

    async def run(self, sampling_params: dict[str, Any], **kwargs: Any) -> "RewardedOutput":
        output = await super().run(sampling_params, **kwargs)
        # A token may hold only part of a character, so tokens cannot be decoded one by one.
        stream = DecodeStream(skip_special_tokens=True)
        pieces = [stream.step(self.tokenizer.backend_tokenizer, each) or "" for each in output.response_ids]
        reward = await self.batcher.score(problem_of(list(kwargs["raw_prompt"])), "".join(pieces))
        token_rewards = [self.weight * each for each in reward.by_token(pieces)]
        return RewardedOutput(**dict(output), token_rewards=token_rewards)


class RewardedOutput(AgentLoopOutput):  # type: ignore[misc]
    token_rewards: list[float]

    def as_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = super().as_dict()
        fields["rm_scores"] += torch.tensor(fields.pop("token_rewards"))
        return fields


class Batcher:
    """verl scores each rollout as it ends. Those that end during one request share the next."""

    def __init__(self, reward: StepwiseReward):
        self.reward = reward
        self.one_at_a_time = asyncio.Lock()
        self.waiting: list[tuple[str, str]] = []

    async def score(self, problem: str, solution: str) -> Reward:
        at = len(self.waiting)
        self.waiting.append((problem, solution))
        if at == 0:
            self.next_batch = asyncio.create_task(self.send())
        # A rollout that is cancelled must not cancel the others' request.
        return (await asyncio.shield(self.next_batch))[at]

    async def send(self) -> list[Reward]:
        async with self.one_at_a_time:
            pairs, self.waiting = self.waiting, []
            return await asyncio.to_thread(self.reward.score, pairs)


@cache
def shared_batcher(**options: Any) -> Batcher:
    """verl makes a new agent loop for each rollout."""
    return Batcher(StepwiseReward(**options))
