"""Find what may make a mark wrong, in a notebook that has been run."""

import re

from nbformat import NotebookNode

from book.teaching.cells import MARK, grade_id
from linmod.exercises.errors import remedy
from linmod.language import tr

# "✓ train_pla: all 5 cases pass." or "w: recorded, not yet marked."
_ACCEPTED = re.compile(r"^(?:✓ )?\w+(?=[:：])", re.M)


def fault(run: NotebookNode) -> str:
    """Say why the marks mean nothing, if a cell that they rest on failed."""
    cause = ""
    for cell in run.cells:
        name = grade_id(cell)
        outputs = {o.output_type: o for o in cell.get("outputs", [])}
        opens = name.startswith("assignment-") or name in {"sheet", "cases"}
        error = outputs.get("error")
        if error and not opens and "STUDENT" in cell.source:
            cause = tr(
                "the cell that sets STUDENT fails, with {error}",
                error=_wrong_sign(cell) or f"{error.ename}: {error.evalue}",
            )
        if opens and error:
            return cause or tr(
                "its opening cells fail, with {error}",
                error=f"{error.ename}: {error.evalue}",
            )
        # nbgrader gives full marks to a cell with no result.
        if name.endswith(MARK) and not {"error", "execute_result"} & {
            *outputs
        }:
            return tr(
                "the cell {cell} gave no result. Paste the answers into a "
                "fresh copy.",
                cell=name,
            )
    return ""


def doubt(name: str, saved: NotebookNode, run: NotebookNode) -> str:
    """Say why the marks lost in a cell may have been earned."""
    task = name.removesuffix(MARK)
    answer = re.compile(
        rf"^(def|check|sheet\.answer)\W+{re.escape(task)}\b", re.M
    )
    below = False
    for before, after in zip(saved.cells, run.cells, strict=False):
        if after.cell_type == "code" and answer.search(after.source):
            if below:
                return tr(
                    "{task} has an answer below its marking cell.", task=task
                )
            if _wrong_sign(after):
                return tr(
                    "{task} has a full-width or typeset sign, so Python "
                    "could not read it.",
                    task=task,
                )
            if _accepted(before) - _accepted(after):
                return tr(
                    "{task} worked for the student, but not when the cells "
                    "were run in order here.",
                    task=task,
                )
        if grade_id(after) == name:
            below = True
            errors = [out.get("ename") for out in after.get("outputs", [])]
            if "CellTimeoutError" in errors:
                return tr("{task} ran out of time.", task=task)
    return ""


def _wrong_sign(cell: NotebookNode) -> str:
    """Name the sign from a Chinese keyboard that stopped a cell, if any."""
    for output in cell.outputs:
        if output.get("ename") == "SyntaxError" and (
            advice := remedy(SyntaxError(output.evalue))
        ):
            return f"{output.ename}: {advice}"
    return ""


def _accepted(cell: NotebookNode) -> set[str]:
    printed = (output.get("text", "") for output in cell.get("outputs", []))
    return set(_ACCEPTED.findall("".join(printed)))
