"""Give each section one id in both editions: its label or English heading."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import nbformat
from docutils import nodes
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sphinx.application import Sphinx
from sphinx.util import logging

from book.authoring.prose import SECTION_LABEL

logger = logging.getLogger(__name__)


def headings(page: Path) -> Iterator[str]:
    """Yield each heading of a notebook or a Markdown file, or its label."""
    texts = [page.read_text("utf-8")]
    if page.suffix == ".ipynb":
        cells = nbformat.reads(texts[0], as_version=4).cells
        texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
    parser = MarkdownIt().use(dollarmath_plugin)
    for text in texts:
        label = None
        for opening, content in pairwise(parser.parse(text)):
            if opening.type == "heading_open" and opening.level == 0:
                yield label["label"] if label else content.content
            label = SECTION_LABEL.match(opening.content)


def section_ids(page: Path) -> Iterator[str]:
    """Yield an id for each heading; a repeated one gets a number."""
    seen: Counter[str] = Counter()
    for heading in headings(page):
        name = nodes.make_id(heading) or "section"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}"


def use_english_ids(app: Sphinx, doctree: nodes.document) -> None:
    """Pair a page's sections with the English headings, by position."""
    english = app.srcdir.parent / "en" / Path(doctree["source"]).name
    app.env.note_dependency(str(english))
    ids = list(section_ids(english))
    sections = list(doctree.findall(nodes.section))
    if len(sections) != len(ids):
        logger.warning(
            f"{len(sections)} sections, but the English page has {len(ids)}",
            location=app.env.docname,
        )
    for section, name in zip(sections, ids, strict=False):
        modules = [id for id in section["ids"] if id.startswith("module-")]
        section["ids"] = [name, *modules]
