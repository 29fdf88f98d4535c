"""Published results, reproduced through the public estimators.

The vowel data is that of Table 4.1 of *The Elements of Statistical
Learning*. The hw files are the homework data of Hsuan-Tien Lin's *Machine
Learning Foundations*. They state no licence, so they are read from the
folder that LINMOD_REFERENCE_DATA names.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning

from linmod import (
    FisherDiscriminant,
    LeastSquaresClassifier,
    LogisticRegression,
    Perceptron,
    Pocket,
    SGDLogisticRegression,
)
from linmod.linear import augment

RUNS = 2000


def reference(name):
    folder = os.environ.get("LINMOD_REFERENCE_DATA")
    if not folder:
        pytest.skip("LINMOD_REFERENCE_DATA does not name the data's folder")
    return Path(folder, name)


def homework(name):
    table = np.loadtxt(reference(f"{name}.dat"))
    return table[:, :-1], table[:, -1]


def mistakes(model, X, y):
    return np.sum(model.predict(X) != y)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (LeastSquaresClassifier(), (252, 308)),
        (FisherDiscriminant(), (167, 257)),
        (LogisticRegression(), (118, 237)),
    ],
    ids=str,
)
def test_vowels(model, expected):
    X = pd.read_csv(reference("vowel.csv"), index_col=0)
    train, y = X.pop("is_train") == 1, X.pop("y")
    assert (train.sum(), *X.shape) == (528, 990, 10)
    model.fit(X[train], y[train])
    found = tuple(mistakes(model, X[at], y[at]) for at in (train, ~train))
    assert found == expected


def test_pla_in_file_order():
    model = Perceptron().fit(*homework("hw1_15_train"))
    assert model.n_updates_ == 45
    assert model.intercept_ == [-3]
    assert_allclose(model.coef_, [[3.0841436, -1.583081, 2.391305, 4.5287635]])


def test_pla_in_one_random_order_a_run():
    X, y = homework("hw1_15_train")
    rng = np.random.default_rng(0)
    orders = (rng.permutation(len(X)) for _ in range(RUNS))
    updates = [Perceptron().fit(X[o], y[o]).n_updates_ for o in orders]
    assert np.mean(updates) == pytest.approx(40.0, abs=1)


@pytest.mark.parametrize(("updates", "expected"), [(50, 0.132), (100, 0.115)])
def test_pocket(updates, expected):
    train, test = homework("hw1_18_train"), homework("hw1_18_test")
    models = (
        Pocket(max_updates=updates, init="zeros", random_state=seed).fit(
            *train
        )
        for seed in range(RUNS)
    )
    error = np.mean([mistakes(model, *test) for model in models]) / len(
        test[1]
    )
    assert error == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(("rate", "expected"), [(0.001, 1425), (0.01, 660)])
def test_logistic_gradient_descent(rate, expected):
    model = LogisticRegression(solver="gd", learning_rate=rate, max_iter=2000)
    train = homework("hw3_train")
    with pytest.warns(ConvergenceWarning):
        model.fit(*train)
    assert mistakes(model, *homework("hw3_test")) == expected


def test_logistic_sgd_in_file_order():
    model = SGDLogisticRegression(
        learning_rate=0.001, order="cyclic", max_epochs=2
    ).fit(*homework("hw3_train"))
    assert model.n_updates_ == 2000
    assert mistakes(model, *homework("hw3_test")) == 1419


def test_ridge_with_a_penalised_intercept():
    (X, y), (X_out, y_out) = homework("hw4_train"), homework("hw4_test")
    model = LeastSquaresClassifier(11.26, fit_intercept=False)
    model.fit(augment(X), y)
    assert 1 - model.score(augment(X), y) == pytest.approx(0.055)
    assert 1 - model.score(augment(X_out), y_out) == pytest.approx(0.052)


def test_fishers_own_coefficients_of_1936():
    X, y = load_iris(return_X_y=True)
    w = FisherDiscriminant().fit(X[y < 2], y[y < 2]).coef_[0]
    assert_allclose(w / w[0], [1, 5.9037, -7.1299, -10.1036], atol=2e-4)


def test_the_iris_axes_of_mass_lda():
    model = FisherDiscriminant().fit(*load_iris(return_X_y=True))
    expected = [
        [0.8293776, 1.5344731, -2.2012117, -2.8104603],
        [0.02410215, 2.16452123, -0.93192121, 2.83918785],
    ]
    signed = model.scalings_ * np.sign(model.scalings_[0])
    assert_allclose(signed.T, expected, atol=1e-7)
    assert_allclose(
        model.explained_variance_ratio_, [0.9912, 0.0088], atol=5e-5
    )
