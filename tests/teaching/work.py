"""Fill in a released notebook, as a student would."""

import re
from importlib.util import find_spec

import nbformat
from sqlalchemy import Engine, event

from linmod.exercises import exercises, listings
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


def released(course, name):
    return nbformat.read(course / "release" / name / f"{name}.ipynb", 4)


def filled_in(course, name, student, answer=lambda name, stub: stub):
    """Replace each answer's cell with ``answer(its name, its code)``."""
    notebook = released(course, name)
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
    return listings.cell(exercises()[name].solution)
