"""Homework problems whose numbers differ from student to student.

Each chapter has a module that lists its ``PROBLEMS``, and a TOML file of the
same name with their text. What several chapters use is in ``common``.
"""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from linmod.exercises.handout import as_arrays

Values = dict[str, Any]
MAX_DRAWS = 1000


@dataclass(frozen=True)
class Problem:
    """One problem of the bank.

    Attributes
    ----------
    solve : function of the given numbers
        Returns the parts of the answer by name. Its name is the problem's.
    draw : function of a random generator
        Returns the given numbers by name, or None if they make a poor
        problem and should be drawn again.
    """

    solve: Callable[..., Values]
    draw: Callable[[np.random.Generator], Values | None]

    @property
    def name(self) -> str:
        return self.solve.__name__

    def numbers(self, seed: str) -> Values:
        """Draw one student's numbers, as plain numbers and lists."""
        rng = np.random.default_rng([*f"{self.name} {seed}".encode()])
        for _ in range(MAX_DRAWS):
            if (given := self.draw(rng)) is not None:
                return _plain(given)
        raise RuntimeError(f"{self.name} refused {MAX_DRAWS} draws in a row.")

    def answer(self, numbers: Values) -> Values:
        """Solve for these numbers. Lists reach ``solve`` as arrays."""
        return _plain(self.solve(**as_arrays(numbers)))


def problems(chapter: str) -> list[Problem]:
    """Return the problems of a chapter, such as ``"04-sgd"``."""
    return import_module(f"{__name__}.{_module(chapter)}").PROBLEMS


def texts(chapter: str, language: str) -> dict[str, str]:
    """Return the Markdown of each of a chapter's problems, by name."""
    file = Path(__file__).with_name(f"{_module(chapter)}.toml")
    tables = tomllib.loads(file.read_text("utf-8"))
    return {name: table[language].strip() for name, table in tables.items()}


def _module(chapter: str) -> str:
    return chapter.partition("-")[2].replace("-", "_")


def _plain(values: Values) -> Values:
    return {name: np.asarray(value).tolist() for name, value in values.items()}
