"""Exercises that are not the book's: a teacher's, each file listing some."""

import inspect
import runpy
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from linmod.exercises.grading import Exercise, call
from linmod.exercises.registry import exercises, known
from linmod.language import tr

_added: set[str] = set()


def load(path: str | PathLike[str]) -> None:
    """Make the ``EXERCISES`` of a Python file known to `check`.

    This runs the file. Load it again after a change.
    """
    add(read(path)["EXERCISES"])


def read(path: str | PathLike[str]) -> dict[str, Any]:
    """Run a file of exercises, try them, and return what it defines."""
    defined = runpy.run_path(str(path))
    listed = defined.get("EXERCISES")
    is_list = isinstance(listed, list | tuple) and listed
    if not is_list or not all(isinstance(e, Exercise) for e in is_list):
        raise ValueError(
            tr(
                "{path} must set EXERCISES = [Exercise(...), ...].",
                path=path,
            )
        )
    names = [exercise.name for exercise in is_list]
    for exercise in is_list:
        _check_name(exercise.name, repeated=names.count(exercise.name) > 1)
        _check_cases(exercise)
        _check_slips(exercise)
    return defined


def add(new: Iterable[Exercise]) -> None:
    for exercise in new:
        _check_name(exercise.name)
        _added.add(exercise.name)
        exercises()[exercise.name] = exercise


def _check_name(name: str, repeated: bool = False) -> None:
    if repeated or not name.isidentifier() or name in _taken():
        raise ValueError(
            tr(
                "The name {name} is taken. Define the solution with def, "
                "under a name that no other exercise has.",
                name=name,
            )
        )


def _taken() -> set[str]:
    return (known().keys() - _added) | {"check", "marking", "np"}


def _check_cases(exercise: Exercise) -> None:
    takes_seed = callable(exercise.cases) and any(
        seed.default is not seed.empty
        for seed in inspect.signature(exercise.cases).parameters.values()
    )
    cases = exercise.cases(0) if takes_seed else None
    is_list = isinstance(cases, list) and cases
    if not is_list or not all(isinstance(case, tuple) for case in is_list):
        raise ValueError(
            tr(
                "{name}: cases(seed=0) must return a list of tuples, each "
                "the arguments of one call. Write (x,) for a single one.",
                name=exercise.name,
            )
        )
    for case in exercise.cases():
        if call(exercise.solution, *case) is None:
            raise ValueError(
                tr(
                    "{name}: the solution returns nothing.",
                    name=exercise.name,
                )
            )


def _check_slips(exercise: Exercise) -> None:
    slips = exercise.slips
    if not isinstance(slips, Mapping) or not all(
        map(callable, slips.values())
    ):
        raise ValueError(
            tr(
                "{name}: write the advice as a dict, with each text as a key "
                "and its wrong function as the value.",
                name=exercise.name,
            )
        )
    for advice, slip in slips.items():
        verdict = exercise.grade(slip)
        if verdict.error:
            raise verdict.error
        if verdict.status == "passed":
            raise ValueError(
                tr(
                    "{name}: the wrong answer under {advice!r} passes. Add a "
                    "case that it gets wrong.",
                    name=exercise.name,
                    advice=advice,
                )
            )
