"""Chapter 3's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def _solve(x, y, on_bias=0, on_weight=0):
    A = np.c_[np.ones(len(x)), x]
    normal = A.T @ A + np.diag([on_bias, on_weight])
    return on_paper(np.linalg.solve(normal, A.T @ y))


def pull_of_a_far_example(X, y, x_far):
    b, w = _solve(X, y)
    b_after, w_after = _solve(np.append(X, x_far), np.append(y, 1))
    return {
        "cut": -b / w,
        "cut_after": -b_after / w_after,
        "x_harmless": (1 - b) / w,
    }


def penalty_for_a_slope(X, y, share):
    alpha = on_paper(np.sum((X - X.mean()) ** 2) * (1 / share - 1))
    return {
        "alpha": alpha,
        "w_ridge": _solve(X, y, 0, alpha),
        "w_all": _solve(X, y, alpha, alpha),
    }


def length_of_a_warm_start(X, y, w):
    signed = y[:, None] * np.c_[np.ones(len(X)), X]
    ys = on_paper(signed @ w)
    (update,) = signed[ys <= 0]
    gain = signed @ update
    return {
        "scores": y * (ys + gain),
        "c_low": max(-gain[ys > 0] / ys[ys > 0]),
        "c_high": update @ update / -ys.min(),
    }


def rare_symptom(ill, healthy, marked, p):
    counts = np.array([ill, healthy])
    pull = p * counts.sum() - ill
    doubt = on_paper(pull / marked)
    w = on_paper(np.log((1 - doubt) / doubt)) - on_paper(np.log(p / (1 - p)))
    return {
        "floor": -counts @ on_paper(np.log(counts / counts.sum())),
        "w": w,
        "alpha": pull / w,
    }


BY_HAND = [
    pull_of_a_far_example,
    penalty_for_a_slope,
    length_of_a_warm_start,
    rare_symptom,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("03-regression-for-classification", by_hand)
