"""A chapter's problems from the bank, with numbers for each student."""

from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book.authoring import notebooks, references
from book.teaching import bank, cells
from linmod.exercises.handout import alias, describe
from linmod.language import get_language, tr

# By problem and then by student: the "numbers" and the "answer".
Key = dict[str, dict[str, dict[str, bank.Values]]]


def key_file(chapter: str) -> str:
    return f"{chapter[:2]}-homework.json"


def extended_key(chapter: str, students: Collection[str], old: Key) -> Key:
    """Draw for new students. Numbers that were handed out never change."""
    key = dict(old)
    for problem in bank.problems(chapter):
        drawn = {s: e["numbers"] for s, e in old.get(problem.name, {}).items()}
        drawn |= {s: problem.numbers(s) for s in students if s not in drawn}
        key[problem.name] = {
            student: {"numbers": numbers, "answer": problem.answer(numbers)}
            for student, numbers in drawn.items()
        }
    return key


def assignment(chapter: str, key: Key) -> cells.Assignment:
    language = get_language()
    name = f"{language}-{chapter[:2]}-homework"
    handout = {problem: _without_answers(key[problem]) for problem in key}
    body = [cells.locked("sheet", f'sheet = Sheet("{name}.json", STUDENT)')]
    texts = bank.texts(chapter, language)
    for n, (problem, text) in enumerate(texts.items(), start=1):
        task = _numbered(f"## {n}. {text}", language)
        body.append(cells.text(task, chapter))
        body += _problem(problem, handout[problem], key_file(chapter))
    heading = tr(
        "# Homework {n}: {title}\n\nYour numbers are your own: run the cell "
        "under each problem to see them. Work with pencil and calculator, "
        "keep four decimals on the way, and give three. Type each answer in "
        "place of its `...`, as `0.125`, `[1, -2]` or `[[1, 2], [3, 4]]`. "
        "Each part earns one mark. If JupyterLab has a *Validate* button, it "
        "checks only that each part has an answer, right or wrong.",
        n=int(chapter[:2]),
        title=notebooks.title(notebooks.read(chapter, language).cells),
    )
    setup = "from linmod.exercises.handout import Sheet"
    notebook = cells.notebook(name, heading, setup, body)
    return cells.Assignment(name, notebook, handout, {key_file(chapter): key})


def _without_answers(entries: dict[str, Any]) -> dict[str, Any]:
    answer = next(iter(entries.values()))["answer"]
    numbers = {alias(s): entry["numbers"] for s, entry in entries.items()}
    return {
        "shapes": {part: list(np.shape(v)) for part, v in answer.items()},
        "numbers": dict(sorted(numbers.items())),
    }


def _problem(name: str, sheet: dict[str, Any], key: str) -> list[NotebookNode]:
    given = list(next(iter(sheet["numbers"].values())))
    names = ", ".join(given) if len(given) > 1 else f"[{given[0]}]"
    blanks = "".join(
        f"    {part}=...,  # {describe(shape)}\n"
        for part, shape in sheet["shapes"].items()
    )
    return [
        cells.locked(name, f'{names} = sheet.numbers("{name}")'),
        new_code_cell(f'sheet.answer(\n    "{name}",\n{blanks})'),
        cells.test(
            name,
            f'marking.answered(sheet, "{name}")',
            f'marking.right(sheet, "{name}", key="{key}")',
            points=len(sheet["shapes"]),
        ),
    ]


def _numbered(text: str, language: str) -> str:
    page = new_notebook(cells=[new_markdown_cell(text)])
    references.resolve("", page, _targets(language))
    return page.cells[0].source


@cache
def _targets(language: str) -> references.Targets:
    return {
        page: references.numbered(page, notebooks.read(page, language))
        for page in notebooks.page_names()
    }
