"""Chapter 12's exercises and lab agree with the library and with the text."""

import numpy as np
import pytest
from statsmodels.discrete.discrete_model import Logit

from linmod import datasets, logistic, ranking, uncertainty
from linmod.exercises import exercises, solved
from linmod.linear import Linear, augment


def test_the_errors_are_the_librarys_and_the_bootstrap_is_near_them():
    w, X = exercises()["hessian_errors"].cases()[-1]
    case = exercises()["bootstrap_errors"].cases()[-1]
    assert np.array_equal(case[0], X)
    errors = uncertainty.standard_errors(Linear.from_augmented(w), X[:, 1:])
    assert np.allclose(solved.hessian_errors(w, X), errors)
    assert np.allclose(solved.bootstrap_errors(*case), errors, rtol=0.25)


@pytest.mark.parametrize("case", exercises()["sweep_threshold"].cases())
def test_the_curves_and_the_area_are_the_librarys(case):
    fpr, tpr, precision = solved.sweep_threshold(*case)
    assert np.allclose([fpr, tpr], np.array(ranking.roc_curve(*case))[:2, 1:])
    assert np.allclose(precision, ranking.precision_recall_curve(*case)[0])
    assert solved.share_of_pairs(*case) == pytest.approx(ranking.auc(*case))


def test_lasso_steps_reach_the_weights_of_statsmodels():
    X, y = datasets.two_gaussians(60, d=6)
    w, alpha = np.zeros(7), 8.0
    for _ in range(500):
        g = logistic.gradient(Linear.from_augmented(w), X, y).augmented()
        w = solved.lasso_step(w, len(y) * g, 0.02, alpha)
    # scikit-learn names this penalty differently in 1.6, 1.9 and 1.10.
    peer = Logit(y > 0, augment(X)).fit_regularized(
        alpha=[0] + [alpha] * 6, acc=1e-12, disp=False
    )
    assert np.allclose(w, peer.params, atol=1e-5)
    assert 0 < np.sum(w == 0) < 6


def errors_by_qr(w, X):
    R = np.linalg.qr(X / (2 * np.cosh(X @ w / 2))[:, None], mode="r")
    return list(np.linalg.norm(np.linalg.inv(R), axis=1))


def bootstrap_by_the_library(X, y, M, seed):
    rng = np.random.default_rng(seed)
    draws = [rng.integers(len(y), size=len(y)) for _ in range(M)]
    fits = [logistic.newton(X[n, 1:], y[n]).augmented() for n in draws]
    return np.std(fits, axis=0, ddof=1)


def sweep_by_loop(s, y):
    cuts = sorted(set(s), reverse=True)
    return [
        [np.mean(s[y < 0] >= c) for c in cuts],
        [np.mean(s[y > 0] >= c) for c in cuts],
        [np.mean(y[s >= c] > 0) for c in cuts],
    ]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("hessian_errors", errors_by_qr),
        ("bootstrap_errors", bootstrap_by_the_library),
        ("sweep_threshold", sweep_by_loop),
        ("share_of_pairs", ranking.auc),
    ],
)
def test_an_answer_written_another_way_passes(name, answer):
    assert exercises()[name].grade(answer).status == "passed"
