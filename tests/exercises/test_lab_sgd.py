"""Chapter 4's lab builds the library's SGD, and its text is true."""

import numpy as np
import pytest

from linmod import sgd
from linmod.exercises import exercises
from tests.exercises.test_lab_linear_models import showcase


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("train_by_sgd", []),
        ("train_with_decay", ["decay"]),
        ("train_in_batches", ["decay", "batch_size"]),
    ],
)
def test_the_path_is_the_librarys(name, options):
    (X, y, *values), path, _ = showcase(name)
    keys = ["learning_rate", *options, "max_epochs", "seed"]
    settings = dict(zip(keys, values, strict=True))
    run = sgd.sgd(X[:, 1:], y, order="shuffled", record=True, **settings)
    assert np.allclose(path, [model.augmented() for model in run.path])


def test_decay_goes_below_the_floor_of_the_constant_rate():
    *_, (_, curves) = showcase("train_with_decay")
    constant, decaying = curves.values[:, 80::10]
    assert constant[-20:].mean() > constant[:20].mean() / 2
    assert decaying[-20:].mean() < decaying[:20].mean() / 2
    assert decaying[-20:].mean() < constant[-20:].mean() / 10


def test_the_middle_batch_size_ends_lowest():
    *_, (_, curves) = showcase("train_in_batches")
    assert curves.values[:, -1].argmin() == 1


def test_mistakes_rise_at_the_swap_and_level_off():
    (_, y, _), predictions, _ = showcase("learn_online")
    wrong = predictions != y
    assert wrong[200:220].mean() > 0.5
    assert max(wrong[100:200].mean(), wrong[300:].mean()) < 0.15


def test_a_generator_that_shuffles_the_data_passes():
    def answer(X, y, eta, gamma=0, B=1, *, epochs, seed):
        rng, w, t = np.random.default_rng(seed), np.zeros(X.shape[1]), 0
        yield w.copy()
        for _ in range(epochs):
            Z = rng.permutation(y[:, None] * X)
            for batch in np.split(Z, range(B, len(Z), B)):
                pulls = batch.T / (1 + np.exp(batch @ w))
                w += eta / (1 + gamma * t) * pulls.mean(axis=1)
                t += 1
                yield w.copy()

    for name in "train_by_sgd", "train_with_decay", "train_in_batches":
        verdict = exercises()[name].grade(
            lambda *case: answer(*case[:-2], epochs=case[-2], seed=case[-1])
        )
        assert verdict.status == "passed"


def test_an_online_learner_with_targets_of_0_and_1_passes():
    def answer(X, y, eta):
        w = np.zeros(X.shape[1])
        for x, target in zip(X, y > 0, strict=True):
            yield 1.0 if x @ w > 0 else -1.0
            w -= eta * (1 / (1 + np.exp(-x @ w)) - target) * x

    assert exercises()["learn_online"].grade(answer).status == "passed"
