"""Number the boxes, and write each number into the links that name it.

An author labels a box or a section with an ``id``, and links to the label:
``[Theorem ?](01-linear-models.ipynb#mistake-bound)``.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode

from book.authoring import notebooks, prose
from book.authoring.prose import BOX, KIND, KINDS, LABEL, NUMBER, REFERENCE

_LANDMARK = re.compile(
    rf"(?:{LABEL.pattern}[^\n]*\n\n)?(?:^(?P<marks>##+) |{BOX.pattern})"
    rf'|id="(?P<plain>[\w-]+)"',
    re.M,
)


class Target(NamedTuple):
    """What a label marks: a kind of box, a section or just a place."""

    kind: str = ""
    number: str = ""


Targets = Mapping[str, Mapping[str, Target]]


def english_kind(kind: str) -> str:
    """Return the English name of a kind of box."""
    return next(name for name in KINDS if kind in (name, KINDS[name]))


def numbered(page: str, notebook: NotebookNode) -> dict[str, Target]:
    """Number the page's boxes in place, and return its labels."""
    chapter = int(page[:2]) if page[0].isdigit() else None
    counts: Counter[str] = Counter()
    labels: dict[str, Target] = {}

    def visit(match: re.Match[str]) -> str:
        target = Target()
        if chapter and not match["plain"]:
            kind = english_kind(match["kind"]) if match["kind"] else "Section"
            # A subsection has no number, so it goes by its section's.
            counts[kind] += match["marks"] in (None, "##")
            target = Target(kind, f"{chapter}.{counts[kind]}")
        if label := match["label"] or match["plain"]:
            if label in labels:
                raise ValueError(f"{page} has the label {label} twice.")
            labels[label] = target
        if match["kind"] and chapter:
            return match[0].removesuffix(match["number"]) + target.number
        return match[0]

    for cell in notebooks.cells(notebook, "markdown"):
        cell.source = prose.outside_code(_LANDMARK, visit, cell.source)
    return labels


def resolve(page: str, notebook: NotebookNode, targets: Targets) -> list[str]:
    """Fill in the page's references in place, and return the broken ones."""
    broken = []

    def fill(match: re.Match[str]) -> str:
        text, address = match["text"], match["address"]
        labels = targets.get(match["page"] or page, {})
        if (target := labels.get(match["label"])) is None:
            broken.append(f"no label at {address}")
            return match[0]
        named = re.match(rf"({KIND})s? {NUMBER}", text)
        if named and english_kind(named[1]) != target.kind:
            broken.append(f"{address} is no {english_kind(named[1])}")
        if not target.number:
            return match[0]
        return f"[{prose.NUMBER_IN_LINK.sub(target.number, text)}]({address})"

    for cell in notebooks.cells(notebook, "markdown"):
        cell.source = prose.outside_code(REFERENCE, fill, cell.source)
    return broken


def update(
    root: Path = notebooks.CHAPTERS, *, write: bool = True
) -> Iterator[str]:
    """Renumber the whole book, and yield what is wrong with its references.

    Without ``write``, a number that is out of date is wrong too.
    """
    for language in ("en", "zh"):
        paths = sorted((root / language).glob("*.ipynb"))
        book = {p.stem: notebooks.read(p.stem, language, root) for p in paths}
        before = {page: _text(book[page]) for page in book}
        targets = {page: numbered(page, book[page]) for page in book}
        for path, (page, notebook) in zip(paths, book.items(), strict=True):
            complaints = resolve(page, notebook, targets)
            if _text(notebook) != before[page]:
                if write:
                    nbformat.write(notebook, path)
                else:
                    complaints.append("a number is out of date; sync the page")
            yield from (f"{language}/{page}: {text}" for text in complaints)


def _text(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells]
