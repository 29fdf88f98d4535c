"""Chapter 5's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def price_of_full_recall(S, y):
    found = {"accuracy": [], "recall": [], "accuracy_after": []}
    for k, s in enumerate(S.T):
        own = y == k
        found["accuracy"].append(np.mean((s > 0) == own))
        found["recall"].append(np.mean(s[own] > 0))
        found["accuracy_after"].append(np.mean((s >= min(s[own])) == own))
    return found


def lost_row_of_scores(S, y):
    p = np.bincount(y) - on_paper(1 / (1 + np.exp(-S))).sum(axis=0)
    return {"p": p, "error": -np.log(on_paper(p[y[4]] / p.sum()))}


def claims_along_a_line(w, b):
    zeros = -b / w
    left, middle, right = np.argsort(w)
    ends = on_paper(
        [(b[k] - b[middle]) / (w[middle] - w[k]) for k in (left, right)]
    )
    lowest = min(w[middle] * ends + b[middle])
    return {
        "unclaimed": [max(zeros[w < 0]), min(zeros[w > 0])],
        "middle": ends,
        "threshold": 1 / (1 + np.exp(-lowest)),
    }


def softmax_from_two_inputs(X, P, x_new, y_new, eta):
    first, second = on_paper(np.log(P / P[:, [0]]))
    w = on_paper((second - first) / (X[1] - X[0]))
    W = np.c_[first - w * X[0], w]
    powers = on_paper(np.exp(W @ [1, x_new]))
    p = on_paper(powers / powers.sum())
    slopes = p - (np.arange(3) == y_new)
    return {
        "W": W,
        "p_new": p,
        "W_next": W - eta * np.outer(slopes, [1, x_new]),
    }


BY_HAND = [
    price_of_full_recall,
    lost_row_of_scores,
    claims_along_a_line,
    softmax_from_two_inputs,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("05-one-vs-all", by_hand)
