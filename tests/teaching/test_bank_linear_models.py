"""Chapter 1's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def pla_epoch(X, y, w):
    X = np.c_[np.ones(len(X)), X]
    for x, label in zip(X, y, strict=True):
        if (1 if w @ x > 0 else -1) != label:
            w = w + label * x
    return {"w_end": w, "scores": X @ w}


def bound_from_a_separator(X, y, w):
    X = np.c_[np.ones(len(X)), X]
    rho = on_paper(min(y * (X @ w)) / on_paper(np.sqrt(w @ w)))
    return {"rho": rho, "bound": max(np.sum(X**2, axis=1)) / rho**2}


def descent_step(X, y, w, eta):
    X = np.c_[np.ones(len(X)), X]

    def error(w):
        return on_paper(np.log(1 + np.exp(-y * (X @ w)))).mean()

    pull = on_paper(1 / (1 + np.exp(y * (X @ w))))
    w_new = on_paper(w + eta * (pull * y) @ X / len(y))
    return {
        "error_before": error(w),
        "w_new": w_new,
        "error_after": error(w_new),
    }


BY_HAND = [pla_epoch, bound_from_a_separator, descent_step]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("01-linear-models", by_hand)
