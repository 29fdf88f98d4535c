"""A course that an earlier release wrote still works, and marks the same.

Each zip in ``stored`` is named after the commit that wrote it. It holds the
key, the source and the release of three assignments, for the student s1.
"""

import json
import shutil
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from book.authoring import notebooks
from tests.teaching.work import (
    books_solution,
    filled_in,
    from_key,
    released,
    run,
    teach,
)

LAB, HOMEWORK, OWN = "en-09-lab", "zh-09-homework", "week-3"
KEY = "09-homework.json"
HINGE = "def hinge_error(w, X, y): return (1 - y * (X @ w)).clip(0).mean()"


@pytest.fixture(
    params=sorted(Path(__file__).with_name("stored").glob("*.zip")),
    ids=lambda path: path.stem,
)
def course(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


@pytest.mark.parametrize("folder", ["release", "source"])
@pytest.mark.parametrize("name", [LAB, HOMEWORK, OWN])
def test_right_work_earns_all_marks_and_no_work_none(
    course, name, folder, monkeypatch
):
    monkeypatch.chdir(course / folder / name)
    answer = {
        LAB: books_solution,
        HOMEWORK: from_key(course, "s1", file=KEY),
        OWN: lambda *_: HINGE,
    }[name]
    right = filled_in(course, name, "s1", answer, folder=folder)
    about = [cell.metadata.get("nbgrader", {}) for cell in right.cells]
    points = [cell["points"] for cell in about if cell.get("grade")]
    assert run(right) == points != []

    def nothing(task, _):
        return f"def {task}(*_): pass"

    blank = filled_in(course, name, "s1", nothing, folder=folder)
    assert run(blank) == [0] * len(points)


def test_setting_it_again_keeps_the_numbers_and_the_tasks(course, monkeypatch):
    def key():
        return json.loads((course / "key" / KEY).read_text("utf-8"))

    def lab():
        return [cell.source for cell in released(course, LAB).cells]

    old_key, old_lab = key(), lab()
    monkeypatch.setattr(notebooks, "chapter_names", lambda: ["09-fisher"])
    assert teach("assignments", "--course", course) == ""
    assert lab() == old_lab
    for problem, entries in old_key.items():
        old, new = entries["s1"], key()[problem]["s1"]
        assert new["numbers"] == old["numbers"]
        for part, value in old["answer"].items():
            assert_allclose(new["answer"][part], value, atol=1e-9)
