"""What an assignment's notebook reads from the file that comes with it."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from linmod.arrays import Floats
from linmod.exercises import own, recorded
from linmod.exercises.printout import say
from linmod.language import tr


def load_exercises(file: str) -> None:
    """Make a teacher's recorded exercises known to `check`."""
    own.add(map(recorded.replay, _read(file).values()))


def alias(student: object) -> str:
    """Hash an id, so that the file of numbers does not list the class.

    >>> alias(" Ｓ17 ") == alias("s17")
    True
    """
    plain = normalize("NFKC", str(student)).strip().casefold()
    return hashlib.sha256(plain.encode()).hexdigest()[:16]


class Sheet:
    """One student's homework: their numbers, and the answers that they give.

    It knows the shape of each answer, and not its value.
    """

    def __init__(self, file: str, student: object) -> None:
        # nbgrader runs a notebook in autograded/STUDENT/ASSIGNMENT.
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            student = Path.cwd().parent.name
        self.alias, self.problems = alias(student), _read(file)
        self.answers: dict[str, dict[str, Floats]] = {}
        if self.alias == alias(""):
            raise ValueError(
                tr("Set STUDENT to your id in the cell above, and run it.")
            )
        if any(self.alias not in p["numbers"] for p in self.problems.values()):
            raise ValueError(
                tr(
                    "The class list has no id {student!r}. Check your "
                    "typing, or ask your teacher to add you.",
                    student=student,
                )
            )

    def numbers(self, problem: str) -> list[Any]:
        """Print this student's numbers for a problem, and return them."""
        given = self.problems[problem]["numbers"][self.alias]
        for name, value in given.items():
            say(f"{name} = {written(value, len(name) + 3)}")
        return list(as_arrays(given).values())

    def answer(self, problem: str, /, **parts: Any) -> None:
        """Record the parts that have the right form, and say which do."""
        shapes = self.problems[problem]["shapes"]
        # A part may be given in a cell of its own.
        parts = self.answers.get(problem, {}) | parts
        self.answers[problem] = {}
        for part in [*shapes, *parts.keys() - shapes.keys()]:
            if part not in shapes:
                say(tr("✗ {name}: no part has this name.", name=part))
            elif (value := parts.get(part, ...)) is ...:
                say(tr("○ {name}: not attempted yet.", name=part))
            elif (array := _shaped(value, shapes[part])) is None:
                form = describe(shapes[part])
                say(tr("✗ {name}: write {form}.", name=part, form=form))
            else:
                self.answers[problem][part] = array
                say(tr("{name}: recorded, not yet marked.", name=part))


def as_arrays(numbers: dict[str, Any]) -> dict[str, Any]:
    """Turn the lists among a problem's numbers into arrays."""
    return {
        name: np.array(value) if isinstance(value, list) else value
        for name, value in numbers.items()
    }


def describe(shape: list[int]) -> str:
    """Say in words what to type for a number, a vector or a matrix."""
    match shape:
        case [n]:
            return tr("a list of {n} numbers", n=n)
        case [rows, n]:
            return tr("a list of {rows} rows of {n} numbers", rows=rows, n=n)
    return tr("one number")


def written(value: Any, column: int = 0) -> str:
    """Write numbers to four decimals, with a matrix's rows aligned."""
    return np.array2string(
        np.asarray(value),
        precision=4,
        suppress_small=True,
        separator=", ",
        prefix=" " * column,
    )


def _shaped(value: Any, shape: list[int]) -> Floats | None:
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None
    fits = array.squeeze().shape == np.empty(shape).squeeze().shape
    return array.reshape(shape) if fits and np.isfinite(array).all() else None


def _read(file: str) -> dict[str, Any]:
    if not Path(file).exists():
        raise FileNotFoundError(
            tr(
                "{file} came with this notebook. Put it in the notebook's "
                "folder, under that name.",
                file=file,
            )
        )
    return json.loads(Path(file).read_text("utf-8"))
