"""A process reward for TRL's GRPO, from a running Stepwise server. It needs only the standard library.

trainer = GRPOTrainer(model=..., reward_funcs=[StepwiseReward(), your_outcome_reward], ...)

A policy learns to please any PRM that is its only reward, so keep a reward for the right answer beside it.
"""

import json
import urllib.request
from typing import Any

Messages = list[dict[str, Any]]
BATCH = 64
# The completion's own fault: it is blank, or longer than the PRM can read.
UNSCORABLE = {"invalid_request", "context_exceeded"}


class StepwiseReward:
    def __init__(self, url: str = "http://127.0.0.1:8710", key: str | None = None, prm: str | None = None):
        self.__name__ = "stepwise"  # TRL logs a reward under its name.
        self.url = url.rstrip("/") + "/verify/batch"
        self.headers = {"content-type": "application/json"}
        if key:
            self.headers["authorization"] = f"Bearer {key}"
        self.prm = prm

    def __call__(
        self, prompts: list[str | Messages], completions: list[str | Messages], **_: Any
    ) -> list[float]:
        items = [
            {"problem": text_of(prompt, "user"), "solution": text_of(completion, "assistant")}
            for prompt, completion in zip(prompts, completions, strict=True)
        ]
        batches = (items[start : start + BATCH] for start in range(0, len(items), BATCH))
        return [self.reward_of(result) for batch in batches for result in self.verify(batch)]

    def verify(self, items: list[dict[str, str]]) -> list[dict[str, Any]]:
        body = {"items": [{**item, "prm": self.prm} if self.prm else item for item in items]}
        request = urllib.request.Request(self.url, json.dumps(body).encode(), self.headers)
        with urllib.request.urlopen(request, timeout=600) as response:
            results: list[dict[str, Any]] = json.load(response)["results"]
        return results

    def reward_of(self, result: dict[str, Any]) -> float:
        if error := result.get("error"):
            if error["code"] in UNSCORABLE and error["param"] == "solution":
                return 0.0
            # An outage must stop the training. As a reward of zero, it would be learned from.
            raise RuntimeError(error["message"])
        # From here on the reward stays at this version, whatever the server promotes.
        self.prm = result["prm"]
        return float(result["score"])


def text_of(turns: str | Messages, role: str) -> str:
    """TRL gives plain texts for a standard dataset, and lists of messages for a conversational one."""
    if isinstance(turns, str):
        return turns
    content = next((turn.get("content") for turn in reversed(turns) if turn["role"] == role), None) or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
