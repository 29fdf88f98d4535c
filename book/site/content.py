"""Adapt what a page's source holds to the web."""

import re
from html import escape
from importlib.resources import files
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from book.authoring.prose import FORMULA
from linmod.language import translate

OPENING = re.compile(r"[(（“]+$")
CLOSING = re.compile(r"[,.;:?!)，。、；：？！）”]+")
# What Pygments and Sphinx put round each word of code that we leave plain.
PLAIN_SPAN = re.compile(r'<span class="(?:n|o|p|pre|w)">([^<]*)</span>')


def wrap(node: nodes.Element, opening: str, closing: str) -> None:
    before, after = (
        nodes.raw("", html, format="html") for html in (opening, closing)
    )
    node.parent.insert(node.parent.index(node), before)
    node.parent.insert(node.parent.index(node) + 1, after)


def fold(node: nodes.Element, kind: str, summary: str) -> None:
    opening = f'<details class="{kind}"><summary>{summary}</summary>'
    wrap(node, opening, "</details>")


def hold_punctuation(formula: nodes.math) -> None:
    """Keep a formula on one line with the brackets and stops around it."""
    parent, unit = formula.parent, nodes.inline(classes=["unbroken"])
    place = parent.index(formula)
    parent[place] = unit
    before = parent[place - 1] if place else None
    after = unit.next_node(siblings=True)
    if isinstance(before, nodes.Text) and (mark := OPENING.search(before)):
        parent[place - 1] = nodes.Text(before[: mark.start()])
        unit += nodes.Text(mark[0])
    unit += formula
    if isinstance(after, nodes.Text) and (mark := CLOSING.match(after)):
        parent[place + 1] = nodes.Text(after[mark.end() :])
        unit += nodes.Text(mark[0])


def typeset_choices(html: nodes.raw) -> None:
    """Mark the formulas of a summary, where Markdown is not parsed."""
    if "<summary>" in html.astext():
        marked = FORMULA.sub(
            lambda tex: (
                rf'<span class="math">\({escape(tex[0][1:-1])}\)</span>'
            ),
            html.astext(),
        )
        html[:] = [nodes.Text(marked)]


def adapt(app: Sphinx, doctree: nodes.document) -> None:
    language = app.config.language[:2]
    for part in (files("linmod.language") / "zh").iterdir():
        app.env.note_dependency(str(part))
    for cell in list(doctree.findall(nodes.container)):
        hidden = cell.attributes.pop("hide_mode", None)
        if hidden == "all":
            fold(cell, "solution", translate(language, "Solution code"))
        elif hidden == "input":
            fold(cell[0], "drawing", translate(language, "Show the code"))

    for html in doctree.findall(nodes.raw):
        typeset_choices(html)

    for table in list(doctree.findall(nodes.table)):
        wrap(table, '<div class="table-scroll">', "</div>")

    # Sphinx translates the other headings of a docstring itself.
    for heading in doctree.findall(nodes.field_name):
        if heading.astext() == "Attributes":
            heading[:] = [nodes.Text(translate(language, "Attributes"))]

    for formula in list(doctree.findall(nodes.math)):
        hold_punctuation(formula)

    # Sphinx would put these in a split environment, which refuses \tag and
    # align, although JupyterLab takes both.
    for display in doctree.findall(nodes.math_block):
        display[:] = [nodes.Text(rf"\[{display.astext()}\]")]
        display["nowrap"] = True


def drop_plain_spans(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    """Spare the browser the spans with no style, two in five elements."""
    for part in context.keys() & {"body", "listing"}:
        # In a signature they are two deep.
        once = PLAIN_SPAN.sub(r"\1", context[part])
        context[part] = PLAIN_SPAN.sub(r"\1", once)
