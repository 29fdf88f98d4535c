"""``python -m book.authoring PAGE --translated CELL ...``"""

from functools import partial

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book.authoring import __main__ as command
from book.authoring import checks, notebooks, references
from book.authoring.sync import sync


@pytest.fixture
def root(tmp_path):
    for language, text in {"en": "Some words.", "zh": "一些文字。"}.items():
        cells = [new_markdown_cell(text, id=id) for id in ("c1", "c2", "c3")]
        cells.append(new_code_cell("pass", id="code"))
        (tmp_path / language).mkdir()
        page = new_notebook(cells=cells)
        nbformat.write(page, tmp_path / language / "page.ipynb")
    return tmp_path


@pytest.fixture
def run(root, monkeypatch, capsys):
    monkeypatch.setattr(command, "sync", partial(sync, root=root))
    monkeypatch.setattr(references, "update", partial(references.update, root))
    monkeypatch.setattr(command, "page_names", lambda: ["page", "other"])

    def run(line):
        monkeypatch.setattr("sys.argv", ["sync", "--no-run", *line.split()])
        command.main()
        return capsys.readouterr().out.splitlines()[1:]

    return run


def test_only_the_named_cells_are_approved(run, root):
    assert run("page") == ["  still to translate: c1 c2 c3"]
    assert run("page --translated c1 c3") == ["  still to translate: c2"]
    twins = (notebooks.read("page", edition, root) for edition in ("en", "zh"))
    assert list(checks.twins(*twins)) == [
        "c2: the English changed after its translation"
    ]
    assert run("page --translated c2") == []


def test_new_words_make_a_cell_stale_again(run, root):
    run("page --translated c1 c2 c3")
    english = notebooks.read("page", "en", root)
    english.cells[1].source = "Other words."
    english.cells[3].metadata["mystnb"] = {"image": {"alt": "A figure."}}
    nbformat.write(english, root / "en" / "page.ipynb")
    assert run("page --translated c1") == ["  still to translate: c2 code"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("page --translated c1 c9", "page has no cell with the id c9"),
        ("page --translated", "expected at least one argument"),
        ("--translated c1", "name one page"),
        ("page other --translated c1", "name one page"),
    ],
)
def test_a_wrong_approval_changes_nothing(run, root, capsys, line, complaint):
    before = {path: path.read_bytes() for path in root.glob("*/*.ipynb")}
    with pytest.raises(SystemExit, match="2"):
        run(line)
    assert complaint in capsys.readouterr().err
    assert {path: path.read_bytes() for path in before} == before
