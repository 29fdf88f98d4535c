"""install.py, with a real .venv, and pip and Jupyter left out."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SCRIPT = """
import sys, install
run = install.run
def only_venv(python, module, *more):
    if module == "venv":
        run(python, module, "--without-pip", *more)
install.run = only_venv
{change}
install.install()
"""
OLD_PYTHON = "sys.version_info = (3, 9, 6)"


@pytest.fixture
def clone(tmp_path):
    for name in "install.py", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def install(folder, change=""):
    command = [
        sys.executable,
        "-X",
        "utf8",
        "-c",
        SCRIPT.format(change=change),
    ]
    return subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8"
    )


def test_an_old_python_is_refused_before_anything_is_made(clone):
    result = install(clone, OLD_PYTHON)
    assert result.returncode == 1
    assert "3.11 to 3.15" in result.stderr
    assert sys.executable in result.stderr
    assert not (clone / ".venv").exists()


def test_a_broken_environment_is_replaced_and_a_sound_one_kept(clone):
    mine = clone / ".venv" / "mine"
    mine.mkdir(parents=True)
    assert install(clone).returncode == 0
    assert not mine.exists()

    mine.mkdir()
    assert "Making .venv" in install(clone).stdout, "it has no pip"

    mine.mkdir()
    (packages,) = clone.glob(".venv/**/site-packages")
    (packages / "pip.py").touch()
    assert install(clone, OLD_PYTHON).returncode == 0
    assert mine.exists()


def test_progress_shows_where_the_output_has_no_chinese(clone):
    result = install(clone, "sys.stdout.reconfigure(encoding='cp1252')")
    assert result.returncode == 0, result.stderr
    assert "Installing" in result.stdout
