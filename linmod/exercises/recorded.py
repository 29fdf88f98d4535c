"""An exercise as data: its cases and their answers, without its solution.

This is how a teacher's exercise reaches a student's `check`.
"""

import inspect
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from linmod.exercises.compare import close, parallel
from linmod.exercises.grading import Case, Exercise, Function, call
from linmod.language import tr

COMPARISONS = {"close": close, "parallel": parallel}


def record(exercise: Exercise, cases: Sequence[Case]) -> dict[str, Any]:
    """Return what `replay` needs to check these cases, fit for JSON."""
    if exercise.same not in COMPARISONS.values() or exercise.accepts:
        raise ValueError(
            tr(
                "{name}: an assignment carries no code of yours, so `same` "
                "must be close or parallel, and `accepts` cannot be used.",
                name=exercise.name,
            )
        )

    def answers(function: Function) -> list[Any]:
        return [_encode(call(function, *case)) for case in cases]

    return {
        "name": exercise.name,
        "arguments": list(inspect.signature(exercise.solution).parameters),
        "same": exercise.same.__name__,
        "cases": [_encode(case) for case in cases],
        "answers": answers(exercise.solution),
        "slips": {text: answers(f) for text, f in exercise.slips.items()},
    }


def replay(data: dict[str, Any]) -> Exercise:
    """Return an exercise whose solution looks its answers up.

    >>> square = Exercise(np.square, lambda: [(np.array([2, 3]),)])
    >>> replay(record(square, square.cases())).grade(lambda x: x * x).status
    'passed'
    """
    known = [json.dumps(case) for case in data["cases"]]

    def looking_up(answers: list[Any]) -> Any:
        return lambda *case: _decode(
            answers[known.index(json.dumps(_encode(case)))]
        )

    solution = looking_up(data["answers"])
    solution.__name__ = data["name"]
    solution.__signature__ = inspect.Signature(
        [
            inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY)
            for name in data["arguments"]
        ]
    )
    return Exercise(
        solution,
        lambda: _decode(data["cases"]),
        {text: looking_up(wrong) for text, wrong in data["slips"].items()},
        COMPARISONS[data["same"]],
    )


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "biufU":
            return {"array": [value.tolist(), value.dtype.str, value.shape]}
    elif isinstance(value, tuple):
        return {"tuple": list(map(_encode, value))}
    elif isinstance(value, list):
        return list(map(_encode, value))
    elif isinstance(value, int | float | str | None):
        return value
    raise ValueError(
        tr(
            "In an assignment, arguments and answers must be numbers, text, "
            "arrays, lists or tuples, not {kind}.",
            kind=type(value).__name__,
        )
    )


def _decode(value: Any) -> Any:
    match value:
        case {"array": [items, dtype, shape]}:
            return np.array(items, dtype).reshape(shape)[()]
        case {"tuple": items}:
            return tuple(map(_decode, items))
        case list():
            return list(map(_decode, value))
    return value
