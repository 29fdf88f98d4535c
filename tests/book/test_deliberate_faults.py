"""Each kind of drift between text and code must fail a check."""

from base64 import b64decode, b64encode
from io import BytesIO

import matplotlib.pyplot as plt
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from book.authoring import checks, nbval_figures, notebooks
from book.authoring.sync import sync
from linmod import plots
from tests.site.built import require

CELLS = {
    "setup": "from linmod import plots\n"
    "from linmod.claims import claim, quote\n"
    'plots.setup("en")',
    "figure": "plots.points([[0, 0], [1, 1], [0.5, 0.5]], [0, 1, 1])",
    "number": "quote(updates=45)",
    "claim": 'claim("fewer updates", 3 < 4)',
}
ENGLISH = '## Result\n\nIt took <data value="updates"></data> updates, $T$.'
CHINESE = '## 结果\n\n更新了 <data value="updates"></data> 次，即 $T$。'


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("chapters")
    for language, text in {"en": ENGLISH, "zh": CHINESE}.items():
        cells = [new_code_cell(code, id=key) for key, code in CELLS.items()]
        cells.append(new_markdown_cell(text, id="text"))
        (root / language).mkdir()
        page = new_notebook(cells=cells)
        nbformat.write(page, root / language / "page.ipynb")
    sync("page", run=True, translated=["text"], root=root)
    return root


@pytest.fixture
def english(root):
    return notebooks.read("page", "en", root)


@pytest.fixture
def chinese(root):
    return notebooks.read("page", "zh", root)


def edit(notebook, key, old, new):
    (cell,) = (cell for cell in notebook.cells if cell.id == key)
    assert old in cell.source
    cell.source = cell.source.replace(old, new)


def test_nbval_catches_a_moved_point_a_new_number_and_a_false_claim(
    english, pytester
):
    nbformat.write(english, pytester.path / "sound.ipynb")
    edit(english, "figure", "0.5, 0.5", "0.5, 0.51")
    edit(english, "number", "45", "46")
    edit(english, "claim", "3 < 4", "5 < 4")
    nbformat.write(english, pytester.path / "faulty.ipynb")
    result = pytester.runpytest_subprocess(
        *("--nbval", "--nbval-current-env", "-rf"),
        *("-o", f"pythonpath={notebooks.CHAPTERS.parent.as_posix()!r}"),
        *("-p", "book.authoring.nbval_figures"),
    )
    result.assert_outcomes(passed=5, failed=3)
    result.stdout.fnmatch_lines(
        [
            "*The figure has changed: * pixels differ*",
            "*mismatch*quotes*",
            "*Unexpected output*stderr*",
            *(f"FAILED faulty.ipynb::Cell {n}*" for n in (1, 2, 3)),
        ]
    )


def drawn(height=0.5, title="45 updates"):
    plots.setup("en")
    ax = plots.figure()
    plots.points([[0, 0], [1, 1], [0.5, height]], [0, 1, 1], ax)
    ax.set_title(title)
    file = BytesIO()
    ax.figure.savefig(file, dpi=200, bbox_inches="tight")
    return b64encode(file.getvalue())


def test_a_changed_digit_is_caught_where_the_figures_were_drawn():
    here = nbval_figures.lettering()
    require(
        here == nbval_figures.STORED_LETTERING,
        f"Text is drawn otherwise here. If the stored figures are too, set "
        f"STORED_LETTERING to {here}.",
    )
    assert nbval_figures.difference(drawn(), drawn(title="46 updates"))


@pytest.mark.parametrize(
    "rendering", [{"text.hinting": "no_hinting"}, {"text.antialiased": False}]
)
def test_other_lettering_passes_and_hides_no_moved_point(rendering):
    stored = drawn()
    with plt.rc_context(rendering):
        same, moved = drawn(), drawn(height=0.51)
        assert same != stored
        assert not nbval_figures.difference(stored, same)
        assert "pixels differ" in nbval_figures.difference(stored, moved)


def test_synced_twins_are_sound(english, chinese):
    assert ">45<" in chinese.cells[-1].source
    assert 'setup("zh")' in chinese.cells[0].source
    for page in (english, chinese):
        assert not [*checks.execution(page), *checks.generated_text(page)]
    assert not list(checks.twins(english, chinese))


def test_syncing_again_changes_no_byte(root):
    before = {path: path.read_bytes() for path in root.glob("*/*.ipynb")}
    sync("page", run=True, root=root)
    assert {path: path.read_bytes() for path in before} == before


def test_sync_refuses_to_drop_chinese_text(english, chinese, tmp_path):
    del english.cells[-1]
    for language, page in {"en": english, "zh": chinese}.items():
        (tmp_path / language).mkdir()
        nbformat.write(page, tmp_path / language / "page.ipynb")
    with pytest.raises(ValueError, match="no English twin"):
        sync("page", run=False, root=tmp_path)
    assert notebooks.read("page", "zh", tmp_path) == chinese


@pytest.mark.parametrize(
    ("old", "new", "check"),
    [
        (">45<", ">54<", checks.generated_text),
        ("次，", "次，误差为0.132，", checks.loose_numbers),
        ("$T$", "$E = 0.132$", checks.loose_numbers),
        ("次，", "次,", checks.chinese_typography),
        ("次，即", "次，\n即", checks.chinese_typography),
        ("更新了", "**更新（update）**了", checks.bold),
    ],
)
def test_faults_in_the_prose_are_caught(chinese, old, new, check):
    assert not list(check(chinese))
    edit(chinese, "text", old, new)
    assert list(check(chinese))


@pytest.mark.parametrize(
    ("key", "old", "new", "complaint"),
    [
        ("text", "It took", "It needed", "changed after its translation"),
        ("text", "$T$", "$N$", "formulas differ"),
        ("text", "## ", "### ", "outline differ"),
        ("number", "45", "46", "code differs"),
    ],
)
def test_drift_between_twins_is_caught(
    english, chinese, key, old, new, complaint
):
    edit(english, key, old, new)
    assert complaint in " ".join(checks.twins(english, chinese))


def test_an_unexecuted_cell_is_caught(english):
    english.cells[1].update(execution_count=None, outputs=[])
    assert list(checks.execution(english)) == ["figure: not executed in order"]


def test_a_bare_figure_is_caught(english):
    assert list(checks.figures(english)) == [
        "figure: the figure has no alternative text",
        "figure: no caption follows",
    ]


def test_a_figure_at_full_size_is_caught(english):
    data, file = english.cells[1].outputs[0].data, BytesIO()
    stored = Image.open(BytesIO(b64decode(data["image/png"])))
    stored.convert("RGBA").save(file, "png")
    data["image/png"] = b64encode(file.getvalue()).decode()
    assert "not compact" in " ".join(checks.figures(english))
