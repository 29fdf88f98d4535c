"""Exercises whose checkers work nothing out twice, to keep the tests quick."""

import pickle
from copy import deepcopy
from dataclasses import replace
from functools import cache, wraps

from linmod.exercises.grading import call
from linmod.exercises.registry import known


def remembering(function):
    answers = {}

    @wraps(function)
    def recall(*arguments):
        key = pickle.dumps(arguments)
        if key not in answers:
            answers[key] = call(function, *arguments)
        return deepcopy(answers[key])

    return recall


@cache
def remembered(name):
    """Return the exercise, with a memory in its solution, cases and slips."""
    exercise = known()[name]
    return replace(
        exercise,
        solution=remembering(exercise.solution),
        cases=remembering(exercise.cases),
        slips={k: remembering(slip) for k, slip in exercise.slips.items()},
    )
