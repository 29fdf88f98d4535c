"""Each entry of the API reference has its line of Chinese."""

import re
from io import StringIO

import pytest
import yaml
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from book.authoring.notebooks import CHAPTERS
from book.site import summaries

CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """Read the Chinese page's directives alone, with the book's options."""
    folder = tmp_path_factory.mktemp("reference")
    page = (CHAPTERS / "zh/api.md").read_text("utf-8")
    blocks = re.findall(r"```{eval-rst}\n(.*?)```", page, re.DOTALL)
    (folder / "index.rst").write_text("\n".join(blocks), "utf-8")
    book = yaml.safe_load((CHAPTERS.parent / "_config.yml").read_bytes())
    options = {
        name: value
        for name, value in book["sphinx"]["config"].items()
        if name.startswith(("autodoc", "napoleon", "default_role"))
    }
    options["extensions"] = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
    options["language"] = "zh_CN"
    # This would rewrite the estimators' signatures for every later test.
    options["autodoc_preserve_defaults"] = False
    english, complaints = set(), StringIO()
    with docutils_namespace():
        app = Sphinx(
            folder,
            None,
            folder / "out",
            folder / "trees",
            "dummy",
            options,
            None,
            complaints,
        )
        event = "autodoc-process-docstring"
        app.connect(
            event, lambda *e: english.add(summaries.summary(e[-1])), 300
        )
        app.connect(event, summaries.prepend, 400)
        app.build()
    return english - {""}, app.env.get_doctree("index"), complaints.getvalue()


def test_the_lines_translate_the_docstrings_of_today(reference):
    english, _, _ = reference
    assert english == summaries.chinese().keys()


def test_every_entry_opens_in_chinese(reference):
    _, tree, complaints = reference
    openings = {
        entry[0]["fullname"]: entry[-1].astext().partition("\n")[0]
        for entry in tree.findall(addnodes.desc)
    }
    assert "Pocket.predict" in openings
    assert [k for k, v in openings.items() if not CHINESE.search(v)] == []
    assert complaints == ""
