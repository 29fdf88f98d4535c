"""Exercises in Jupyter: show verdicts, explain errors, keep answers folded."""

import re
import sys
from collections.abc import Sequence
from typing import Any

from linmod.exercises.errors import remedy
from linmod.exercises.grading import Verdict
from linmod.exercises.printout import explain, say
from linmod.language import tr
from linmod.plots.explorer import Explorer

# JupyterLab opens the outputs of each cell that it runs. This is put first
# among them, and hides the others, errors apart, until it is opened.
_FOLD = """<details class="linmod-answer"><summary>{summary}</summary>
</details><style>
.linmod-answer summary {{ cursor: pointer; }}
.jp-OutputArea-child:has(.linmod-answer:not([open]))
  ~ :not(:has([data-mime-type$="stderr"])) {{ display: none; }}
</style>"""
_CHECKED = re.compile(r"^(?:check|sheet\.answer)\W+(\w+)|^STUDENT", re.M)
_MARKING = re.compile(r"^_mark = ", re.M)


def report(verdict: Verdict, pictures: Sequence[Explorer]) -> None:
    """Print the verdict and, in a notebook, show its pictures."""
    say(verdict.message)
    if _shell():
        for picture in pictures:
            sys.modules["IPython.display"].display(picture)


def watch_cells() -> None:
    """In a notebook, act before and after each cell that is run."""
    if shell := _shell():
        shell.events.register("pre_run_cell", _fold_answer)
        shell.events.register("post_run_cell", _explain_error)


def _shell() -> Any:
    """Return the shell of the notebook's kernel, or None outside one."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    return shell if hasattr(shell, "kernel") else None


def _fold_answer(_: object) -> None:
    # JupyterLab sends a cell's tags with its code. The book's own runs send
    # none, so the stored outputs have no fold.
    request = _shell().get_parent()
    if "hide-cell" in request.get("metadata", {}).get("tags", []):
        fold = _FOLD.format(summary=tr("Show the result"))
        _shell().display_pub.publish({"text/html": fold})


def _explain_error(result: Any) -> None:
    error = result and (result.error_before_exec or result.error_in_exec)
    if not error:
        return
    cell = result.info.raw_cell
    if checked := _CHECKED.search(cell):
        if advice := remedy(error, checked[1]):
            print(advice)
    elif isinstance(error, NameError) and _MARKING.search(cell):
        explain(
            tr(
                "{name} is missing, because a cell above failed or was not "
                "run. Run the cells in order, and mend the first error.",
                name=error.name,
            )
        )
