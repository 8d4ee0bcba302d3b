"""Runs its-hub's searches, through its own client. Scores and answers are asked of the harness.

Takes the solver's URL, the harness's port, and the mark with which the solver ends a solution. Each line in
is a `Job`, and each line out {"id", "result"}, in whatever order they finish.
"""

import asyncio
import json
import sys
import warnings
from functools import cache
from http.client import HTTPConnection
from typing import Any, TypedDict

import aiohttp  # type: ignore[import-not-found]
from its_hub import (
    AbstractOutcomeRewardModel,
    AbstractProcessRewardModel,
    BestOfN,
    BetaSelfConsistency,
    LMOrchestrator,
    OpenAICompatibleLanguageModel,
    StepGeneration,
)
from its_hub.core.algorithms.beam_search import BeamSearch
from its_hub.core.algorithms.particle_gibbs import ParticleFiltering

SOLVER_URL, HARNESS_PORT, END = sys.argv[1:]
BOX = "\\boxed"


class Job(TypedDict):
    id: int
    problem: str
    prompt: str
    algorithm: str
    k: int
    beam_width: int
    temperature: float
    max_steps: int
    max_sample_tokens: int


def ask(path: str, **request: object) -> Any:
    connection = HTTPConnection("127.0.0.1", int(HARNESS_PORT))
    connection.request("POST", path, json.dumps(request), {"content-type": "application/json"})
    with connection.getresponse() as response:
        if response.status != 200:
            raise RuntimeError(response.read().decode())
        return json.load(response)


@cache
def answer_group(problem: str, solution: str) -> object:
    """Solutions with no answer must not agree with each other."""
    return ask("/answer", problem=problem, solution=solution) or object()


class ProcessReward(AbstractProcessRewardModel):  # type: ignore[misc]
    def __init__(self, problem: str) -> None:
        self.problem = problem

    def score(self, _prompt: str, prefixes: list[str]) -> Any:
        paths = [
            {"solution": prefix.removesuffix(END), "partial": BOX not in prefix and END not in prefix}
            for prefix in prefixes
        ]
        return ask("/scores", problem=self.problem, paths=paths)

    async def ascore(self, prompt: str, prefixes: list[str]) -> Any:
        return await asyncio.to_thread(self.score, prompt, prefixes)


class OutcomeReward(AbstractOutcomeRewardModel):  # type: ignore[misc]
    def __init__(self, problem: str) -> None:
        self.problem = problem

    def score(self, conversations: list[list[Any]]) -> Any:
        paths = [{"solution": turns[-1].content or "", "partial": False} for turns in conversations]
        return ask("/scores", problem=self.problem, paths=paths)

    async def ascore(self, conversations: list[list[Any]], **_options: object) -> Any:
        return await asyncio.to_thread(self.score, conversations)


class OneAtATime(LMOrchestrator):  # type: ignore[misc]
    """By default the adaptive vote starts all its samples at once, which saves time and hardly any tokens."""

    def __init__(self) -> None:
        super().__init__(max_concurrency=-1)
        self.turn = asyncio.Lock()

    async def agenerate(self, *args: Any, **options: Any) -> Any:
        async with self.turn:
            # Lets the vote look at the last sample, and stop, before the next is asked for.
            await asyncio.sleep(0.02)
            return await super().agenerate(*args, **options)


class Steps(StepGeneration):  # type: ignore[misc]
    """Its paths end only at a stop token. These also end where the model does, as ours do."""

    async def aforward(self, *args: Any, **options: Any) -> list[tuple[str, bool]]:
        steps = await super().aforward(*args, **options)
        return [(step, is_last or END in step) for step, is_last in steps]


def algorithm_of(job: Job) -> Any:
    problem = job["problem"]
    steps = Steps(job["max_steps"], step_token="\n\n", stop_token=BOX, temperature=job["temperature"])
    return {
        "best_of_n": lambda: BestOfN(OutcomeReward(problem)),
        "beam": lambda: BeamSearch(steps, ProcessReward(problem), job["beam_width"]),
        "particle": lambda: ParticleFiltering(steps, ProcessReward(problem)),
        "adaptive_vote": lambda: BetaSelfConsistency(
            consistency_space_projection_func=lambda solution: answer_group(problem, solution),
            orchestrator=OneAtATime(),
        ),
    }[job["algorithm"]]()


@cache
def solver(temperature: float, max_tokens: int) -> Any:
    return OpenAICompatibleLanguageModel(
        SOLVER_URL, "unused", "metered", temperature=temperature, max_completion_tokens=max_tokens
    )


async def search(job: Job) -> None:
    llm = solver(job["temperature"], job["max_sample_tokens"])
    reply = await algorithm_of(job).ainfer(llm, job["prompt"], job["k"])
    print(json.dumps({"id": job["id"], "result": reply["content"].removesuffix(END)}), flush=True)


async def main() -> None:
    # Its step searches call a method that it has itself deprecated.
    warnings.simplefilter("ignore", DeprecationWarning)
    # As long as ours waits. On a busy CPU, a step can take more than the default five minutes.
    aiohttp.client.DEFAULT_TIMEOUT = aiohttp.ClientTimeout(total=3600)
    jobs = asyncio.StreamReader(limit=2**24)
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(jobs), sys.stdin)
    async with asyncio.TaskGroup() as searches:
        async for line in jobs:
            searches.create_task(search(json.loads(line)))


if __name__ == "__main__":
    asyncio.run(main())
