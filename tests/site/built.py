"""Where the built book is, and what it should hold."""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
EDITIONS = {"en": SITE, "zh": SITE / "zh"}

TOC = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
PAGES = [Path(TOC["root"]).name] + [
    Path(page["file"]).name
    for part in TOC["parts"]
    for page in part["chapters"]
]
CHAPTERS = [name for name in PAGES if name[0].isdigit()]


def require(condition, reason):
    """Skip for want of something, except in CI, which must have it all."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_site():
    built = (EDITIONS["zh"] / "index.html").exists()
    require(built, "The book is not built: run make book.")


@cache
def parse(path):
    require_site()
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def by_id(path):
    """Map each id of a page to the elements that have it."""
    found = defaultdict(list)
    for element in parse(path).find_all():
        if "id" in element.attrs:
            found[element["id"]].append(element)
    return dict(found)


def read(language, name):
    return parse(EDITIONS[language] / f"{name}.html")


def cells(language, name, tag):
    path = ROOT / "chapters" / language / f"{name}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    return [c for c in notebook.cells if tag in c.metadata.get("tags", [])]
