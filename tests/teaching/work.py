"""Fill in a released notebook, as a student would."""

import json
import re
from importlib.util import find_spec

import nbformat
import numpy as np
from sqlalchemy import Engine, event

from book.authoring import notebooks
from linmod.exercises import listings
from linmod.exercises.registry import known
from tests.site.built import require


def teach(*arguments):
    """Run the teacher's command, and return what it complains of."""
    require(find_spec("nbgrader"), "nbgrader is not installed.")
    from book.teaching.__main__ import main

    event.listen(Engine, "connect", without_waiting_for_the_disk)
    try:
        main(list(map(str, arguments)))
    except SystemExit as stop:
        return stop.code
    finally:
        event.remove(Engine, "connect", without_waiting_for_the_disk)
    return ""


def without_waiting_for_the_disk(connection, _):
    """nbgrader commits to its database after every cell."""
    connection.execute("PRAGMA synchronous = OFF")


def released(course, name, folder="release"):
    return nbformat.read(course / folder / name / f"{name}.ipynb", 4)


def filled_in(course, name, student, answer=lambda name, stub: stub, **where):
    """Replace each answer's cell with ``answer(its name, its code)``."""
    notebook = released(course, name, **where)
    for cell in notebook.cells:
        if cell.source == 'STUDENT = ""':
            cell.source = f'STUDENT = "{student}"'
        elif cell.cell_type == "code":
            asked = re.search(
                r"^(check|sheet.answer)\W+(\w+)", cell.source, re.M
            )
            cell.source = (
                answer(asked[2], cell.source) if asked else cell.source
            )
    return notebook


def hand_in(course, file, notebook):
    path = course / "inbox" / file
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


def books_solution(name, stub):
    return listings.cell(known()[name].solution)


def run(notebook):
    """Run the code in order, and return the mark of each test cell."""
    scope, marks = {}, []
    for cell in notebooks.cells(notebook, "code"):
        code = re.sub(r"^check\(.*", "", cell.source, flags=re.M)
        exec(code, scope)
        if cell.metadata.get("nbgrader", {}).get("grade"):
            marks.append(scope.pop("_mark"))
    return marks


def from_key(course, student, left_out="", file="01-homework.json"):
    key = json.loads((course / "key" / file).read_text("utf-8"))

    def answer(problem, stub):
        parts = (
            f"{part}={np.round(value, 3).tolist()}"
            for part, value in key[problem][student]["answer"].items()
            if part != left_out
        )
        return f"sheet.answer({problem!r}, {', '.join(parts)})"

    return answer
