"""Marking on unseen cases fails memorised answers, and no right ones."""

import pickle
from dataclasses import replace
from functools import cache
from itertools import cycle

import numpy as np
import pytest

from linmod.exercises.grading import MARKING_SEEDS, call
from linmod.exercises.registry import known
from linmod.exercises.solved import scatter_matrices, within_scatter
from tests.exercises.remembered import remembered

every_exercise = pytest.mark.parametrize("name", known())


@cache
def cases(name, seed):
    return known()[name].cases(seed)


def answers(name, seed):
    solution = remembered(name).solution
    return [call(solution, *case) for case in cases(name, seed)]


def status(name, function, seed):
    without_advice = replace(remembered(name), slips={})  # which is slow
    return without_advice.grade(function, cases(name, seed)).status


def key(case):
    return pickle.dumps([np.asarray(value).tolist() for value in case])


def nudged(value):
    """Move floats as rounding would, but keep zeros, and equal ones equal."""
    if np.asarray(value).dtype.kind != "f":
        return value
    return value * (1 + 1e-13 * np.sin(np.multiply(1e6, value)))


def survives_rounding(exercise, trials):
    def answer(*case):
        return exercise.solution(*map(nudged, case))

    return remembered(exercise.name).grade(answer, trials).status == "passed"


@every_exercise
def test_a_table_of_the_seen_cases_fails(name):
    table = dict(zip(map(key, cases(name, 0)), answers(name, 0), strict=True))

    def look_up(*case):
        return table[key(case)]

    assert status(name, look_up, 0) == "passed"
    for seed in MARKING_SEEDS:
        assert status(name, look_up, seed) == "failed"


@every_exercise
def test_the_seen_answers_in_their_order_fail(name):
    seen = answers(name, 0)

    def replayed(seed):
        replies = cycle(seen)
        return status(name, lambda *_: next(replies), seed)

    assert replayed(0) == "passed"
    assert set(map(replayed, MARKING_SEEDS)) == {"failed"}


@every_exercise
def test_unseen_answers_are_finite_and_survive_rounding(name):
    exercise = known()[name]
    # Cases made by hand have exact ties on purpose, and readers see them.
    seen = set(map(key, cases(name, 0)))
    for seed in MARKING_SEEDS:
        drawn = [case for case in cases(name, seed) if key(case) not in seen]
        assert survives_rounding(exercise, drawn)
        for answer in answers(name, seed):
            parts = answer if isinstance(answer, tuple) else [answer]
            assert all(np.isfinite(part).all() for part in parts)


def test_a_tie_that_rounding_decides_is_noticed():
    W, X = np.array([[0.1, 0.3], [0.2, 0.0]]), np.ones((1, 2))
    trials = [(W, X), (-W, X), (2 * W, X), (3 * W, X)]
    assert not survives_rounding(known()["soft_verdicts"], trials)


def direction_by_eig(X, y):
    delta = X[y == 1].mean(axis=0) - X[y == -1].mean(axis=0)
    M = np.linalg.solve(within_scatter(X, y), np.outer(delta, delta))
    values, vectors = np.linalg.eig(M)
    return vectors[:, values.argmax()].astype(complex)


def axes_by_eig(X, y, r):
    S_W, S_B = scatter_matrices(X, y)
    values, vectors = np.linalg.eig(np.linalg.solve(S_W, S_B))
    W = vectors[:, np.argsort(-values)[:r]].astype(complex)
    return W / np.sqrt(np.diag(W.T @ S_W @ W))


@pytest.mark.parametrize("seed", MARKING_SEEDS)
def test_real_eigenvectors_of_a_complex_type_pass(seed):
    assert status("fisher_direction", direction_by_eig, seed) == "passed"
    assert status("leading_axes", axes_by_eig, seed) == "passed"


@pytest.mark.parametrize("seed", range(1, 31))
def test_drawn_cases_keep_what_the_tasks_suggest(seed):
    for _, y in cases("count_left_out_mistakes", seed):
        assert min(np.sum(y == 1), np.sum(y == -1)) >= 2
    for s, _ in cases("sweep_threshold", seed):
        assert np.diff(np.unique(s)).min() > 1e-4
    assert all(len(path) > 1 for path in answers("train_warm_pla", seed))
