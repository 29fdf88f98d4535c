"""Run the reader's code for an exercise, and report how it fared."""

import io
import linecache
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from linmod.exercises import Verdict, check, errors, reporter
from linmod.exercises.printout import brief_prints
from linmod.language import set_language, tr
from linmod.plots.explorer import Explorer

FILENAME = "exercise.py"


def run(source: str, language: str, name: str) -> dict[str, Any]:
    """Run the cell of the exercise ``name`` in a namespace of its own.

    Returns
    -------
    dict
        ``passed``: whether this very exercise passed, and nothing raised.
        ``status``: its verdict's, "error" if the cell raised, or
        "unchecked" if the cell never checked it.
        ``text``: the message. ``printed``: what the code printed first.
        ``pictures``: HTML, for a step of a lab.
    """
    set_language(language)
    text = tr(
        "The code ran, but nothing was checked. End it with check({name}).",
        name=name,
    )
    result: dict[str, Any] = {"status": "unchecked", "text": text}
    result["pictures"] = ""

    def record(verdict: Verdict, pictures: Sequence[Explorer]) -> None:
        if verdict.name != name:
            print(verdict.message)
            return
        result.update(
            status=verdict.status,
            text=_lines(verdict.message, _missing_package(verdict.error)),
            pictures="".join(picture._repr_html_() for picture in pictures),
        )

    # Errors quote their lines from this cache.
    linecache.cache[FILENAME] = (0, None, source.splitlines(True), FILENAME)
    scope = {"__name__": "__main__", "np": np, "check": check}
    printed, previous = io.StringIO(), reporter.set(record)
    try:
        with redirect_stdout(printed), brief_prints():
            exec(compile(source, FILENAME, "exec"), scope)
    except BaseException as error:  # sys.exit() must not end the worker
        result.update(status="error", text=_explain(error, name), pictures="")
    reporter.reset(previous)
    return result | {
        "passed": result["status"] == "passed",
        "printed": printed.getvalue().rstrip(),
    }


def _explain(error: BaseException, name: str) -> str:
    return _lines(
        tr("✗ {name}: the code stopped with an error.", name=name),
        errors.place(error, FILENAME),
        errors.summary(error),
        errors.remedy(error, name),
        _missing_package(error),
    )


def _missing_package(error: BaseException | None) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return ""
    return tr(
        "Python in this page has NumPy and the standard library, which are "
        "all that the exercises need. For SciPy, matplotlib, pandas or "
        "scikit-learn, open the chapter in JupyterLab."
    )


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
