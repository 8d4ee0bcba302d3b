import math

import pytest
import torch

from stepwise_trainer import optimistic
from stepwise_trainer.optimistic import OptimisticAdam
from stepwise_trainer.ppo import PpoSettings, descend, group_advantages, ppo_loss

ROCK_PAPER_SCISSORS = torch.tensor([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]])
# What the first player pays the second, and how far a player is from the one equilibrium.
GAMES = {
    "bilinear": (lambda x, y: x @ y, lambda x: x),
    "rock-paper-scissors": (
        lambda x, y: x.softmax(0) @ ROCK_PAPER_SCISSORS @ y.softmax(0),
        lambda x: x.softmax(0) - 1 / 3,
    ),
}


def distance_left(game, *, taking_turns, steps=400, **settings):
    """The farthest from the equilibrium in the last 50 steps, as a share of the distance at the start."""
    payment, offset = GAMES[game]
    players = [torch.tensor(start, requires_grad=True) for start in ([1.0, 0, -0.5], [0, 0.5, -0.5])]
    optimizers = [OptimisticAdam([player], **settings) for player in players]
    distances = []
    for _ in range(steps):
        distances.append(torch.cat([offset(player.detach()) for player in players]).norm())
        for sign, player, optimizer in zip((1, -1), players, optimizers, strict=True):
            [player.grad] = torch.autograd.grad(sign * payment(*players), player)
            if taking_turns:
                optimizer.step()
        if not taking_turns:
            for optimizer in optimizers:
                optimizer.step()
    return max(distances[-50:]) / distances[0]


@pytest.mark.parametrize("taking_turns", [False, True])
@pytest.mark.parametrize(("game", "lr"), [("bilinear", 0.2), ("rock-paper-scissors", 1)])
def test_plain_gradient_steps_circle_and_optimistic_ones_converge(game, lr, taking_turns):
    settings = dict(taking_turns=taking_turns, lr=lr, adaptive=False)
    assert distance_left(game, optimism=0, **settings) > 0.9
    assert distance_left(game, optimism=1, **settings) < 0.01


@pytest.mark.parametrize("taking_turns", [False, True])
def test_adam_circles_and_optimistic_adam_comes_close(taking_turns):
    # Adam's steps do not shrink with the gradient, so the players stay about a step from the equilibrium.
    settings = dict(taking_turns=taking_turns, lr=0.1)
    assert distance_left("rock-paper-scissors", optimism=0, **settings) > 1
    assert distance_left("rock-paper-scissors", optimism=1, **settings) < 0.35


def test_an_optimistic_step_is_twice_this_gradient_less_the_last():
    weight = torch.zeros(1, requires_grad=True)
    optimizer = OptimisticAdam([weight], lr=0.1, optimism=1, adaptive=False)
    for gradient, expected in [(3.0, -0.3), (5.0, -0.3 - 0.1 * (2 * 5 - 3))]:
        weight.grad = torch.tensor([gradient])
        optimizer.step()
        assert weight.item() == pytest.approx(expected)


def test_without_optimism_it_is_adam():
    ours, theirs = (torch.tensor([1.0, -2], requires_grad=True) for _ in range(2))
    optimizers = [
        OptimisticAdam([ours], 0.1, 0),
        torch.optim.Adam([theirs], 0.1, (0.0, optimistic.SQUARE_DECAY)),
    ]
    for _ in range(10):
        for weight, optimizer in zip((ours, theirs), optimizers, strict=True):
            weight.pow(4).sum().backward()
            descend(optimizer)
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize(
    ("rewards", "advantages"),
    [
        ([1, 0, -1], [math.sqrt(1.5), 0, -math.sqrt(1.5)]),
        ([5.0, None, 3.0], [1, 0, -1]),
        # JSON brings whole numbers as integers.
        ([1, -1], [1, -1]),
        ([1.0, 1.0], [0, 0]),
        ([1.0, None], [0, 0]),
        ([None, None], [0, 0]),
    ],
)
def test_advantages_are_standardised_among_the_known_rewards(rewards, advantages):
    assert group_advantages(rewards).tolist() == pytest.approx(advantages, abs=1e-5)


def first_action(old_chance, advantage, kl_weight=0, entropy_weight=0):
    """The loss, diagnostics and gradient for an action with a chance of 0.6, and 0.5 in the reference."""
    logits = torch.tensor([[0.6, 0.4]]).log().requires_grad_()
    loss, diagnostics = ppo_loss(
        logits.log_softmax(1),
        torch.tensor([[0.5, 0.5]]).log(),
        torch.tensor([0]),
        torch.tensor([old_chance]).log(),
        torch.tensor([advantage]),
        PpoSettings(0.1, 0, kl_weight, entropy_weight, 1),
    )
    loss.backward()
    return loss.item(), diagnostics, logits.grad[0, 0].item()


@pytest.mark.parametrize(
    ("old_chance", "advantage", "loss", "gradient", "clipped"),
    [
        # Unclipped, the gradient is -advantage * ratio * (1 - 0.6).
        (0.6, 2.0, -2, -0.8, 0),
        (0.4, 2.0, -1.2 * 2, 0, 1),
        (0.4, -2.0, 1.5 * 2, 1.2, 1),
        (1.0, -2.0, 0.8 * 2, 0, 1),
        (1.0, 2.0, -0.6 * 2, -0.48, 1),
        (0.6, 0.0, 0, 0, 0),
    ],
)
def test_clipping_stops_the_gradient_only_where_it_would_stray_further(
    old_chance, advantage, loss, gradient, clipped
):
    value, diagnostics, slope = first_action(old_chance, advantage)
    assert (value, slope, diagnostics["clip_fraction"]) == pytest.approx((loss, gradient, clipped), abs=1e-6)


def test_divergence_is_penalised_and_entropy_rewarded():
    kl = 0.6 * math.log(1.2) + 0.4 * math.log(0.8)
    entropy = -0.6 * math.log(0.6) - 0.4 * math.log(0.4)
    loss, diagnostics, _ = first_action(0.6, 0.0, kl_weight=3, entropy_weight=0.5)
    assert diagnostics == pytest.approx({"kl": kl, "entropy": entropy, "clip_fraction": 0}, abs=1e-6)
    assert loss == pytest.approx(3 * kl - 0.5 * entropy, abs=1e-6)
