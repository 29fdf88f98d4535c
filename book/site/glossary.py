"""The glossary's terms, and the address of each one's row."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from book.authoring.prose import REFERENCE

PAGE = "glossary"
# The column that holds the English term, in each edition.
ENGLISH_COLUMN = {"en": 0, "zh": 1}
ALSO_CALLED_COLUMN = 2


@dataclass
class Term:
    """A term's names in both editions, and the section that teaches it."""

    names: list[str]
    page: str
    label: str


def row_id(english: str) -> str:
    return "-".join(["term", *re.findall(r"\w+", english.lower())])


def rows(notebook: Path) -> list[list[str]]:
    """Return the cells of each row that ends in a link."""
    cells = nbformat.read(notebook, as_version=4).cells
    return [
        [text.strip() for text in line.split("|")[1:-1]]
        for cell in cells
        for line in cell.source.splitlines()
        if line.startswith("|") and REFERENCE.search(line)
    ]


def terms(chapters: Path, language: str) -> dict[str, Term]:
    """Map each row's id to its term, with this edition's name first."""
    found: dict[str, Term] = {}
    for edition in sorted(ENGLISH_COLUMN, key=lambda e: e != language):
        for row in rows(chapters / edition / f"{PAGE}.ipynb"):
            (link,) = REFERENCE.finditer(row[-1])
            term = found.setdefault(
                row_id(row[ENGLISH_COLUMN[edition]]),
                Term([], link["page"], link["label"]),
            )
            # A remark in brackets is no part of a name.
            others = re.sub(r"[(（].*?[)）]", "", row[ALSO_CALLED_COLUMN])
            term.names += [row[0], *re.findall(r"[^,、\s][^,、]*", others)]
    return found


def mark_rows(app: Sphinx, doctree: nodes.document) -> None:
    """Give each row its id, and the caption that a phone shows in it."""
    if app.env.docname != PAGE:
        return
    english = ENGLISH_COLUMN[app.config.language[:2]]
    header, *body = doctree.findall(nodes.row)
    caption = header[ALSO_CALLED_COLUMN].astext()
    for row in body:
        row["ids"].append(row_id(row[english].astext()))
        others = row[ALSO_CALLED_COLUMN]
        if others.astext():
            others[0].insert(0, nodes.inline("", caption, classes=["column"]))
