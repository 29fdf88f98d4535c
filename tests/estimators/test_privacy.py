"""A fitted estimator holds none of its training rows."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits, load_wine

from linmod import (
    FisherDiscriminant,
    LeastSquaresClassifier,
    SGDLogisticRegression,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning"
)
DATA = {
    "wine": lambda: load_wine(return_X_y=True),
    "blank first column": lambda: [
        A[:120] for A in load_digits(return_X_y=True)
    ],
    "tall": lambda: noise(1000, 500),
    "wide": lambda: noise(30, 100),
}


def noise(N, d):
    return np.random.default_rng(0).normal(size=(N, d)), np.arange(N) % 3


def stored_numbers(model):
    buffers = []
    pickle.dumps(model, protocol=5, buffer_callback=buffers.append)
    arrays = [np.asarray(buffer).ravel("K") for buffer in buffers]
    return np.concatenate([A for A in arrays if A.dtype == float])


def twin_of(X, y):
    """Return other rows with the same class means and the same scatter."""
    twin, rng = X.copy(), np.random.default_rng(1)
    for k in np.unique(y):
        rows, n = X[y == k], np.sum(y == k)
        first, second = (
            np.linalg.qr(np.c_[np.ones(n), rng.normal(size=(n, n - 1))]).Q
            for _ in range(2)
        )
        twin[y == k] = first @ second.T @ rows
    assert np.linalg.norm(twin - X, axis=1).min() > 1
    return twin


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("batches", [1, 3])
@pytest.mark.parametrize("kind", [LeastSquaresClassifier, FisherDiscriminant])
def test_other_rows_with_the_same_statistics_give_the_same_pickle(
    kind, batches, data
):
    """So nothing in the pickle can tell which of the two were the rows."""
    X, y = DATA[data]()
    stored = []
    for rows in (X, twin_of(X, y)):
        model = kind()
        for batch in np.array_split(np.arange(len(X)), batches):
            model.partial_fit(rows[batch], y[batch], classes=np.unique(y))
        stored.append(np.abs(stored_numbers(model)))
    assert_allclose(*stored, atol=1e-5)


@pytest.mark.parametrize("data", DATA)
def test_sgd_keeps_only_the_scatter_of_its_stream(data):
    X, y = DATA[data]()
    stored = [
        np.abs(
            stored_numbers(
                SGDLogisticRegression().partial_fit(rows, y, y)._spread
            )
        )
        for rows in (X, twin_of(X, y))
    ]
    assert_allclose(*stored, atol=1e-5)


def test_a_pickle_does_not_grow_with_the_rows(estimator):
    small, large = (
        stored_numbers(estimator.fit(*noise(N, 4))) for N in (30, 300)
    )
    assert len(small) == len(large)


def test_a_single_fit_of_sgd_keeps_no_correlations():
    (part,) = SGDLogisticRegression().fit(*DATA["wine"]())._spread
    assert_allclose(part.within, np.diag(178 * DATA["wine"]()[0].var(axis=0)))
