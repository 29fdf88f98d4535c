"""A class's numbers and answers, for the tests of the bank."""

from functools import cache

import numpy as np

from book.teaching import bank
from linmod.exercises.compare import near

CLASS_SIZE = 60


@cache
def sheets(problem):
    """Return each student's numbers and answer."""
    drawn = [problem.numbers(f"student {n}") for n in range(CLASS_SIZE)]
    return [(numbers, problem.answer(numbers)) for numbers in drawn]


def assert_solves(chapter, by_hand):
    """The function of a problem's name earns every student full marks."""
    (problem,) = (
        p for p in bank.problems(chapter) if p.name == by_hand.__name__
    )
    for numbers, answer in sheets(problem):
        worked = by_hand(**{k: np.array(v) for k, v in numbers.items()})
        assert worked.keys() == answer.keys()
        for part in answer:
            assert near(worked[part], answer[part]), (part, numbers)


def on_paper(value):
    """Round a step's result, as a student who keeps four decimals does."""
    return np.round(value, 4)
