"""Draw what a learner's function did beside what it should do.

Nothing here bears on the verdict. A view is made twice, from the solution
and from the learner's function, and only the second may fail.
"""

import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache, partial
from itertools import zip_longest
from typing import Any

import numpy as np

from linmod.exercises.compare import first_difference
from linmod.exercises.grading import Case, Exercise, Function, Verdict, call
from linmod.exercises.views import NotPlanarError, View
from linmod.language import tr
from linmod.plots.explorer import Explorer, Frame
from linmod.plots.svg import Panel

MAX_FRAMES = 60
MAX_NUMBERS = 5_000_000


class _Discard(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def compare(
    exercise: Exercise, function: Function, verdict: Verdict
) -> list[Explorer]:
    """Draw the first failed case that can be drawn, or else the last case."""
    if exercise.view is None or verdict.status == "not attempted":
        return []
    cases, solution = exercise.cases(), partial(call, exercise.solution)
    for n in [*verdict.failed, *reversed(range(len(cases)))]:
        try:
            targets = _views(exercise.view, solution, cases[n])
        except NotPlanarError:
            continue
        note = ""
        if verdict.failed and n not in verdict.failed:
            note = tr("Your code is right here, but not on every input.")
        elif verdict.failed and n != verdict.failed[0]:
            note = tr("This is another input on which your code fails.")
        quiet, attempts = _Discard(), []
        with (
            redirect_stdout(quiet),
            redirect_stderr(quiet),
            np.errstate(all="ignore"),
        ):
            with suppress(Exception):
                attempts = _views(exercise.view, _bounded(function), cases[n])
            return [
                _beside(target, attempt, note)
                for target, attempt in zip_longest(targets, attempts)
            ]
    return []


def _views(view: Function, function: Function, case: Case) -> list[View]:
    views = view(function, *case)
    return [views] if isinstance(views, View) else list(views)


def _bounded(function: Function) -> Function:
    """Call it, but refuse an answer that would take gigabytes to draw."""

    def bounded(*arguments: Any) -> Any:
        answer = call(function, *arguments)
        if _size(answer) > MAX_NUMBERS:
            raise ValueError("The answer is too large to draw.")
        return answer

    return bounded


def _size(answer: Any) -> int:
    if isinstance(answer, list | tuple):
        return sum(map(_size, answer))
    return answer.size if isinstance(answer, np.ndarray) else 1


def _beside(target: View, attempt: View | None, note: str) -> Explorer:
    if attempt is not None:
        with suppress(Exception):
            return _explorer(target, attempt, note)
    return _explorer(target, None, note)


def _explorer(target: View, attempt: View | None, note: str) -> Explorer:
    left = target.panel(tr("what it should do"), attempt or target)
    right = target.panel(tr("what your code did"), attempt or target)
    length = max(len(view.steps) for view in (target, attempt) if view)
    parting = first_difference((attempt or target).steps, target.steps)
    start = len(target.steps) - 1 if parting is None else parting
    times = _times(len(target.steps), length, start)

    # A side that has ended shows its last step in all the later frames.
    drawn = cache(lambda draw, t: draw(left, t))

    def at(view: View, draw: Callable[[Panel, int], str], t: int) -> str:
        return drawn(draw, min(t, len(view.steps) - 1))

    def frame(t: int) -> Frame:
        lines = [tr("Step {t}.", t=t)] if length > 1 else []
        if t == parting and length > 1:
            lines[0] = tr("Step {t}: the first that differs.", t=t)
        lines.append(tr("Should be: {text}", text=_reading(target, t)))
        lines.append(tr("Yours: {text}", text=_reading(attempt, t)))
        yours = at(attempt, attempt.marks, t) if attempt else ""
        marks = [
            at(target, target.marks, t),
            yours + at(target, target.ghost, t),
        ]
        return Frame(marks, "\n".join([*lines, note]).strip())

    return Explorer(
        tr("step of the algorithm") if length > 1 else right.title,
        [(panel, target.backdrop(panel)) for panel in (left, right)],
        [frame(t) for t in times],
        start=times.index(start),
        key=target.key,
    )


def _times(wanted: int, length: int, start: int) -> list[int]:
    """Choose the steps to draw: the early ones, and those round ``start``."""
    times = np.r_[
        np.arange(MAX_FRAMES // 2),
        np.linspace(0, wanted - 1, MAX_FRAMES // 2 - 4),
        [start - 1, start, start + 1, length - 1],
    ]
    if length <= MAX_FRAMES:
        times = np.arange(length)
    return np.unique(times.clip(0, length - 1).astype(int)).tolist()


def _reading(view: View | None, t: int) -> str:
    if view is None:
        return tr("nothing that can be drawn. See the message above.")
    last = len(view.steps) - 1
    if t > last:
        return tr("ended at step {t}.", t=last)
    return view.reading(t)
