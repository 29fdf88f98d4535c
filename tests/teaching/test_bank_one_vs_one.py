"""Chapter 6's problems, solved from their text and without the library."""

from itertools import combinations

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper

PAIRS = list(combinations(range(5), 2))


def class_that_withdraws(s, absent):
    def league(classes):
        votes, summed = np.zeros(5), np.zeros(5)
        for (first, second), score in zip(PAIRS, s, strict=True):
            if first in classes and second in classes:
                votes[second if score > 0 else first] += 1
                summed[[first, second]] += -score, score
        return summed, sorted(classes, key=lambda k: (-votes[k], -summed[k]))

    summed, ranking = league(range(5))
    _, after = league([k for k in range(5) if k != absent])
    return {"summed": summed, "ranking": ranking, "ranking_after": after}


def cost_of_unequal_classes(duel_sizes, q):
    N = duel_sizes.sum() / 4
    own = [duel_sizes[[k in pair for pair in PAIRS]].sum() for k in range(5)]
    all_cost = 5 * on_paper((N / 100) ** q)
    one_cost = on_paper((duel_sizes / 100) ** q).sum()
    return {
        "sizes": (np.array(own) - N) / 3,
        "seconds": [all_cost, one_cost],
        "overhead": (all_cost - one_cost) / 5,
    }


def middle_class_twice(X, y):
    x = X.ravel()

    def fit(rows, positive):
        return on_paper(np.polyfit(x[rows], 2 * (y[rows] == positive) - 1, 1))

    def zero(line):
        return -line[1] / line[0]

    cuts = [zero(fit(y != out, k)) for out, k in [(2, 1), (1, 2), (0, 2)]]
    left, middle, right = (fit(y >= 0, k) for k in range(3))
    assert cuts == sorted(cuts)
    return {
        "cuts": cuts,
        "by_votes": cuts[::2],
        "by_scores": [zero(middle - left), zero(middle - right)],
    }


def triangle_of_cyclic_votes(W):
    def crossing(first, second):
        point = np.cross(first, second)
        return on_paper(point[1:] / point[0])

    A, B, C = (crossing(*pair) for pair in combinations(W, 2))
    s_01, s_02, s_12 = W
    inside = W @ [1, *(A + B + C) / 3]
    assert np.sign(inside).tolist() in ([1, -1, 1], [-1, 1, -1])
    return {
        "area": abs(np.linalg.det([B - A, C - A])) / 2,
        "dead_heat": crossing(s_01 + s_02, s_01 - s_12),
        "bias": -s_12[1:] @ A,
    }


BY_HAND = [
    class_that_withdraws,
    cost_of_unequal_classes,
    middle_class_twice,
    triangle_of_cyclic_votes,
]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("06-one-vs-one", by_hand)
