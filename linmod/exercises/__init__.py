"""Checkers for the book's code exercises and labs.

Write the function that an exercise asks for, under the name that it gives,
and pass it to :func:`check`.

>>> def pla_update(w, b, x, y):
...     raise NotImplementedError
>>> check(pla_update)
○ pla_update: not attempted yet.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from linmod.exercises import notebook
from linmod.exercises.grading import Exercise, Verdict
from linmod.exercises.own import load
from linmod.exercises.pictures import compare
from linmod.exercises.printout import brief_prints
from linmod.exercises.registry import exercises, known
from linmod.language import tr

__all__ = ["Exercise", "Verdict", "check", "exercises", "grade", "load"]

# Who is given each verdict and its pictures. The website sets its own.
reporter = ContextVar("reporter", default=notebook.report)
notebook.watch_cells()


def grade(function: Callable[..., Any]) -> Verdict:
    """Try the function on the cases of the exercise that has its name."""
    return _exercise_for(function).grade(function)


def check(function: Callable[..., Any]) -> None:
    """Say whether the function is right and, if it is not, where not.

    For a step of a lab, also draw what it did beside what it should do.
    """
    exercise = _exercise_for(function)
    with brief_prints():
        verdict = exercise.grade(function)
    reporter.get()(verdict, compare(exercise, function, verdict))


def _exercise_for(function: Callable[..., Any]) -> Exercise:
    if not callable(function):
        raise TypeError(
            tr("Pass the function itself, as in check(f), not its result.")
        )
    name = getattr(function, "__name__", repr(function))
    if name not in known():
        raise ValueError(
            tr(
                "No exercise is called {name}. Keep the name in the stub.",
                name=name,
            )
        )
    return known()[name]
