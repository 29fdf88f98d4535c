"""Write the assignments to the course, and release them with nbgrader."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment

from book.authoring import notebooks
from book.teaching import cells, homework, labs
from book.teaching.cells import Assignment
from book.teaching.course import EXAMPLE, Course, holds
from linmod.exercises.handout import alias
from linmod.exercises.registry import retired
from linmod.language import LANGUAGES, tr


def enrol(course: Course, students: dict[str, dict[str, str]]) -> None:
    """Add students. Nobody is removed, and an id keeps its first spelling."""
    known = {alias(student): student for student in course.students()}
    with course.gradebook() as gradebook:
        for student, details in students.items():
            spelt = known.get(alias(student), student)
            gradebook.update_or_create_student(spelt, **details)


def from_the_book(course: Course) -> Iterator[Assignment]:
    """Yield each chapter's lab and homework, in both languages."""
    students = [EXAMPLE, *course.students()]
    for chapter in notebooks.chapter_names():
        old = course.key(homework.key_file(chapter))
        key = homework.extended_key(chapter, students, old)
        for language in LANGUAGES:
            with cells.written_in(language):
                both = (
                    labs.assignment(chapter),
                    homework.assignment(chapter, key),
                )
            yield from both


def release(course: Course, assignment: Assignment) -> str:
    """Bring an assignment up to date; say so if its notebook is kept."""
    source = course.source(assignment.name)
    source.parent.mkdir(parents=True, exist_ok=True)
    for file, key in assignment.keys.items():
        _write(course.root / "key" / file, course.key(file) | key)
    if not (reason := _reason_to_keep(course, assignment)):
        assignment.notebook.metadata["linmod"] = _digest(assignment.notebook)
        nbformat.write(assignment.notebook, source)
    if handout := assignment.handout:
        data = source.with_suffix(".json")
        # A notebook that is kept may ask for an exercise that has gone.
        if reason and data.exists():
            handout = json.loads(data.read_text("utf-8")) | handout
        _write(data, handout)
    _generate(course, assignment.name)
    return reason


def _generate(course: Course, name: str) -> None:
    """Have nbgrader release it, unless at most the numbers have changed."""
    source, folder = course.source(name), course.root / "release" / name
    data = source.with_suffix(".json")
    files = [
        *sorted({*source.parent.rglob("*")} - {data}),
        folder / source.name,
    ]
    stamp = course.root / ".released" / name
    with course.gradebook() as gradebook:
        known = name in [
            assignment.name for assignment in gradebook.assignments
        ]
    if known and holds(stamp, course.digest(*files)):
        if data.exists():
            shutil.copy(data, folder)
    elif log := course.run(GenerateAssignment, name):
        raise ValueError(
            tr(
                "nbgrader cannot release {file}; see {log}. Once work is "
                "marked, no task can be added or deleted. Undo that, and "
                "give the task 0 points instead.",
                file=source,
                log=log,
            )
        )
    else:
        stamp.parent.mkdir(exist_ok=True)
        stamp.write_text(course.digest(*files), "ascii")


def _reason_to_keep(course: Course, assignment: Assignment) -> str:
    if not (source := course.source(assignment.name)).exists():
        return ""
    old = nbformat.read(source, as_version=4)
    if _digest(old) != old.metadata.get("linmod"):
        return tr("kept, as you have edited it. Delete it to start again.")
    submitted = any(course.root.glob(f"submitted/*/{assignment.name}"))
    if submitted and _digest(old) != _digest(assignment.notebook):
        return tr("kept as it was set, as work has been handed in.")
    # Students may hold it, and could not be marked against other tasks.
    if {cells.grade_id(cell) for cell in old.cells} & retired().keys():
        return tr(
            "kept as it was set, as the book has replaced one of its "
            "exercises. Delete it to get the new one."
        )
    return ""


def _digest(notebook: NotebookNode) -> str:
    content = [
        (cell.source, cell.metadata.get("nbgrader", {}).get("points"))
        for cell in notebook.cells
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _write(path: Path, data: dict[str, dict[str, Any]]) -> None:
    """Write JSON with a line for each entry, such as a student's answers."""
    tables = (
        f"{json.dumps(name)}: {{\n"
        + ",\n".join(
            f"  {json.dumps({key: value}, ensure_ascii=False)[1:-1]}"
            for key, value in table.items()
        )
        + "\n}"
        for name, table in data.items()
    )
    path.parent.mkdir(exist_ok=True)
    # A key that is half written would lose numbers that were handed out.
    draft = path.with_suffix(".draft")
    draft.write_text("{\n" + ",\n".join(tables) + "\n}\n", "utf-8")
    draft.replace(path)
