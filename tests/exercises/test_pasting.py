"""Each shown solution passes alone, in the page and in its notebook."""

import builtins
import re
import symtable

import pytest

from book.authoring import notebooks
from book.site.runtime.exercise import run
from linmod.exercises import check, exercises
from tests.exercises.remembered import remembered
from tests.exercises.shown import solutions_of, stubs_of

CHAPTERS = [name for name in notebooks.page_names() if name[0].isdigit()]
every_chapter = pytest.mark.parametrize("chapter", CHAPTERS)


def bound_by(source):
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return {
        s.get_name() for s in symbols if s.is_assigned() or s.is_imported()
    }


def test_every_exercise_has_one_cell():
    names = [name for page in CHAPTERS for name in stubs_of(page, "en")]
    assert sorted(names) == sorted(exercises())


@every_chapter
def test_a_pasted_solution_passes(chapter, capsys, monkeypatch):
    stubs, solutions = stubs_of(chapter, "en"), solutions_of(chapter, "en")
    assert stubs == stubs_of(chapter, "zh")
    assert solutions == solutions_of(chapter, "zh")
    assert stubs.keys() == solutions.keys()
    for name, solution in solutions.items():
        monkeypatch.setitem(exercises(), name, remembered(name))
        exec(solution, {"check": check})
        assert capsys.readouterr().out.startswith(f"✓ {name}")
        over_the_def = re.sub(
            r"def .*NotImplementedError",
            lambda _, text=solution: text,
            stubs[name],
            flags=re.S,
        )
        for source, language in (solution, "zh"), (over_the_def, "en"):
            result = run(source, language, name)
            assert result["passed"], result["text"]


@every_chapter
def test_a_stub_imports_the_steps_that_its_solution_uses(chapter):
    stubs = stubs_of(chapter, "en")
    for name, solution in solutions_of(chapter, "en").items():
        used = bound_by(solution) & exercises().keys()
        assert used <= bound_by(stubs[name]), name


@every_chapter
def test_the_lesson_and_the_solutions_spoil_none_of_each_others_names(chapter):
    first, *others = [
        bound_by(cell.source)
        for cell in notebooks.cells(notebooks.read(chapter, "en"), "code")
        if "exercise" not in notebooks.tags(cell)
    ]
    assert "check" in first
    assert not any("check" in names for names in others)
    lesson = first.union(*others)
    for name, solution in solutions_of(chapter, "en").items():
        called = set(re.findall(r"(?<![\w.])(\w+)\(", solution))
        assert not lesson & (called & vars(builtins).keys() | {name})


def test_code_saved_for_a_retired_exercise_still_passes():
    saved = """from linmod.exercises.solved import within_scatter

def fisher_direction(X, y):
    delta = X[y == 1].mean(axis=0) - X[y == -1].mean(axis=0)
    return np.linalg.inv(within_scatter(X, y)) @ delta

check(fisher_direction)"""
    assert run(saved, "en", "fisher_direction")["passed"]
    in_another_editor = run(saved, "en", "add_best_features")
    assert in_another_editor["printed"].startswith("✓ fisher_direction")
