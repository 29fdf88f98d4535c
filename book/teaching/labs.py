"""A chapter's lab and code exercises, cut from its notebook."""

import re
from itertools import pairwise
from textwrap import indent

from nbformat import NotebookNode

from book.authoring import notebooks
from book.teaching import cells
from linmod.exercises import exercises, listings
from linmod.language import get_language, tr

_HINT = re.compile(r'<details class="hint">.*?</details>', re.S)
_TASK = re.compile(r'<div class="exercise"[^>]*>(.*?)</div>', re.S)
_HEADING = re.compile(r'<div id="(?:lab|exercises)"></div>\s*(## .*)', re.S)


def assignment(chapter: str) -> cells.Assignment:
    """Take each task with its hint and stub, and leave the solution out."""
    page = notebooks.read(chapter, get_language()).cells
    body: list[NotebookNode] = []
    for (before, cell), after in zip(pairwise(page), page[2:], strict=False):
        if section := _HEADING.search(cell.source):
            introduction = section[1].partition('<div class="exercise"')[0]
            body.append(cells.text(introduction.strip(), chapter))
        if "exercise" in notebooks.tags(cell):
            task = _TASK.findall(before.source)[-1].strip()
            hint = _HINT.findall(after.source)[0]
            body.append(cells.text(f"{task}\n\n{hint}", chapter))
            (name,) = re.findall(r"^check\((\w+)\)", cell.source, re.M)
            body += cells.code_exercise(name, cell.source, _solution(name))
    name = f"{get_language()}-{chapter[:2]}-lab"
    heading = tr(
        "# Lab {n}: {title}\n\nEach function earns one mark if it passes "
        "`check`, and also further cases of the same kind. Keep chapter {n} "
        "of the book open: the tasks refer to its text and its examples.",
        n=int(chapter[:2]),
        title=notebooks.title(page),
    )
    setup = "from linmod.exercises import check"
    return cells.Assignment(name, cells.notebook(name, heading, setup, body))


def _solution(name: str) -> str:
    """Return the solution's body, with its imports and helpers inside it."""
    listing = listings.cell(exercises()[name].solution)
    needs, _, rest = listing.partition(f"def {name}(")
    body = rest.partition("):\n")[2].rpartition("\n\n\ncheck(")[0]
    return f"{indent(needs.strip(), '    ')}\n\n{body}".lstrip("\n")
