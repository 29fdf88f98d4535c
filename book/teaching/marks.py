"""Mark what has been handed in, and write the table of marks."""

from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbgrader.api import MissingEntry
from nbgrader.converters import Autograde, GenerateFeedback
from tqdm import tqdm

from book.teaching import inbox, review, table
from book.teaching.course import EXAMPLE, Course, holds
from linmod.exercises.printout import say
from linmod.language import tr


def mark_all(course: Course) -> list[str]:
    """Write ``marks.csv``, and return what could not be marked, and why."""
    complaints, unmarked = inbox.collect(course)
    handed_in = sorted(
        (folder.parent.name, folder.name)
        for folder in course.root.glob("submitted/*/*/")
        if folder.is_dir()
    )
    students = {EXAMPLE, *course.students()}
    for work in tqdm(
        [w for w in handed_in if w not in unmarked], disable=None
    ):
        if work[0] in students:
            trouble = _mark(course, *work)
        else:
            trouble = tr(
                "the class list has no id {student!r}.", student=work[0]
            )
        if trouble:
            unmarked.add(work)
            complaints.append(f"{Path('submitted', *work)}: {trouble}")
    marked = [work for work in handed_in if work not in unmarked]
    doubts = [
        f"{Path('submitted', *work)}: {doubt}"
        for work in marked
        for doubt in _doubts(course, *work)
    ]
    if doubts:
        heading = tr("These were marked, but check them in the Formgrader:")
        say("\n  ".join([heading, *doubts]))
    table.write(course, set(marked), unmarked)
    return complaints


def _mark(course: Course, student: str, name: str) -> str:
    """Mark one submission, unless nothing has changed; say what is wrong."""
    submitted = _notebook(course, "submitted", student, name)
    run = _notebook(course, "autograded", student, name)
    if not course.source(name).exists():
        return tr("this is none of the course's assignments.")
    if not submitted.exists():
        return tr("the notebook must be called {file}.", file=submitted.name)
    stamp, digest = run.with_name(".marked"), _digest(course, student, name)
    if not holds(stamp, digest):
        stamp.unlink(missing_ok=True)
        _forget(course, student, name)
        if log := course.run(Autograde, name, student):
            return tr(
                "it could not be run to its end. It may call exit(), fill "
                "the memory, or loop and ignore interrupts. See {file}.",
                file=log,
            )
        if fault := review.fault(nbformat.read(run, 4)):
            return fault
        stamp.write_text(digest, "ascii")
    with course.gradebook() as gradebook:
        (notebook,) = gradebook.find_submission(name, student).notebooks
        missing = [
            grade.name
            for grade in notebook.grades
            if grade.auto_score is None and grade.manual_score is None
        ]
        shown = [x.to_dict() for x in [*notebook.grades, *notebook.comments]]
    if missing:
        return tr(
            "no mark for the cells {cells}. If they were deleted, paste the "
            "answers into a fresh copy; or mark them in the Formgrader.",
            cells=", ".join(missing),
        )
    page = _notebook(course, "feedback", student, name).with_suffix(".html")
    stamp, digest = run.with_name(".fed-back"), course.digest(more=shown)
    if not (page.exists() and holds(stamp, digest)):
        if log := course.run(GenerateFeedback, name, student):
            return tr("its feedback failed. See {file}.", file=log)
        stamp.write_text(digest, "ascii")
    return ""


def _doubts(course: Course, student: str, name: str) -> Iterator[str]:
    saved, run = (
        nbformat.read(_notebook(course, step, student, name), 4)
        for step in ("submitted", "autograded")
    )
    with course.gradebook() as gradebook:
        work = gradebook.find_submission(name, student)
        if work.duedate and not work.timestamp:
            yield tr("it has no timestamp.txt, so it counts as on time.")
        for grade in work.notebooks[0].grades:
            if grade.manual_score is None:
                lost = grade.score < grade.max_score
                if lost and (doubt := review.doubt(grade.name, saved, run)):
                    yield doubt
            elif grade.needs_manual_grade:
                yield tr(
                    "{cell} keeps the mark that you gave before the notebook "
                    "was run again.",
                    cell=grade.name,
                )


def _notebook(course: Course, step: str, student: str, name: str) -> Path:
    return course.root / step / student / name / f"{name}.ipynb"


def _digest(course: Course, student: str, name: str) -> str:
    """Hash all that a student's mark depends on."""
    source = course.source(name)
    submitted = _notebook(course, "submitted", student, name)
    answers = [
        entries.get(student, entries)
        for key in sorted(course.root.glob("key/*.json"))
        if key.name.encode() in source.read_bytes()
        for entries in course.key(key.name).values()
    ]
    with course.gradebook() as gradebook:
        due = gradebook.find_assignment(name).duedate
    timestamp = submitted.with_name("timestamp.txt")
    released = course.root / "release" / name / source.name
    files = source, released, submitted, timestamp
    return course.digest(*files, more=[answers, due])


def _forget(course: Course, student: str, name: str) -> None:
    """Drop an earlier version's scores: nbgrader keeps a deleted cell's."""
    with course.gradebook() as gradebook:
        try:
            submission = gradebook.find_submission(name, student)
        except MissingEntry:
            return
        for notebook in submission.notebooks:
            for grade in notebook.grades:
                grade.auto_score = None
        gradebook.db.commit()
