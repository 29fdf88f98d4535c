"""What make assignments writes."""

import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from zipfile import ZipFile

import nbformat
import pytest

from book.authoring import notebooks
from book.teaching import bank, cells
from linmod.exercises import exercises, listings
from linmod.exercises.handout import alias
from tests.site.built import CHAPTERS, ROOT, SITE, require, require_site
from tests.teaching.examples import teachers_file
from tests.teaching.work import released, run, teach

every_chapter = pytest.mark.parametrize("chapter", CHAPTERS)
every_language = pytest.mark.parametrize("language", ["en", "zh"])


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (students := folder / "class.csv").write_text("id\n007\ns2\n", "ascii")
    assert (
        teach("assignments", "--course", folder, "--students", students) == ""
    )
    return folder


@pytest.fixture
def small_course(tmp_path, monkeypatch):
    """Return a function that sets chapter 1's work for a class list."""
    monkeypatch.setattr(notebooks, "chapter_names", lambda: CHAPTERS[:1])

    def set_for(*students):
        file = tmp_path / "class.csv"
        file.write_text("\n".join(["id", *students]), "utf-8")
        return teach("assignments", "--course", tmp_path, "--students", file)

    return set_for


def read_key(course, file="01-homework.json"):
    return json.loads((course / "key" / file).read_text("utf-8"))


@every_language
def test_every_exercise_of_the_book_is_set_once(course, language):
    names = [
        cell.metadata.nbgrader.grade_id
        for chapter in CHAPTERS
        for cell in released(course, f"{language}-{chapter[:2]}-lab").cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    ]
    assert sorted(names) == sorted(exercises())


@every_chapter
@every_language
def test_a_lab_has_the_chapters_stubs_and_no_solution(
    course, chapter, language
):
    lab = released(course, f"{language}-{chapter[:2]}-lab")
    page = notebooks.read(chapter, language)
    stubs = [c.source for c in page.cells if "exercise" in notebooks.tags(c)]
    answers = [
        cell
        for cell in lab.cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    ]
    assert [cell.source for cell in answers] == stubs
    text = "\n".join(cell.source for cell in lab.cells)
    assert text.count('<details class="hint">') == len(stubs)
    assert text.count("\n## ") == 2
    for cell in answers:
        solution = exercises()[cell.metadata.nbgrader.grade_id].solution
        listed = listings.cell(solution).splitlines()
        assert (
            max(listed, key=lambda s: len(s) * s.startswith(" ")) not in text
        )


def test_no_release_holds_an_answer_a_claim_or_a_dead_link(course):
    files = [f for f in (course / "release").rglob("*") if f.is_file()]
    assert len(files) == len(CHAPTERS) * 2 * 3
    forbidden = (
        r"claim\(|quote\(|<data |class=.{1,2}solution|source: |BEGIN |"
        r'\.unseen\(|\.right\(|"answer"|"007"|\.ipynb[#)]|\]\(#|[ §]\?\]'
    )
    for file in files:
        assert not re.findall(forbidden, file.read_text("utf-8")), file.name


@every_chapter
def test_a_labs_source_earns_full_marks_and_its_release_none(course, chapter):
    name = f"en-{chapter[:2]}-lab"
    source = nbformat.read(course / "source" / name / f"{name}.ipynb", 4)
    assert set(run(source)) == {1}
    assert set(run(released(course, name))) == {0}


@every_chapter
@every_language
def test_homework_shows_a_students_numbers(
    course, chapter, language, monkeypatch, capsys
):
    name = f"{language}-{chapter[:2]}-homework"
    monkeypatch.chdir(course / "release" / name)
    notebook = released(course, name)
    notebook.cells[2].source = 'STUDENT = " S2"'
    assert run(notebook) == [0] * len(bank.problems(chapter))
    printed = re.sub(r"\s", "", capsys.readouterr().out)
    key = read_key(course, f"{chapter[:2]}-homework.json")
    for problem in bank.problems(chapter):
        assert key[problem.name]["s2"]["numbers"] == problem.numbers("s2")
        for given, value in problem.numbers("s2").items():
            if "." not in str(value):
                assert f"{given}={value}".replace(" ", "") in printed


def test_the_bank_is_not_on_the_site():
    require_site()
    wanted = [p.name for chapter in CHAPTERS for p in bank.problems(chapter)]
    marks = re.compile(
        rf"\b({'|'.join(wanted)})(\(|\])|teaching/bank/.*[.]toml".encode()
    )
    for file in SITE.rglob("*"):
        if file.suffix == ".zip":
            with ZipFile(file) as archive:
                assert not [n for n in archive.namelist() if "teaching/" in n]
        elif file.suffix in {".html", ".js", ".ipynb"}:
            assert not marks.search(file.read_bytes()), file


def test_links_lead_to_the_published_book(monkeypatch):
    monkeypatch.setattr(cells, "_site", lambda: "https://example.org/book")
    text = "[A](#a), [B](02-error-bounds.ipynb) and `W[k](#x)`"
    with cells.written_in("zh"):
        assert cells.text(text, "04-sgd").source == (
            "[A](https://example.org/book/zh/04-sgd.html#a), "
            "[B](https://example.org/book/zh/02-error-bounds.html) "
            "and `W[k](#x)`"
        )


def test_a_late_student_changes_nobodys_numbers(
    small_course, tmp_path, monkeypatch
):
    small_course("s1")
    before = read_key(tmp_path)
    draw = bank.Problem.numbers
    monkeypatch.setattr(bank.Problem, "numbers", lambda p, s: draw(p, f"{s}!"))
    small_course("s2", "S1")
    for problem, entries in read_key(tmp_path).items():
        assert entries.pop("s2") and entries == before[problem]
    handout = tmp_path / "release/zh-01-homework/zh-01-homework.json"
    assert alias("s2") in handout.read_text("utf-8")


def test_only_what_has_changed_is_released_again(small_course, tmp_path):
    def written():
        files = tmp_path.glob("release/*/*.ipynb")
        return {file.stem: file.stat().st_mtime_ns for file in files}

    small_course("s1")
    before = written()
    (tmp_path / "release/en-01-lab/en-01-lab.ipynb").write_bytes(b"tried")
    small_course("s1", "s2")
    assert dict(written().items() - before.items()).keys() == {"en-01-lab"}
    assert released(tmp_path, "en-01-lab").cells


def test_a_kept_notebook_keeps_its_exercises(tmp_path, monkeypatch):
    monkeypatch.setattr(notebooks, "chapter_names", list)
    file = teachers_file(tmp_path, "en")
    command = "assignments", "--course", tmp_path, "--exercises", file
    teach(*command)
    (tmp_path / "submitted/s1/week-3").mkdir(parents=True)
    code = file.read_text("utf-8")
    file.write_text(code.replace("hinge_error", "renamed"), "utf-8")
    teach(*command)
    handout = tmp_path / "release/week-3/week-3.json"
    assert "hinge_error" in json.loads(handout.read_bytes())
    file.write_text(code.replace("(X @ w)).mean", "(w @ X)).mean"), "utf-8")
    assert re.search(r"(?s)week-3.py: ValueError.*line 10", teach(*command))


def test_a_teachers_edits_are_kept_and_released(
    small_course, tmp_path, capsys
):
    small_course("s1")
    path = tmp_path / "source/en-01-lab/en-01-lab.ipynb"
    source = nbformat.read(path, 4)
    del source.cells[-3:]
    nbformat.write(source, path)
    assert small_course("s1") == ""
    assert "en-01-lab.ipynb: kept" in capsys.readouterr().out
    assert len(released(tmp_path, "en-01-lab").cells) == len(source.cells)


def test_a_new_edition_spares_work_that_was_handed_in(
    small_course, tmp_path, monkeypatch
):
    small_course("s1")
    (tmp_path / "submitted/s1/en-01-lab").mkdir(parents=True)
    monkeypatch.setattr(notebooks, "title", lambda page: "Renamed")
    small_course("s1")
    assert "Renamed" not in released(tmp_path, "en-01-lab").cells[0].source
    assert "Renamed" in released(tmp_path, "zh-01-lab").cells[0].source


def test_make_clean_spares_the_course(tmp_path):
    require(shutil.which("make"), "There is no make.")
    for folder in "html", "assignments":
        (tmp_path / "_build" / folder).mkdir(parents=True)
    subprocess.run(
        ["make", "-f", ROOT / "Makefile", "clean"], cwd=tmp_path, check=True
    )
    assert [f.name for f in (tmp_path / "_build").iterdir()] == ["assignments"]


def test_nbgrader_can_upgrade_the_gradebook_later(course):
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    with closing(sqlite3.connect(course / "gradebook.db")) as database:
        (stamp,) = database.execute("SELECT * FROM alembic_version")
    assert list(stamp) == ScriptDirectory(ALEMBIC_DIR).get_heads()
