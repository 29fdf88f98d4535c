"""Link the API reference to pages that show the package's source.

``sphinx.ext.viewcode`` would leave inherited methods without a link.
"""

import inspect
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from docutils import nodes
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx import addnodes
from sphinx.application import Sphinx

from linmod.language import translate

REFERENCE = "api"
KINDS = {"class", "exception", "function", "method", "property"}


def link(app: Sphinx, doctree: nodes.document) -> None:
    """End each signature with a link to the line that defines it."""
    label = translate(app.config.language[:2], "Source")
    for signature in doctree.findall(addnodes.desc_signature):
        if signature.parent["objtype"] not in KINDS:
            continue
        found = resolve_name(f"{signature['module']}:{signature['fullname']}")
        if isinstance(found, cached_property):
            found = found.func
        code = inspect.unwrap(getattr(found, "fget", found))
        _, line = inspect.getsourcelines(code)
        app.env.note_dependency(inspect.getfile(code))
        signature["source_module"] = code.__module__
        signature += nodes.reference(
            text=label,
            refuri=f"source-{code.__module__}.html#line-{line}",
            classes=["source-link"],
        )


def pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Yield a page for each module that the reference links to."""
    reference = app.env.get_doctree(REFERENCE)
    signatures = reference.findall(addnodes.desc_signature)
    modules = {signature.get("source_module") for signature in signatures}
    for module in sorted(modules - {None}):
        listing = highlight(
            inspect.getsource(import_module(module)),
            PythonLexer(),
            HtmlFormatter(linespans="line"),
        )
        context = {"module": module, "listing": listing}
        yield f"source-{module}", context, "source.html"
