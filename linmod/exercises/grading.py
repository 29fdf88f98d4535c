"""Run a learner's function on an exercise's cases, and explain the result."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from textwrap import indent
from typing import Any, Literal

import numpy as np

from linmod.exercises import errors
from linmod.exercises.compare import close, first_difference
from linmod.language import tr

Function = Callable[..., Any]
Case = tuple[Any, ...]
MAX_YIELDS = 10_000
MAX_SHOWN = 24
MARKING_SEEDS = (101, 102, 103)


@dataclass(frozen=True)
class Verdict:
    """The outcome of a check.

    Attributes
    ----------
    status : {"passed", "failed", "not attempted"}
    message : str
        What the learner reads.
    name : str
        The exercise's name.
    failed : tuple of int
        The positions of the cases that failed.
    error : Exception or None
        What the function raised on the first of them.
    """

    status: Literal["passed", "failed", "not attempted"]
    message: str
    name: str = ""
    failed: tuple[int, ...] = ()
    error: Exception | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Exercise:
    """What a checker knows about one exercise.

    Attributes
    ----------
    solution : function
        The worked solution. Its name is the exercise's.
    cases : function
        Returns the arguments of each trial. The first that fails is shown,
        so small ones that can be worked by hand come first. It takes a
        seed: readers see 0, and `MARKING_SEEDS` give unseen cases.
    slips : mapping of str to function
        Usual wrong answers, each under the advice to give for it.
    same : function of (got, expected)
        Whether two answers count as equal.
    accepts : function of (got, *arguments), optional
        Admits right answers that differ from the solution's.
    view : function of (function, *arguments), optional
        Calls the function, and returns one `View` of its work or several.
    """

    solution: Function
    cases: Callable[..., Sequence[Case]]
    slips: Mapping[str, Function] = field(default_factory=dict)
    same: Callable[[Any, Any], bool] = close
    accepts: Function | None = None
    view: Function | None = None

    @property
    def name(self) -> str:
        return self.solution.__name__

    def grade(
        self, function: Function, cases: Sequence[Case] | None = None
    ) -> Verdict:
        """Compare the function with the solution, on these or the usual cases.

        Nothing is printed or drawn.
        """
        name, cases = self.name, self.cases() if cases is None else cases
        answers = [_outcome(function, case) for case in cases]
        if all(isinstance(got, NotImplementedError) for got in answers):
            message = tr("○ {name}: not attempted yet.", name=name)
            return Verdict("not attempted", message, name)
        right = map(self._is_right, answers, cases)
        failed = tuple(n for n, holds in enumerate(right) if not holds)
        if not failed:
            n = len(cases)
            message = tr("✓ {name}: all {n} cases pass.", name=name, n=n)
            return Verdict("passed", message, name)
        case, got = cases[failed[0]], answers[failed[0]]
        expected = call(self.solution, *case)
        error = got if isinstance(got, Exception) else None
        advice = self._slip(cases, answers)
        if error or not advice:
            advice = f"{_advice(got, expected, function)}\n{advice}".strip()
        message = f"{self._report(case, expected, got)}\n{advice}".rstrip()
        return Verdict("failed", message, name, failed, error)

    def _is_right(self, got: Any, case: Case) -> bool:
        return self._agree(got, call(self.solution, *case)) or bool(
            self.accepts and _holds(self.accepts, got, *deepcopy(case))
        )

    def _agree(self, got: Any, expected: Any) -> bool:
        if isinstance(got, Exception) or isinstance(expected, Exception):
            return type(got) is type(expected)
        if got is None or expected is None:
            return got is expected
        return _holds(self.same, got, expected)

    def _slip(self, cases: Sequence[Case], answers: list[Any]) -> str:
        for advice, slip in self.slips.items():
            slipped = (_outcome(slip, case) for case in cases)
            if all(map(self._agree, answers, slipped)):
                return tr(advice)
        return ""

    def _report(self, case: Case, expected: Any, got: Any) -> str:
        names = inspect.signature(self.solution).parameters
        inputs = (
            f"{name} = {_show(value, len(name) + 3)}"
            for name, value in zip(names, case, strict=False)
        )
        parts = {
            tr("Input:"): "\n".join(inputs),
            tr("Expected:"): _show(expected),
            tr("Your function gave:"): _show(got),
        }
        if self.same is close and _holds(_is_long, got, expected):
            t = first_difference(got, expected)
            if t is not None and t < min(len(got), len(expected)):
                parts[tr("First difference, at index {t}:", t=t)] = tr(
                    "{got} in place of {expected}",
                    got=_show(got[t]),
                    expected=_show(expected[t]),
                )
        lines = [tr("✗ {name}: not right yet.", name=self.name)]
        for heading, text in parts.items():
            lines += [heading, indent(text, "    ")]
        return "\n".join(lines)


def call(function: Function, *arguments: Any) -> Any:
    """Call on copies of the arguments, and collect what a generator yields."""
    with np.errstate(all="ignore"):
        result = function(*deepcopy(arguments))
        if isinstance(result, Iterator):
            return list(islice(result, MAX_YIELDS))
        return result


def _outcome(function: Function, case: Case) -> Any:
    """Return the result, or the exception, of a call on a copy of the case."""
    try:
        return call(function, *case)
    except Exception as error:
        return error


def _holds(test: Function, *arguments: Any) -> bool:
    # An answer of the wrong type is a wrong answer, not the checker's error.
    try:
        with np.errstate(all="ignore"):
            return bool(test(*arguments))
    except Exception:
        return False


def _is_long(got: Any, expected: Any) -> bool:
    """Say whether these are like arrays, of which a part will not be shown."""
    arrays = [np.asarray(value, float) for value in (got, expected)]
    alike = arrays[0].ndim == arrays[1].ndim > 0
    return alike and max(array.size for array in arrays) > MAX_SHOWN


def _trouble(error: Exception, function: Function) -> str:
    code = getattr(function, "__code__", None)
    parts = [
        tr("Your function raised this error instead of returning."),
        errors.place(error, code.co_filename) if code else "",
        errors.remedy(error),
    ]
    return "\n".join(filter(None, parts))


def _advice(got: Any, expected: Any, function: Function) -> str:
    if isinstance(got, Exception):
        return _trouble(got, function)
    if got is None:
        return tr("Your function returned nothing. Is a return missing?")
    if _holds(lambda: close(np.negative(got), expected)):
        return tr("Every sign is the opposite of the expected one.")
    if _holds(lambda: np.shape(got) != np.shape(expected)):
        if np.ndim(expected) == 0:
            return tr("Return one number, not an array.")
        return tr(
            "The shape should be {expected}, not {got}.",
            expected=np.shape(expected),
            got=np.shape(got),
        )
    return ""


def _show(value: Any, column: int = 0) -> str:
    if isinstance(value, Exception):
        return errors.summary(value)
    if isinstance(value, list) and _holds(lambda: np.ndim(value) > 1):
        value = np.asarray(value)
    if isinstance(value, tuple | list):
        parts = list(map(_show, value[:MAX_SHOWN]))
        # A matrix starts a line of its own, so that its columns align.
        comma = ",\n" if any("\n" in part for part in parts) else ", "
        items = comma.join(parts).replace("\n", "\n" + " " * (column + 1))
        items = _cut(items + ", ..." * (len(value) > MAX_SHOWN))
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, np.ndarray | np.generic | float):
        return np.array2string(
            np.asarray(value),
            precision=7,
            suppress_small=True,
            separator=", ",
            threshold=MAX_SHOWN,
            prefix=" " * column,
        )
    return _cut(getattr(value, "__name__", None) or repr(value))


def _cut(text: str) -> str:
    return text if len(text) <= 1000 else f"{text[:1000]} ..."
