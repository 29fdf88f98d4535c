"""Exercises in JupyterLab itself, on a server of the test's own."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from book.authoring import notebooks
from tests.exercises.shown import solutions_of

CHAPTER = "01-linear-models"


@pytest.fixture
def lab(tmp_path):
    """Serve ``tmp_path``, and yield the address of its lesson.ipynb."""
    token = secrets.token_hex()
    folders = {
        f"JUPYTER{name}_DIR": str(tmp_path / name)
        for name in ("_RUNTIME", "_CONFIG", "LAB_SETTINGS", "LAB_WORKSPACES")
    }
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
        + ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
        + ["--LabApp.extension_manager=readonly"],
        cwd=tmp_path,
        env=os.environ | folders | {"JUPYTER_TOKEN": token},
    )
    try:
        while not (found := list(tmp_path.glob("*/jpserver-*-open.html"))):
            assert server.poll() is None
            time.sleep(0.2)
        (details,) = found[0].parent.glob("jpserver-*.json")
        url = json.loads(details.read_text("utf-8"))["url"]
        yield f"{url}lab/tree/lesson.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait()


def test_run_all_draws_the_lab_and_keeps_answers_folded(
    browser, lab, tmp_path
):
    notebook = notebooks.read(CHAPTER, "zh")
    code = notebooks.cells(notebook, "code")
    answers = [cell for cell in code if "hide-cell" in notebooks.tags(cell)]
    right = solutions_of(CHAPTER, "zh")["train_pla"]
    attempts = [right.replace("> 0", ">= 0"), right.replace("):", ")：")]
    notebook.cells = [code[0], answers[0]]
    notebook.cells += map(nbformat.v4.new_code_cell, attempts)
    nbformat.write(notebook, tmp_path / "lesson.ipynb")

    with browser.new_page(viewport={"width": 1200, "height": 3000}) as page:
        page.goto(lab)
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.get_by_text("改成半角的 :")).to_be_visible()

        table = page.locator(".jp-OutputArea table")
        expect(table).to_be_attached()
        expect(table).to_be_hidden()
        page.get_by_text("显示结果").click()
        expect(table).to_be_visible()

        reading = page.locator(".reading span:visible")
        expect(reading).to_contain_text("第 1 步：从这一步起出现不同")
        page.get_by_role("button", name="上一步").click()
        expect(reading).to_contain_text("第 0 步")
