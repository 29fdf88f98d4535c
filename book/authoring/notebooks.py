"""Find, read and describe the book's notebooks."""

import hashlib
import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from book.authoring import prose
from linmod.claims import QUOTES

CHAPTERS = Path(__file__).parents[2] / "chapters"


def page_names(root: Path = CHAPTERS) -> list[str]:
    """Return the names of the notebooks of either edition."""
    return sorted({path.stem for path in root.glob("*/*.ipynb")})


def chapter_names() -> list[str]:
    """Return the names of the pages that have a number."""
    return [name for name in page_names() if name[0].isdigit()]


def read(name: str, language: str, root: Path = CHAPTERS) -> NotebookNode:
    """Read one edition of a page."""
    return nbformat.read(root / language / f"{name}.ipynb", as_version=4)


def cells(notebook: NotebookNode, kind: str) -> list[NotebookNode]:
    """Return the ``"code"`` or the ``"markdown"`` cells."""
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def title(page: list[NotebookNode]) -> str:
    """Return the heading of the page that has these cells."""
    return re.findall(r"^# (.*)", page[0].source, re.M)[0]


def outputs(cell: NotebookNode, mime_type: str) -> list[Any]:
    """Return the cell's outputs of one type."""
    bundles = (output.get("data", {}) for output in cell.get("outputs", []))
    return [bundle[mime_type] for bundle in bundles if mime_type in bundle]


def quotes(notebook: NotebookNode) -> dict[str, str]:
    """Return the numbers that the code recorded for the prose."""
    recorded: dict[str, str] = {}
    for cell in notebook.cells:
        for values in outputs(cell, QUOTES):
            if twice := recorded.keys() & values.keys():
                raise ValueError(f"Quoted twice: {sorted(twice)}.")
            recorded |= values
    return recorded


def tags(cell: NotebookNode) -> list[str]:
    """Return the cell's tags."""
    return cell.metadata.get("tags", [])


def alternative_text(cell: NotebookNode) -> str:
    """Return the description of the cell's figure, if it has one."""
    return cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")


def fingerprint(cell: NotebookNode) -> str:
    """Hash the words that a translator must follow; empty if none."""
    if cell.cell_type == "code":
        words = alternative_text(cell)
    else:
        words = prose.without_generated(cell.source)
    return words and hashlib.sha256(words.encode()).hexdigest()[:12]


def is_stale(source: NotebookNode, twin: NotebookNode) -> bool:
    """Say whether an English cell differs from what its twin translates."""
    return fingerprint(source) != twin.metadata.get("translates", "")


def chinese_code(source: str) -> str:
    """Return a code cell as the Chinese edition has it."""
    return re.sub(r'\b(setup|set_language)\("en"\)', r'\1("zh")', source)
