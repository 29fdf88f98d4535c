"""The package as users install and import it."""

import io
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from book.authoring.nbval_figures import lettering
from linmod.exercises import check, exercises
from linmod.language import set_language
from tests.site.built import require

ROOT = Path(__file__).parents[1]


def run_python(*arguments, **options):
    result = subprocess.run(
        [sys.executable, "-X", "utf8", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_mathematics_and_checkers_load_numpy_alone():
    script = """
import sys
before = set(sys.modules)
import linmod
for name in set(dir(linmod)) - {"own_data", "plots"}:
    if name.islower():
        getattr(linmod, name)
for exercise in linmod.exercises.exercises().values():
    exercise.grade(exercise.solution)
loaded = set(sys.modules) - before - {"linmod"}
from importlib.metadata import packages_distributions
print(*sorted(loaded & packages_distributions().keys()))
"""
    assert run_python("-c", script) == "numpy"


def test_drawing_a_plain_model_does_not_load_scikit_learn():
    script = """
import sys
from linmod import datasets, least_squares, plots
plots.setup()
X, y = datasets.two_gaussians()
plots.decision(least_squares.least_squares(X, y), X, y)
print("sklearn" in sys.modules)
"""
    assert run_python("-c", script) == "False"


def test_a_chapter_runs_alone_against_an_installed_copy(tmp_path):
    site = tmp_path / "site"
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    run_python("-m", "pip", "install", *offline, "--target", site, ROOT)
    chapter = nbformat.read(ROOT / "chapters/zh/01-linear-models.ipynb", 4)
    code = [cell.source for cell in chapter.cells if cell.cell_type == "code"]
    code += ["ax.figure.savefig('figure.png')", "print(plots.__file__)"]
    output = run_python(
        *("-W", "error", "-c", "\n".join(code)),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site), "MPLBACKEND": "agg"},
    )
    assert "尚未作答" in output
    assert Path(output.splitlines()[-1]).is_relative_to(site)


@pytest.mark.parametrize("encoding", ["cp936", "cp1252"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_verdicts_print_in_any_encoding(encoding, language, monkeypatch):
    stdout = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", stdout)
    set_language(language)
    name, exercise = next(iter(exercises().items()))

    def chatty(*_):
        print("wrong\n" * 99)

    chatty.__name__ = name
    check(exercise.solution)
    check(chatty)
    stdout.seek(0)
    printed = stdout.read()
    assert f"[OK] {name}" in printed
    assert f"[X] {name}" in printed
    assert ("通过" in printed) == ((encoding, language) == ("cp936", "zh"))


def test_a_chinese_locale_changes_no_pixel(tmp_path):
    source = Path("/usr/share/i18n/locales/C")
    require(source.exists(), "There are no locales to compile.")
    # This one compiles at once: only the name matters to the text shaper.
    compile_as = ["localedef", "-i", "C", "-f", "UTF-8"]
    subprocess.run([*compile_as, tmp_path / "zh_CN.UTF-8"], check=True)
    script = """
import locale
from book.authoring.nbval_figures import lettering
print(lettering(), locale.setlocale(locale.LC_CTYPE))
"""
    chinese = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "zh_CN.UTF-8"}
    printed = run_python("-c", script, cwd=ROOT, env=chinese)
    assert printed.split() == [lettering(), "zh_CN.UTF-8"]
