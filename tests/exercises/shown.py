"""The stubs and solutions as the notebooks show them, by exercise."""

import re

from book.authoring import notebooks

CHECKED = re.compile(r"^check\((\w+)\)", re.M)
LISTED = re.compile(
    r"<!-- source: linmod\.exercises\.\S+\.(\w+) -->\n```python\n(.*?)```",
    re.S,
)


def stubs_of(chapter, language):
    return {
        CHECKED.search(cell.source)[1]: cell.source
        for cell in notebooks.read(chapter, language).cells
        if "exercise" in notebooks.tags(cell)
    }


def solutions_of(chapter, language):
    cells = notebooks.cells(notebooks.read(chapter, language), "markdown")
    return dict(LISTED.findall("\n".join(cell.source for cell in cells)))
