"""Chapter 12's problems, solved from their text and without the library."""

import numpy as np
import pytest

from tests.teaching.sheets import assert_solves, on_paper


def odds_from_three_patients(ages, outputs, age_new, r):
    s, decades = on_paper(np.log(outputs / (1 - outputs))), ages / 10
    ageing = on_paper((s[1] - s[0]) / (decades[1] - decades[0]))
    smoking = s[2] - s[0] - ageing * (decades[2] - decades[0])
    odds = on_paper(np.exp(s[2] + ageing * (age_new / 10 - decades[2])))
    return {
        "odds_ratios": np.exp([ageing, smoking]),
        "output_new": odds / (1 + odds),
        "risk": odds / (r + odds),
    }


def five_grades(positives, negatives, share):
    pairs, P, N = (
        np.outer(positives, negatives),
        sum(positives),
        sum(negatives),
    )
    TP, FP = np.cumsum(positives[::-1]), np.cumsum(negatives[::-1])
    f1 = on_paper(2 * TP / (TP + FP + P))
    best = f1.argmax()
    hits, alarms = on_paper([share * TP[best] / P, (1 - share) * FP[best] / N])
    return {
        "auc": (np.tril(pairs, -1).sum() + np.trace(pairs) / 2) / (P * N),
        "best_f1": f1[best],
        "rare_precision": hits / (hits + alarms),
    }


def penalty_undone(alphas, fitted):
    (a_1, a_2), (w_1, w_2) = alphas, fitted
    h = on_paper((a_2 * w_2 - a_1 * w_1) / (w_1 - w_2))
    u = on_paper(w_1 * (h + a_1) / h)
    same = h * abs(u) - h
    assert abs(u) - same / h == pytest.approx(h * abs(u) / (h + same))
    return {
        "u": u,
        "lasso": np.sign(u) * np.maximum(abs(u) - alphas / h, 0),
        "same_at": same,
    }


def surest_dose(doses, counts, w, dose_new):
    X, x = np.c_[np.ones(3), doses], np.array([1, dose_new])
    p = on_paper(1 / (1 + np.exp(-X @ w)))
    V = on_paper(np.linalg.inv(X.T * on_paper(counts * p * (1 - p)) @ X))
    ends = w @ x + np.array([-1.96, 1.96]) * on_paper(np.sqrt(x @ V @ x))
    return {
        "errors": np.sqrt(V.diagonal()),
        "interval": 1 / (1 + np.exp(-ends)),
        "surest": -V[0, 1] / V[1, 1],
    }


BY_HAND = [odds_from_three_patients, five_grades, penalty_undone, surest_dose]


@pytest.mark.parametrize("by_hand", BY_HAND)
def test_the_key_agrees_with_the_text(by_hand):
    assert_solves("12-reading-a-model", by_hand)
