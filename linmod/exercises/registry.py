"""Find the exercises: each module of lessons/ and labs/ lists its own."""

from collections import ChainMap
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from linmod.exercises import labs, lessons

if TYPE_CHECKING:
    from linmod.exercises.grading import Exercise


@cache
def exercises() -> dict[str, "Exercise"]:
    """Return every exercise, by the name of the function that it asks for."""
    found: dict[str, Exercise] = {}
    for package in lessons, labs:
        for module in iter_modules(package.__path__, f"{package.__name__}."):
            for exercise in import_module(module.name).EXERCISES:
                if found.setdefault(exercise.name, exercise) is not exercise:
                    raise ValueError(
                        f"{module.name} repeats the name {exercise.name}."
                    )
    return found


@cache
def retired() -> dict[str, "Exercise"]:
    """Return the exercises that the book no longer sets, by name."""
    module = import_module("linmod.exercises.retired")
    return {exercise.name: exercise for exercise in module.EXERCISES}


def known() -> Mapping[str, "Exercise"]:
    """Return all the exercises that `check` knows."""
    return ChainMap(exercises(), retired())
