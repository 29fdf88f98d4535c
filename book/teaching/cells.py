"""The cells of an nbgrader notebook, and what every assignment opens with."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book.authoring import notebooks, prose
from linmod.language import get_language, set_language, tr

_BOOK_LINK = re.compile(
    r"\[(?P<text>[^\[\]\n]*)\]"
    r"\((?:(?P<page>[\w-]+)\.(?:ipynb|md))?(?P<label>#[\w-]+)?\)"
)
MARK = "-mark"
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


@dataclass(frozen=True)
class Assignment:
    """A notebook, the data handed out with it, and what marking it needs."""

    name: str
    notebook: NotebookNode
    handout: dict[str, Any] | None = None
    keys: dict[str, dict[str, Any]] = field(default_factory=dict)


@contextmanager
def written_in(language: str) -> Iterator[None]:
    """Write a notebook in one language, and the messages in the teacher's."""
    teachers = get_language()
    set_language(language)
    try:
        yield
    finally:
        set_language(teachers)


def notebook(
    name: str, heading: str, setup: str, cells: list[NotebookNode]
) -> NotebookNode:
    """Open with the heading, the imports and the student's id."""
    rules = tr(
        "Put your student id between the quotation marks after `STUDENT`. "
        "Before you hand this notebook in, restart the kernel, run all the "
        "cells, and save. It needs the book's package, `linmod`: the zip of "
        "all notebooks, on the book's site, installs it with JupyterLab."
    )
    imports = (
        f"import numpy as np\n\n{setup}\n"
        "from linmod.language import set_language\n\n"
        f'set_language("{get_language()}")'
    )
    opening = [
        new_markdown_cell(f"{heading}\n\n{rules}"),
        # The inbox knows an assignment by this id, whatever its file's name.
        locked(f"assignment-{name}", imports),
        # After the imports, which explain a full-width quotation mark.
        new_code_cell('STUDENT = ""'),
    ]
    for n, cell in enumerate(cells := [*opening, *cells]):
        cell.id = f"cell-{n}"
    return new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def text(markdown: str, page: str = "") -> NotebookNode:
    """Point links at the published book, or else keep only their words."""
    site = _site() and _site().rstrip("/") + "/"
    site += "zh/" * bool(site and get_language() == "zh")

    def relink(link: re.Match[str]) -> str:
        address = f"{site}{link['page'] or page}.html{link['label'] or ''}"
        return f"[{link['text']}]({address})" if site else link["text"]

    return new_markdown_cell(prose.outside_code(_BOOK_LINK, relink, markdown))


def locked(name: str, source: str) -> NotebookNode:
    return _cell(name, source, locked=True)


def code_exercise(
    name: str, stub: str, solution: str, key: str | None = None
) -> list[NotebookNode]:
    """Return the answer's cell, with the solution in place, and its test."""
    hidden = f"    ### BEGIN SOLUTION\n{solution}\n    ### END SOLUTION"
    source = stub.replace("    raise NotImplementedError", hidden)
    arguments = f'"{name}", {name}'
    keyed = f'{arguments}, key="{key}"' if key else arguments
    return [
        _cell(name, source, solution=True),
        test(name, f"marking.seen({arguments})", f"marking.unseen({keyed})"),
    ]


def test(name: str, shown: str, hidden: str, points: int = 1) -> NotebookNode:
    # One result only: nbgrader takes the first, and IPython can show all.
    source = (
        f"# {tr('Your teacher marks with this cell. Leave it here.')}\n"
        f"from linmod.exercises import marking\n\n_mark = {shown}\n"
        "### BEGIN HIDDEN TESTS\n"
        f"_mark = {hidden}\n"
        "### END HIDDEN TESTS\n_mark"
    )
    cell = _cell(name + MARK, source, grade=True, locked=True)
    cell.metadata.nbgrader["points"] = points
    return cell


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _cell(name: str, source: str, **kind: bool) -> NotebookNode:
    flags = dict.fromkeys(["grade", "locked", "solution", "task"], False)
    about = {**flags, **kind, "grade_id": name, "schema_version": 3}
    return new_code_cell(source, metadata={"nbgrader": about})


@cache
def _site() -> str:
    file = notebooks.CHAPTERS.with_name("_config.yml")
    return yaml.safe_load(file.read_text("utf-8"))["html"]["baseurl"]
