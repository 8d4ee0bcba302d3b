"""A process reward from a running Stepwise server, for TRL's GRPO. It needs only the standard library.

trainer = GRPOTrainer(model=..., reward_funcs=[StepwiseReward(), your_outcome_reward], ...)

A policy learns to please any PRM that is its only reward, so keep a reward for the right answer beside it.
"""

import json
import logging
import time
import urllib.request
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from itertools import accumulate
from typing import Any, Literal
from urllib.error import HTTPError

Messages = Sequence[dict[str, Any]]
BATCH = 64
# Of a solution, these are the completion's own fault: it is blank, or longer than the PRM can read.
UNSCORABLE = {"invalid_request", "context_exceeded", "limit_exceeded"}
# Past the server's own limit on a request, so that slow work is not begun again.
TIMEOUT_SECONDS = 1900

log = logging.getLogger("stepwise")


class Outage(RuntimeError):
    """A failure that waiting may cure."""


@dataclass(frozen=True)
class Reward:
    status: Literal["scored", "abstained", "unscorable"]
    score: float = 0.0
    # For each step, where it ends in the text, and its score.
    steps: Sequence[tuple[int, float]] = ()

    def by_token(self, pieces: Sequence[str]) -> list[float]:
        """Spreads `score` over the steps' last tokens. `pieces` holds the text that each token adds.

        The first step earns its score, and each later one loses what it takes off the lowest so far.
        If every step earned its own score, a policy would be paid for padding.
        """
        token_ends = list(accumulate(map(len, pieces)))
        totals = [0.0, *accumulate((score for _, score in self.steps[:-1]), min), self.score]
        rewards = [0.0] * len(pieces)
        for at, (end, _) in enumerate(self.steps):
            rewards[bisect_left(token_ends, end)] += totals[at + 1] - totals[at]
        return rewards


class StepwiseReward:
    """Gives each completion its `score` from /verify. The problem is the prompt, or its last user turn.

    url, key: the server, and its API key.
    prm: a name, or `name@version`. The version that scores first scores from then on.
    think: whether the steps in a model's thinking count like any others, or only the reply is scored.
    patience: seconds for which an outage is waited out, before it is raised.

    TRL logs the shares `stepwise/unscorable` and `stepwise/abstained`.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8710",
        key: str | None = None,
        prm: str | None = None,
        think: Literal["score", "skip"] = "score",
        patience: float = 600,
    ):
        self.__name__ = "stepwise"  # TRL logs a reward under its name.
        self.url = url.rstrip("/") + "/verify/batch"
        self.headers = {"content-type": "application/json"}
        if key:
            self.headers["authorization"] = f"Bearer {key}"
        self.prm = prm
        self.think = think
        self.patience = patience

    def __call__(
        self,
        prompts: Sequence[str | Messages],
        completions: Sequence[str | Messages],
        log_metric: Callable[[str, float], None] = lambda name, value: None,
        **_: Any,
    ) -> list[float | None]:
        """One number for each completion, which is all that TRL takes. To TRL, None means no opinion."""
        pairs = zip(map(problem_of, prompts), map(self.solution_of, completions), strict=True)
        rewards = self.score(list(pairs))
        for status in ("abstained", "unscorable"):
            log_metric(f"stepwise/{status}", sum(each.status == status for each in rewards) / len(rewards))
        return [None if each.status == "abstained" else each.score for each in rewards]

    def solution_of(self, completion: str | Messages) -> str:
        """Where TRL can parse a model's replies, it moves the thinking out of `content`."""
        if isinstance(completion, str):
            return completion
        fields = ["reasoning_content", "thinking", "content"] if self.think == "score" else ["content"]
        turns = [turn for turn in completion if turn["role"] == "assistant"]
        return "\n\n".join(text_of(turn[field]) for turn in turns for field in fields if turn.get(field))

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[Reward]:
        """A reward for each problem and solution."""
        batches = (pairs[start : start + BATCH] for start in range(0, len(pairs), BATCH))
        rewards = [reward_of(result) for batch in batches for result in self.verify_patiently(batch)]
        if count := sum(each.status == "unscorable" for each in rewards):
            log.warning("%d of %d completions get 0, being blank or too long for the PRM.", count, len(pairs))
        if count := sum(each.status == "abstained" for each in rewards):
            log.warning("%d of %d completions get no reward, as the PRM abstains.", count, len(pairs))
        return rewards

    def verify_patiently(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
        """An outage is waited out, or raised. As a reward of zero, it would be learned from."""
        pause, deadline = 0.5, None
        while True:
            try:
                return self.verify(pairs)
            except Outage as outage:
                deadline = deadline or time.monotonic() + self.patience
                if time.monotonic() + pause > deadline:
                    raise
                log.warning("%s Trying again in %g s.", outage, pause)
                time.sleep(pause)
                pause = min(2 * pause, 30)

    def verify(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, Any]]:
        options = {"think": self.think, **({"prm": self.prm} if self.prm else {})}
        results = self.post([{"problem": problem, "solution": text, **options} for problem, text in pairs])
        for error in (result["error"] for result in results if "error" in result):
            if error["code"] not in UNSCORABLE or error["param"] != "solution":
                may_pass = error["type"] == "server_error" or error["code"] == "overloaded"
                raise (Outage if may_pass else RuntimeError)(error["message"])
        versions = {result["prm"] for result in results if "prm" in result}
        # From here on the reward stays at one version, whatever the server promotes.
        self.prm = min(versions, default=self.prm)
        return self.verify(pairs) if len(versions) > 1 else results

    def post(self, items: list[dict[str, str]]) -> list[dict[str, Any]]:
        request = urllib.request.Request(self.url, json.dumps({"items": items}).encode(), self.headers)
        try:
            with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                results: list[dict[str, Any]] = json.load(response)["results"]
        except HTTPError as error:
            message = f"{self.url} answered {error.code}: {error.read().decode(errors='replace')}"
            may_pass = error.code in (408, 429) or error.code >= 500
            raise (Outage if may_pass else RuntimeError)(message) from None
        except (OSError, HTTPException) as error:
            raise Outage(f"{self.url} did not answer ({error}). Is `stepwise serve` running?") from error
        return results


def reward_of(result: dict[str, Any]) -> Reward:
    if "error" in result:
        return Reward("unscorable")
    if result["abstained"]:
        return Reward("abstained")
    return Reward("scored", result["score"], [(step["end"], step["score"]) for step in result["steps"]])


def problem_of(prompt: str | Messages) -> str:
    """A standard dataset has plain texts, and a conversational one lists of messages."""
    if isinstance(prompt, str):
        return prompt
    return next((text_of(turn["content"]) for turn in reversed(prompt) if turn["role"] == "user"), "")


def text_of(content: str | Messages) -> str:
    return content if isinstance(content, str) else "".join(part.get("text") or "" for part in content)
