from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Perceptron

from linmod.linear import Linear
from linmod.perceptron import ORDERS, margin, mistake_bound, pla, pocket


def halves(N=80, d=3, noise=0.0):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, d))
    y = np.where(X.sum(axis=1) + noise * rng.normal(size=N) > 0, 1, -1)
    return X + 0.2 * y[:, None], y


def test_pla_worked_by_hand():
    run = pla([[1.0], [2.0]], [-1, 1], max_updates=4, record=True)
    assert run.path.examples.tolist() == [1, 0, 0, 1]
    assert run.path.w.ravel().tolist() == [0, 2, 1, 0, 2]
    assert run.path.b.tolist() == [0, 1, 0, -1, 0]
    assert (run.n_updates, run.converged) == (4, False)


def test_a_score_of_zero_is_a_mistake_only_for_the_positive_class():
    assert pla([[1.0]], [-1]).n_updates == 0
    assert pla([[1.0]], [1]).n_updates == 1


@pytest.mark.parametrize("N", [80, 6000])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_pla_takes_the_steps_of_scikit_learn(N, fit_intercept):
    X, y = halves(N, noise=1.0)
    y[0] = 1
    options = {"fit_intercept": fit_intercept}
    run = pla(X, y, max_epochs=3, learning_rate=0.3, **options)
    peer = Perceptron(max_iter=3, tol=None, shuffle=False, eta0=0.3, **options)
    peer.fit(X, y)
    assert_allclose(
        [run.b, *run.w], [*peer.intercept_, *peer.coef_[0]], atol=1e-9
    )


@pytest.mark.parametrize("order", ORDERS)
def test_the_path_corrects_mistakes_until_none_is_left(order):
    X, y = halves()
    start = Linear(np.array([-3.0, 1.0, 0.5]), 2.0)
    run = pla(X, y, order=order, init=start, seed=1, record=True)
    assert run.converged
    assert run.error(X, y) == 0
    assert len(run.path) == run.n_updates + 1
    assert_array_equal(run.path[-1].w, run.w)
    assert start.w.tolist() == run.path[0].w.tolist() == [-3.0, 1.0, 0.5]
    for model, n in zip(run.path, run.path.examples, strict=False):
        assert model.predict(X[n]) != y[n]


def test_a_budget_that_just_suffices_converges():
    X, y = halves()
    needed = pla(X, y).n_updates
    assert pla(X, y, max_updates=needed).converged
    assert not pla(X, y, max_updates=needed - 1).converged
    assert pla(X, y, max_updates=0).n_updates == 0


@pytest.mark.parametrize(
    "train", [partial(pla, order="random_mistake"), pocket]
)
def test_random_mistakes_are_uniform(train):
    X, y = np.ones((12, 1)), np.where(np.isin(range(12), [0, 1, 7]), 1, -1)
    rng = np.random.default_rng(0)
    options = {"max_updates": 1, "seed": rng, "record": True}
    runs = [train(X, y, **options) for _ in range(1500)]
    counts = np.bincount([run.path.examples[0] for run in runs])
    assert_allclose(counts[[0, 1, 7]], 500, atol=4 * np.sqrt(1500 * 2 / 9))


@pytest.mark.parametrize("N", [80, 2500])
@pytest.mark.parametrize("max_updates", [0, 128, 300])
def test_pocket_keeps_the_first_best_iterate_of_pla(N, max_updates):
    X, y = halves(N, noise=2.0)
    options = {"max_updates": max_updates, "seed": 3, "record": True}
    run = pocket(X, y, **options)
    errors = [model.error(X, y) for model in run.path]
    assert len(errors) == max_updates + 1
    assert_allclose(run.errors, errors)
    for t, n in enumerate(run.path.examples):
        assert run.path[t].predict(X[n]) != y[n]
        assert_array_equal(run.path.w[t + 1], run.path.w[t] + y[n] * X[n])
        assert run.path.b[t + 1] == run.path.b[t] + y[n]
    best = run.path[np.argmin(errors)]
    assert [run.b, *run.w] == [best.b, *best.w]


def test_pocket_stops_when_nothing_is_wrong():
    run = pocket(*halves(), seed=0)
    assert run.converged
    assert run.errors[-1] == 0 < run.errors[:-1].min()


def test_margin_and_bound_count_the_bias():
    model, X, y = Linear(np.array([4.0]), -3.0), [[0.0], [2.0]], [-1, 1]
    assert margin(model, X, y) == pytest.approx(3 / 5)
    assert mistake_bound(model, X, y) == pytest.approx(5 / 0.36)
    with pytest.raises(ValueError, match="separates"):
        mistake_bound(model, X, [1, -1])
    with pytest.raises(ValueError, match="zero"):
        margin(Linear(np.zeros(1)), X, y)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"order": "sorted"}, "order"),
        ({"max_epochs": 0}, "max_epochs"),
        ({"learning_rate": 0}, "learning_rate"),
        ({"init": Linear(np.zeros(2))}, "shape"),
        ({"init": Linear(np.full(3, np.nan))}, "NaN"),
        ({"init": Linear(np.zeros(3), 1.0), "fit_intercept": False}, "bias"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        pla(*halves(), **options)
