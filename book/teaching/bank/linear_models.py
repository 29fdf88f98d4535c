"""Chapter 1: an epoch of PLA, its mistake bound, and a step downhill."""

import numpy as np
from numpy.random import Generator

from book.teaching.bank import Problem, Values
from book.teaching.bank.common import model_with
from linmod import logistic, perceptron
from linmod.arrays import Floats, Ints
from linmod.linear import Run, augment


def pla_epoch(X: Ints, y: Ints, w: Ints) -> Values:
    run = _epoch(X, y, w)
    return {
        "w_end": run.augmented(),
        "scores": run.decision_function(X),
    }


def _epoch(X: Ints, y: Ints, w: Ints) -> Run:
    return perceptron.pla(X, y, init=model_with(w), max_epochs=1)


def _draw_epoch(rng: Generator) -> Values | None:
    X, y = rng.integers(-4, 5, (5, 2)), rng.permutation([-1, -1, 1, 1, 1])
    w = rng.integers(-2, 3, 3)
    updates = _epoch(X, y, w).n_updates
    distinct = len(np.unique(X, axis=0)) == len(X)
    return {"X": X, "y": y, "w": w} if distinct and updates >= 3 else None


def bound_from_a_separator(X: Ints, y: Ints, w: Ints) -> Values:
    separator = model_with(w)
    return {
        "rho": perceptron.margin(separator, X, y),
        "bound": perceptron.mistake_bound(separator, X, y),
    }


def _draw_separator(rng: Generator) -> Values | None:
    X, w = rng.integers(-5, 6, (4, 2)), rng.integers(-4, 5, 3)
    s = augment(X) @ w
    if np.abs(s).min() < 2 or np.sign(s).sum() != 0 or not w.all():
        return None
    return {"X": X, "y": np.sign(s).astype(int), "w": w}


def descent_step(X: Ints, y: Ints, w: Floats, eta: float) -> Values:
    start = model_with(w)
    run = logistic.gradient_descent(
        X, y, init=start, learning_rate=eta, max_iter=1
    )
    return {
        "error_before": logistic.mean_cross_entropy(start, X, y),
        "w_new": run.augmented(),
        "error_after": logistic.mean_cross_entropy(run, X, y),
    }


def _draw_step(rng: Generator) -> Values | None:
    X, w = rng.integers(-3, 4, (3, 1)), rng.integers(-9, 10, 2) / 10
    if len(np.unique(X)) < len(X) or not w.all():
        return None
    y = rng.permutation([-1, 1, rng.choice([-1, 1])])
    return {"X": X, "y": y, "w": w, "eta": rng.choice([0.3, 0.5, 0.8])}


PROBLEMS = [
    Problem(pla_epoch, _draw_epoch),
    Problem(bound_from_a_separator, _draw_separator),
    Problem(descent_step, _draw_step),
]
