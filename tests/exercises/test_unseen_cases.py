"""Marking on unseen cases fails memorised answers, and no right ones."""

import pickle
from functools import cache
from itertools import cycle

import numpy as np
import pytest

from linmod.exercises import exercises
from linmod.exercises.grading import MARKING_SEEDS, call

every_exercise = pytest.mark.parametrize("name", exercises())


@cache
def cases(name, seed):
    return exercises()[name].cases(seed)


def answers(name, seed):
    solution = exercises()[name].solution
    return [call(solution, *case) for case in cases(name, seed)]


def status(name, function, seed):
    return exercises()[name].grade(function, cases(name, seed)).status


def key(case):
    return pickle.dumps([np.asarray(value).tolist() for value in case])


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
