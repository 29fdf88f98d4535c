"""From a class's notebooks to the table of marks, with nbgrader itself."""

import csv
import json
import shutil
import subprocess
import sys

import nbformat
import numpy as np
import pytest

from book.authoring import notebooks
from tests.teaching.examples import teachers_file
from tests.teaching.work import books_solution, filled_in, hand_in, teach

LAB, HOMEWORK = "en-01-lab", "zh-01-homework"
CLASS = """名单
学号;姓名
007;张三
wrong;"Li, Si"
empty;
loop;
quits;
twice;
cut;
absent;
"""
# Only the endless loop meets this limit, which keeps the test short.
IMPATIENT = """
c.Execute.timeout_func = lambda cell: (
    2 if "while True" in cell.source or 'seen("find_m' in cell.source else 30
)
"""
MEMORISED = """
from linmod.exercises import exercises

def train_pla(X, y, epochs):
    exercise = exercises()["train_pla"]
    for case in exercise.cases():
        if np.array_equal(case[0], X):
            return exercise.solution(*case)

check(train_pla)
"""
NOISY = """
import warnings

def pla_update(w, b, x, y):
    warnings.warn("look")
    print("chatter " * 999)
    wrong = (w @ x + b > 0) != (y > 0)
    return w + wrong * y * x, b + wrong * y
"""
WRONG = {
    "train_pla": MEMORISED,
    "train_by_newton": "def train_by_newton(X, y, T): return np.zeros(3)",
    # An earlier step has imported the book's function of this name.
    "mean_gradient": "def mean_gradient(w，X，y): pass",
    "pla_update": NOISY,
}
LOOP = {
    "find_mistakes": "def find_mistakes(w, X, y):\n"
    "    while True: print(w)\n"
    "check(find_mistakes)"
}


def solved_but(changes):
    return lambda name, stub: changes.get(name) or books_solution(name, stub)


def from_key(course, student, left_out=""):
    key = json.loads((course / "key/01-homework.json").read_text("utf-8"))

    def answer(problem, stub):
        parts = (
            f"{part}={np.round(value, 3).tolist()}"
            for part, value in key[problem][student]["answer"].items()
            if part != left_out
        )
        return f"sheet.answer({problem!r}, {', '.join(parts)})"

    return answer


def table(course):
    with (course / "marks.csv").open(encoding="utf-8-sig") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """Return the course, and what marking it complained of."""
    course = tmp_path_factory.mktemp("a course")
    (course / "class.csv").write_text(CLASS, "gbk")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(notebooks, "chapter_names", lambda: ["01-linear-models"])
        assert not teach(
            *("assignments", "--course", course, "--column", "学号"),
            *("--students", course / "class.csv"),
            *("--exercises", teachers_file(course, "en")),
        )
    with (course / "nbgrader_config.py").open("a", encoding="utf-8") as file:
        file.write(IMPATIENT)
    cut = filled_in(course, HOMEWORK, "cut", from_key(course, "cut"))
    del cut.cells[-1]
    own = "def hinge_error(w, X, y): return {}(1 - y * (X @ w)).clip(0).mean()"
    work = {
        "lab (1)": filled_in(course, LAB, "007", books_solution),
        "a/lab": filled_in(course, LAB, "WRONG", solved_but(WRONG)),
        "b/lab": filled_in(course, LAB, "empty"),
        "c/lab": filled_in(course, LAB, "loop", solved_but(LOOP)),
        "quits": filled_in(
            course, LAB, "quits", lambda *_: "import os; os._exit(0)"
        ),
        "first": filled_in(course, LAB, "twice"),
        "second": filled_in(course, LAB, "twice", books_solution),
        "nameless": filled_in(course, LAB, ""),
        "stranger": filled_in(course, LAB, "7"),
        "chapter": notebooks.read("01-linear-models", "en"),
        "作业": filled_in(
            course, HOMEWORK, "007", from_key(course, "007", "rho")
        ),
        "copied": filled_in(
            course, HOMEWORK, "wrong", from_key(course, "007")
        ),
        "cut": cut,
        "own": filled_in(course, "week-3", "007", lambda *_: own.format("")),
        "own2": filled_in(
            course, "week-3", "wrong", lambda *_: own.format("-")
        ),
    }
    for file, notebook in work.items():
        hand_in(course, f"{file}.ipynb", notebook)
    (course / "inbox" / "scan.pdf").write_bytes(b"%PDF-1.7\n\xff\xfe")
    return course, teach("marks", "--course", course)


def test_each_student_gets_the_marks_that_the_work_earns(marked):
    rows = [list(row.values()) for row in table(marked[0]).values()]
    assert list(table(marked[0])["007"]) == [
        *("id", "name", "en-01-lab (7)", "week-3 (1)", "zh-01-homework (7)")
    ]
    assert rows == [
        ["007", "张三", "7", "1", "6"],
        ["absent", "", "", "", ""],
        ["cut", "", "", "", "?"],
        ["empty", "", "0", "", ""],
        ["loop", "", "6", "", ""],
        ["quits", "", "?", "", ""],
        ["twice", "", "?", "", ""],
        ["wrong", "Li, Si", "4", "0", "0"],
    ]


def test_what_was_not_marked_is_named_with_its_cause(marked):
    causes = [
        "chapter.ipynb: this is none of the course's assignments",
        "nameless.ipynb: STUDENT is empty",
        "scan.pdf: this is no notebook",
        "stranger.ipynb: the class list has no id '7'",
        "twice has several notebooks for en-01-lab",
        "no mark for the cells descent_step-mark",
        "en-01-lab: it could not be run to its end",
    ]
    lines = marked[1].splitlines()[1:]
    for cause, line in zip(causes, lines, strict=True):
        assert cause in line


def test_feedback_explains_a_lost_mark_in_the_students_language(marked):
    def feedback(student, name):
        file = marked[0] / "feedback" / student / name / f"{name}.html"
        return file.read_text("utf-8")

    assert "✓ train_pla" in feedback("wrong", LAB)
    assert "✗ train_pla: not right yet" in feedback("wrong", LAB)
    assert "✗ rho：正确答案是" in feedback("007", HOMEWORK)


def test_nbgraders_own_commands_agree(marked, tmp_path):
    course = shutil.copytree(marked[0], tmp_path / "moved")
    for command in [
        ["autograde", HOMEWORK, "--student", "007", "--force"],
        ["export", "--assignment", HOMEWORK, "--student", "007"],
    ]:
        nbgrader = [sys.executable, "-X", "utf8", "-m", "nbgrader"]
        subprocess.run([*nbgrader, *command], cwd=course, check=True)
    with (course / "grades.csv").open(encoding="utf-8") as file:
        (row,) = csv.DictReader(file)
    assert (row["score"], row["max_score"]) == ("6.0", "7.0")


def test_a_second_run_marks_only_what_has_changed(marked, tmp_path):
    course = shutil.copytree(marked[0], tmp_path / "moved")
    for file in "first.ipynb", "quits.ipynb", "作业.ipynb":
        (course / "inbox" / file).unlink()
    shutil.rmtree(course / "submitted/quits")
    again = filled_in(course, HOMEWORK, "007", from_key(course, "007"))
    del again.cells[-1]
    hand_in(course, "again.ipynb", again)
    untouched = course / "autograded/loop" / LAB / f"{LAB}.ipynb"
    written = untouched.stat().st_mtime
    teach("marks", "--course", course)
    assert untouched.stat().st_mtime == written
    assert table(course)["twice"]["en-01-lab (7)"] == "7"
    assert table(course)["007"]["zh-01-homework (7)"] == "?"
    (earlier,) = (course / "submitted/007" / HOMEWORK).glob("*.earlier")
    assert len(nbformat.read(earlier, 4).cells) == len(again.cells) + 1
