"""A page whose name has no number gets none, even in a numbered part."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment


def drop_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """List such a page last in its part, since Sphinx has counted it."""
    for page in [name for name in env.toc_secnumbers if not name[0].isdigit()]:
        del env.toc_secnumbers[page]
        env.titles[page]["secnumber"] = None
        for link in env.tocs[page].findall(nodes.reference):
            link["secnumber"] = None
    return []
