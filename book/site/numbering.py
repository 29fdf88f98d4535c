"""Number each page as its name does; Sphinx would count every page."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment


def by_name(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Leave a page whose name has no number without one, and uncounted."""
    for page, counted in list(env.toc_secnumbers.items()):
        # An empty number stays: without it, a subsection takes the page's.
        numbers = {
            anchor: number and (int(page[:2]), *number[1:])
            for anchor, number in counted.items()
            if page[0].isdigit()
        }
        env.toc_secnumbers[page] = numbers
        env.titles[page]["secnumber"] = numbers.get("")
        for link in env.tocs[page].findall(nodes.reference):
            link["secnumber"] = numbers.get(link["anchorname"])
    return []
