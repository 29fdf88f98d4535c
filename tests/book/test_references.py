"""Labels, the numbers that the sync writes, and the checks on both."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from book.authoring import checks, notebooks, references

THEOREM = '<div class="theorem" id="{}">\n\n**Theorem ? (A)**\n\n</div>'
SECTIONS = '## One\n\n## Two\n\n<div id="part"></div>\n\n### A part'
QUESTION = """<div class="alert alert-info quiz">

**Question ?.** Which?

<details class="wrong"><summary>This.</summary>

**No.** For this reason.

</details>

<details class="right"><summary>That.</summary>

**Yes.** For that reason.

</details>

<details class="wrong"><summary>Neither.</summary>

**No.** One of them is.

</details>

</div>"""


def page(*texts):
    return new_notebook(cells=[new_markdown_cell(text) for text in texts])


@pytest.fixture
def write(tmp_path):
    def write(name, *texts, language="en"):
        (tmp_path / language).mkdir(exist_ok=True)
        nbformat.write(page(*texts), tmp_path / language / f"{name}.ipynb")

    return write


def test_an_inserted_theorem_renumbers_the_links_of_other_pages(
    write, tmp_path
):
    write("03-a", THEOREM.format("old"))
    write("summary", "See [Theorem ?](03-a.ipynb#old).")
    assert list(references.update(tmp_path)) == []
    before = notebooks.read("summary", "en", tmp_path).cells[0]
    assert before.source == "See [Theorem 3.1](03-a.ipynb#old)."

    write("03-a", THEOREM.format("new"), THEOREM.format("old"))
    stale = list(references.update(tmp_path, write=False))
    assert "en/summary: a number is out of date; sync the page" in stale
    assert list(references.update(tmp_path)) == []
    after = notebooks.read("summary", "en", tmp_path).cells[0]
    assert after.source == "See [Theorem 3.2](03-a.ipynb#old)."
    assert notebooks.fingerprint(after) == notebooks.fingerprint(before)


@pytest.mark.parametrize(
    ("typed", "filled"),
    [
        ("[§?](#part)", "[§3.2](#part)"),
        ("[第 ? 节](#part)", "[第 3.2 节](#part)"),
        ("[定理 9.9](#it)", "[定理 3.1](#it)"),
        ("[why?](#it)", "[why?](#it)"),
        ("`[§?](#part)`", "`[§?](#part)`"),
    ],
)
def test_only_the_number_of_a_link_is_filled_in(typed, filled):
    notebook = page(typed, "```\n## code\n```", SECTIONS, THEOREM.format("it"))
    targets = {"03-a": references.numbered("03-a", notebook)}
    assert references.resolve("03-a", notebook, targets) == []
    assert notebook.cells[0].source == filled


@pytest.mark.parametrize(
    ("link", "complaint"),
    [
        ("[Theorem ?](#gone)", "no label at #gone"),
        ("[Theorem ?](04-b.ipynb#it)", "no label at 04-b.ipynb#it"),
        ("[Figure ?](#it)", "#it is no Figure"),
    ],
)
def test_a_misdirected_reference_is_reported(write, tmp_path, link, complaint):
    write("03-a", link, THEOREM.format("it"))
    assert list(references.update(tmp_path)) == [f"en/03-a: {complaint}"]


def test_a_label_stands_once_on_a_page():
    with pytest.raises(ValueError, match="the label it twice"):
        references.numbered("03-a", page(*[THEOREM.format("it")] * 2))


@pytest.mark.parametrize(
    ("check", "sound", "old", "new"),
    [
        (checks.typed_references, "[Figure 1.2](#a)", "(#a)", ""),
        (checks.typed_references, "[图 1.2](b.ipynb#a)", "#a", ""),
        (checks.typed_references, "[§1.2](#a)", "(#a)", ""),
        (checks.typed_references, "[第 1.2 节](#a)", "(#a)", ""),
        (
            checks.typed_references,
            "[Bishop (2006)](bibliography.ipynb#a) in §4.1",
            "#a",
            "",
        ),
        (checks.section_labels, '<div id="a"></div>\n\n## A', ' id="a"', ""),
        (checks.questions, QUESTION, '"right"', '"wrong"'),
        (checks.questions, QUESTION, "**Yes.**", "**No.**"),
        (checks.questions, QUESTION, "**No.** One of them is.", ""),
    ],
)
def test_faults_of_markup_are_caught(check, sound, old, new):
    assert not list(check(page(sound)))
    assert list(check(page(sound.replace(old, new))))
