"""From a class's notebooks to the table of marks, with nbgrader itself."""

import csv
import os
import shutil
import signal
import subprocess
import sys
from contextlib import redirect_stdout
from copy import deepcopy
from io import BytesIO, StringIO
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from book.authoring import notebooks
from tests.teaching.examples import teachers_file
from tests.teaching.work import (
    books_solution,
    filled_in,
    from_key,
    hand_in,
    teach,
)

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
HINGE = "def hinge_error(w, X, y): return {}(1 - y * (X @ w)).clip(0).mean()"


def solved_but(changes):
    """Leave out the solutions' checks, whose pictures take most time."""
    return lambda name, stub: (
        changes.get(name) or books_solution(name, stub).rpartition("check(")[0]
    )


def hinge(course, student, sign=""):
    return filled_in(course, "week-3", student, lambda *_: HINGE.format(sign))


def table(course):
    with (course / "marks.csv").open(encoding="utf-8-sig") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """Return the course, what marking complained of, and what it printed."""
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
    copied = filled_in(course, HOMEWORK, "wrong", from_key(course, "007"))
    show_all = 'get_ipython().ast_node_interactivity = "all"'
    copied.cells.insert(3, new_code_cell(show_all))
    unquoted = filled_in(course, HOMEWORK, "loop")
    unquoted.cells[2].source = "STUDENT = “loop”"
    twinned = hinge(course, "007")
    twinned.cells += [
        deepcopy(cell) | {"id": f"{cell.id}-copy"}
        for cell in twinned.cells[-2:]
    ]
    below = hinge(course, "wrong", "-")
    below.cells.append(new_code_cell(HINGE.format("")))
    work = {
        "lab (1)": filled_in(course, LAB, "007", books_solution),
        "a/lab": filled_in(course, LAB, "WRONG", solved_but(WRONG)),
        "b/lab": filled_in(course, LAB, "empty"),
        "c/lab": filled_in(course, LAB, "loop", solved_but(LOOP)),
        "quits": filled_in(
            course, LAB, "quits", lambda *_: "import os; os._exit(0)"
        ),
        "first": hinge(course, "twice", "-"),
        "second": hinge(course, "twice"),
        "nameless": filled_in(course, LAB, ""),
        "stranger": filled_in(course, LAB, "7"),
        "chapter": notebooks.read("01-linear-models", "en"),
        "作业": filled_in(
            course, HOMEWORK, "007", from_key(course, "007", "rho")
        ),
        "copied": copied,
        "cut": cut,
        "unquoted": unquoted,
        "own": nbformat.from_dict(twinned),
        "own2": below,
    }
    for file, notebook in work.items():
        hand_in(course, f"{file}.ipynb", notebook)
    (course / "inbox" / "scan.pdf").write_bytes(b"%PDF-1.7\n\xff\xfe")
    with redirect_stdout(StringIO()) as printed:
        complaints = teach("marks", "--course", course)
    return course, complaints, printed.getvalue()


@pytest.fixture
def course(marked, tmp_path):
    """Return a copy, without the notebooks that would be run again."""
    course = shutil.copytree(marked[0], tmp_path / "moved")
    for file in "quits", "unquoted":
        (course / "inbox" / f"{file}.ipynb").unlink()
    for folder in "quits", f"loop/{HOMEWORK}":
        shutil.rmtree(course / "submitted" / folder)
    return course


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
        ["loop", "", "6", "", "?"],
        ["quits", "", "?", "", ""],
        ["twice", "", "", "?", ""],
        ["wrong", "Li, Si", "4", "0", "0"],
    ]


def test_what_was_not_marked_is_named_with_its_cause(marked):
    causes = [
        "chapter.ipynb: this is none of the course's assignments",
        "nameless.ipynb: STUDENT is empty",
        "scan.pdf: this is no notebook",
        "stranger.ipynb: the class list has no id '7'",
        "twice has several notebooks for week-3",
        "no mark for the cells descent_step-mark",
        "sets STUDENT fails, with SyntaxError: Python cannot read the "
        "full-width or typeset sign “",
        "en-01-lab: it could not be run to its end",
    ]
    lines = marked[1].splitlines()[1:]
    for cause, line in zip(causes, lines, strict=True):
        assert cause in line


def test_a_full_width_quotation_mark_is_explained_to_the_student(marked):
    file = marked[0] / "autograded/loop" / HOMEWORK / f"{HOMEWORK}.ipynb"
    assert "全角" in nbformat.read(file, 4).cells[2].outputs[-1].text


def test_a_mark_in_doubt_is_named(marked):
    assert marked[2].splitlines()[1:-1] == [
        f"  submitted{os.sep}{line}"
        for line in [
            f"loop{os.sep}{LAB}: find_mistakes ran out of time.",
            f"wrong{os.sep}{LAB}: mean_gradient has a full-width or typeset "
            "sign, so Python could not read it.",
            f"wrong{os.sep}week-3: hinge_error has an answer below its "
            "marking cell.",
        ]
    ]


@pytest.mark.parametrize("shown", ["✓ hinge_error: all", "rho：已记录"])
def test_an_answer_that_worked_only_for_the_student_is_in_doubt(course, shown):
    from book.teaching import review

    saved, run = hinge(course, "007"), hinge(course, "007")
    assert not review.doubt("hinge_error-mark", saved, run)
    saved.cells[-2].outputs = [new_output("stream", text=shown)]
    assert "in order" in review.doubt("hinge_error-mark", saved, run)
    assert "hinge_error-mark gave no result" in review.fault(run)


def test_feedback_explains_a_lost_mark_in_the_students_language(marked):
    def feedback(student, name):
        file = marked[0] / "feedback" / student / name / f"{name}.html"
        return file.read_text("utf-8")

    assert "✓ train_pla" in feedback("wrong", LAB)
    assert "✗ train_pla: not right yet" in feedback("wrong", LAB)
    assert "✗ rho：正确答案是" in feedback("007", HOMEWORK)


def test_nbgraders_own_commands_agree(course):
    # In one process, since each spends three seconds on its imports.
    commands = f"""
from nbgrader.apps import AutogradeApp, ExportApp
for app, line in [
    (AutogradeApp, "{HOMEWORK} --student 007 --force"),
    (ExportApp, "--assignment {HOMEWORK} --student 007"),
]:
    app.launch_instance(line.split())
    app.clear_instance()
"""
    python = [sys.executable, "-X", "utf8", "-c", commands]
    subprocess.run(python, cwd=course, check=True)
    with (course / "grades.csv").open(encoding="utf-8") as file:
        (row,) = csv.DictReader(file)
    assert (row["score"], row["max_score"]) == ("6.0", "7.0")


def test_a_second_run_marks_only_what_has_changed(course):
    for file in "first.ipynb", "作业.ipynb":
        (course / "inbox" / file).unlink()
    again = filled_in(course, HOMEWORK, "007", from_key(course, "007"))
    del again.cells[-1]
    hand_in(course, "again.ipynb", again)
    untouched = course / "autograded/loop" / LAB / f"{LAB}.ipynb"
    written = untouched.stat().st_mtime
    teach("marks", "--course", course)
    assert untouched.stat().st_mtime == written
    assert table(course)["twice"]["week-3 (1)"] == "1"
    assert table(course)["007"]["zh-01-homework (7)"] == "?"
    (earlier,) = (course / "submitted/007" / HOMEWORK).glob("*.earlier")
    assert len(nbformat.read(earlier, 4).cells) == len(again.cells) + 1


def test_a_mark_by_hand_reaches_the_feedback_and_is_doubted_later(
    course, capsys
):
    from book.teaching.course import Course

    with Course(course).gradebook() as gradebook:
        grade = gradebook.find_grade(
            "hinge_error-mark", "week-3", "week-3", "wrong"
        )
        grade.manual_score = 0.5
        gradebook.db.commit()
    teach("marks", "--course", course)
    page = course / "feedback/wrong/week-3/week-3.html"
    assert "0.5 / 1.0" in page.read_text("utf-8")
    assert "hinge_error" not in capsys.readouterr().out
    hand_in(course, "own2.ipynb", hinge(course, "wrong"))
    teach("marks", "--course", course)
    assert table(course)["wrong"]["week-3 (1)"] == "0.5"
    printed = capsys.readouterr().out
    assert "own2.ipynb replaces" in printed and "keeps the mark" in printed


def test_a_due_date_counts_where_work_has_a_timestamp(course, capsys):
    from book.teaching.course import Course

    with Course(course).gradebook() as gradebook:
        gradebook.update_or_create_assignment("week-3", duedate="2027-01-01")
    (course / "submitted/007/week-3/timestamp.txt").write_bytes(b"2027-01-02")
    teach("marks", "--course", course)
    (note,) = (
        s
        for s in capsys.readouterr().out.split("\n")
        if "time" in s and "week-3" in s
    )
    assert "wrong" in note
    with Course(course).gradebook() as gradebook:
        late = gradebook.find_submission("week-3", "007").total_seconds_late
    assert late == 24 * 3600


def test_the_teachers_edits_to_the_table_are_kept(course):
    edited = (course / "marks.csv").read_bytes() + b"mine"
    (course / "marks.csv").write_bytes(edited)
    teach("marks", "--course", course)
    assert (course / "marks-edited-1.csv").read_bytes() == edited
    assert "mine" not in table(course)


@pytest.mark.skipif(os.name == "nt", reason="It sends a POSIX signal.")
def test_ctrl_c_stops_the_marking(course, request):
    # A job that a script started in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    notebook = hinge(course, "absent")
    press = f"import os; os.kill({os.getpid()}, {signal.SIGINT:d})"
    notebook.cells.append(new_code_cell(press))
    hand_in(course, "absent.ipynb", notebook)
    assert teach("marks", "--course", course).startswith("Stopped.")


def test_the_inbox_takes_work_as_platforms_and_browsers_give_it(course):
    from book.teaching import inbox
    from book.teaching.course import Course

    def saved(student):
        notebook = hinge(course, student)
        notebook.cells[-1].metadata.nbgrader.grade_id = "dropped"
        return nbformat.writes(notebook).encode("utf-8-sig")

    shutil.rmtree(course / "inbox")
    nbgrader = Course(course)
    with ZipFile(inner := BytesIO(), "w") as archive:
        archive.writestr("mine.ipynb", saved("absent"))
        archive.writestr("week-3.json", "{}")
    with ZipFile(course / "inbox/all.zip", "w") as archive:
        archive.writestr("Li Si_17/work.zip", inner.getvalue())
        archive.writestr("__MACOSX/Li Si_17/._work.zip", "?")
        archive.writestr("Thumbs.db", "?")
        archive.writestr("broken.zip", "?")
    (course / "inbox/week-3.ipynb.json").write_bytes(saved("empty"))
    (complaint,), _ = inbox.collect(nbgrader)
    assert "broken.zip: this is no notebook" in complaint
    for student in "absent", "empty":
        file = course / "submitted" / student / "week-3/week-3.ipynb"
        assert "nbgrader" not in nbformat.read(file, 4).cells[-1].metadata


@pytest.mark.parametrize(
    ("line", "whose"),
    [
        ("STUDENT＝＂００７＂", "007"),
        ('STUDENT = "“007”"  # me', "007"),
        ('STUDENT = "007 1"', None),
        ('STUDENT = "007/1"', None),
    ],
)
def test_the_whole_of_a_typed_id_must_be_on_the_list(course, line, whose):
    from book.teaching import inbox
    from book.teaching.course import Course

    for folder in "inbox", "submitted":
        shutil.rmtree(course / folder)
    notebook = hinge(course, "")
    notebook.cells[2].source = line
    hand_in(course, "mine.ipynb", notebook)
    complaints, _ = inbox.collect(Course(course))
    filed = [folder.name for folder in course.glob("submitted/*")]
    assert (filed, len(complaints)) == (([whose], 0) if whose else ([], 1))


def test_validate_tells_a_student_what_is_wrong(marked, tmp_path):
    from nbgrader.validator import Validator

    wrong = {name: WRONG[name] for name in ("train_by_newton", "pla_update")}
    wrong["train_pocket"] = "def train_pocket(X，y): pass"
    notebook = filled_in(marked[0], LAB, "", solved_but(wrong))
    nbformat.write(notebook, file := tmp_path / "mine.ipynb")
    pocket, newton = Validator().validate(str(file))["failed"]
    assert "train_pocket is missing, because" in pocket["raw_error"]
    assert newton["raw_error"].startswith("✗ train_by_newton: not right")


def test_a_marked_task_cannot_be_deleted(course, monkeypatch):
    monkeypatch.setattr(notebooks, "chapter_names", list)
    source = nbformat.read(path := course / "source/week-3/week-3.ipynb", 4)
    del source.cells[-2:]
    nbformat.write(source, path)
    own = "--exercises", course / "week-3.py"
    assert "0 points" in teach("assignments", "--course", course, *own)
    assert "Cannot add or" in (course / "logs/week-3.txt").read_text("utf-8")
