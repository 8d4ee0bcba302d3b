import numpy as np
import pytest

from stepwise_trainer.regression import regress


def test_it_recovers_the_model_that_made_the_labels():
    random = np.random.default_rng(0)
    features = random.normal(loc=[0, 5], size=(20_000, 2))
    chances = 1 / (1 + np.exp(-(features @ [2, -1] + 4)))
    fitted = regress(features.tolist(), (random.random(len(chances)) < chances).tolist(), penalty=1)
    assert fitted["weights"] == pytest.approx([2, -1], abs=0.1)
    assert fitted["bias"] == pytest.approx(4, abs=0.3)
