"""The book's solution of every exercise and lab step, by name.

A step imports from here the earlier steps that it builds on. So its cell
runs alone, and an unfinished step holds up no later one.

>>> from linmod.exercises.solved import count_dichotomies
>>> count_dichotomies(4, 2)
14
"""

from linmod.exercises.grading import Function
from linmod.exercises.registry import known


def __getattr__(name: str) -> Function:
    if name.startswith("_") or name not in known():
        raise AttributeError(f"No exercise is called {name}.")
    return known()[name].solution
