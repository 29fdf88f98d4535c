"""Chapter 5: recall, the two rules, the mean probability and softmax."""

from functools import partial

import numpy as np
from numpy.random import Generator

from book.teaching.bank import Problem, Values
from book.teaching.bank.common import stretches
from linmod import logistic, losses, multiclass, ranking
from linmod.arrays import Floats, Ints
from linmod.least_squares import least_squares
from linmod.linear import Linear


def price_of_full_recall(S: Floats, y: Ints) -> Values:
    return {
        "accuracy": _accuracies(S, y),
        "recall": list(map(ranking.recall, S.T, _labels(y).T)),
        "accuracy_after": _accuracies(S - _thresholds(S, y), y),
    }


def _labels(y: Ints) -> Ints:
    """Return the labels of each classifier, as a column."""
    return np.transpose([*multiclass.rest_labels(y, 3)])


def _accuracies(S: Floats, y: Ints) -> Floats:
    return 1 - losses.zero_one(S, _labels(y)).mean(axis=0)


def _thresholds(S: Floats, y: Ints) -> Floats:
    """Return each classifier's highest threshold that has the recall 1."""
    return S.min(axis=0, where=_labels(y) > 0, initial=np.inf) - 1e-6


def _draw_table(rng: Generator) -> Values | None:
    y = rng.permutation([0, 0, 1, 1, 2, 2, int(rng.integers(3))])
    # Even tenths for the rest and odd for the class: the two never tie.
    S = (2 * rng.integers(-15, 4, (7, 3)) + 15 * np.eye(3)[y]) / 10
    # One classifier has full recall already, and gains by a lower bias.
    k = rng.integers(3)
    S[y == k, k] = rng.choice(np.arange(7, 22, 2), np.sum(y == k)) / 10
    S[rng.choice(np.flatnonzero(y != k)), k] = rng.choice([0.2, 0.4, 0.6])
    if not S.all():
        return None
    before, recall, after = price_of_full_recall(S, y).values()
    telling = (after < before).any() and 0.3 < np.mean(recall) < 0.8
    by_soft_rule = np.bincount(y, S.argmax(axis=1) == y) / np.bincount(y)
    distinct = not np.allclose(recall, by_soft_rule)
    together = _accuracies(S - _thresholds(S, y).min(), y)
    apart = not np.allclose(after, together)
    return {"S": S, "y": y} if telling and distinct and apart else None


def lost_row_of_scores(S: Floats, y: Ints) -> Values:
    labels = _labels(y)
    # Each classifier's slopes, probability minus target, sum to zero.
    known = logistic.slopes(S.ravel(), labels[:-1].ravel()).reshape(S.shape)
    p = (labels[-1] > 0) - known.sum(axis=0)
    return {"p": p, "error": -np.log(p[y[-1]] / p.sum())}


def _draw_fit(rng: Generator) -> Values | None:
    y = rng.permutation([0, 1, 2, *rng.choice(3, 2, replace=False)])
    X = rng.normal(size=(5, 2)) + 2 * np.eye(3)[y, :2]
    fit = partial(logistic.logistic_regression, alpha=1.0)
    S = multiclass.one_vs_all(fit, X, y).decision_function(X)[:-1].round(2)
    p = lost_row_of_scores(S, y)["p"]
    telling = p.min() > 0.03 and p[y[-1]] > 0.3 and abs(p.sum() - 1) > 0.03
    return {"S": S, "y": y} if telling else None


def claims_along_a_line(w: Floats, b: Floats) -> Values:
    model = Linear(w[None], b)
    middle = stretches(model)[np.argsort(w)[1]]
    # An input is unclaimed where a further score of zero would win.
    unclaimed = stretches(Linear(np.append(w, 0)[None], np.append(b, 0)))[-1]
    best_scores = model.decision_function(middle[:, None]).max(axis=1)
    return {
        "unclaimed": unclaimed,
        "middle": middle,
        "threshold": losses.sigmoid(best_scores.min()),
    }


def _draw_line(rng: Generator) -> Values | None:
    tilt = rng.choice([-4, -3, -2, 2, 3, 4])
    w = np.array([-rng.integers(10, 26), tilt, rng.integers(10, 26)]) / 10
    b = -rng.integers([15, 2, 15], [51, 13, 51]) / 10
    # The middle class makes its first claim before its neighbour does.
    if np.abs(b[1] / w[1]) + 0.2 > np.abs(b / w)[2 if tilt > 0 else 0]:
        return None
    order = rng.permutation(3)
    return {"w": w[order], "b": b[order]}


def softmax_from_two_inputs(
    X: Ints, P: Floats, x_new: int, y_new: int, eta: float
) -> Values:
    model = least_squares(X, np.log(P / P[:, :1]))
    slope = logistic.gradient(model, [[x_new]], [y_new])
    return {
        "W": model.augmented().T,
        "p_new": losses.softmax(model.decision_function([x_new])),
        "W_next": (model.augmented() - eta * slope.augmented()).T,
    }


def _draw_probabilities(rng: Generator) -> Values | None:
    *x, x_new = rng.choice([-3, -2, -1, 1, 2, 3], 3, replace=False)
    P = (2 + rng.multinomial(14, rng.dirichlet([2, 2, 2], 2))) / 20
    given: Values = {"X": np.sort(x)[:, None], "P": P, "x_new": x_new}
    given |= {"y_new": rng.integers(3), "eta": rng.choice([0.3, 0.5, 0.8])}
    W, p, _ = softmax_from_two_inputs(**given).values()
    return given if p.min() > 0.05 and np.abs(W[1:]).min() > 0.1 else None


PROBLEMS = [
    Problem(price_of_full_recall, _draw_table),
    Problem(lost_row_of_scores, _draw_fit),
    Problem(claims_along_a_line, _draw_line),
    Problem(softmax_from_two_inputs, _draw_probabilities),
]
