"""Make the notebooks' labels and references work as ids and links."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from book.authoring.prose import KIND, LABEL, SECTION_LABEL
from book.authoring.references import english_kind

_TITLE = re.compile(rf"({KIND}) (\d+\.\d+)")


def link(app: Sphinx, doctree: nodes.document) -> None:
    """Replace each reference to a label, which Sphinx does not know of."""
    for xref in list(doctree.findall(addnodes.pending_xref)):
        if xref["reftype"] != "myst":
            continue
        if label := xref.get("reftargetid"):
            address = f"{xref['reftarget']}.html#{label}"
        elif xref["refdomain"] is None:
            address = f"#{xref['reftarget']}"
        else:
            continue
        words = xref[0].children
        xref.replace_self(
            nodes.reference("", "", *words, refuri=address, internal=True)
        )


def place_ids(app: Sphinx, doctree: nodes.document) -> None:
    """Give every box an id, and move a caption's id up to its figure."""
    output = None
    for node in list(doctree.findall(nodes.Element)):
        if "cell_output" in node["classes"]:
            output = node
        # The section itself has this id: see anchors.py.
        if isinstance(node, nodes.raw) and SECTION_LABEL.match(node.astext()):
            node.parent.remove(node)
        if not isinstance(node, nodes.paragraph):
            continue
        title, opening = _TITLE.match(node.astext()), node.previous_sibling()
        if not (
            title
            and node.next_node(nodes.strong)
            and isinstance(opening, nodes.raw)
            and opening.astext().startswith("<div")
        ):
            continue
        tag = opening.astext()
        label = LABEL.search(tag)
        by_number = nodes.make_id(f"{english_kind(title[1])} {title[2]}")
        name = label["label"] if label else by_number
        tag = LABEL.sub("", tag)
        if 'class="caption"' in tag and output:
            output["ids"].append(name)
        else:
            tag = tag.replace(">", f' id="{name}">', 1)
        opening[:] = [nodes.Text(tag)]
