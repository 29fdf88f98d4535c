"""Mark what has been handed in, and write the table of marks."""

import hashlib
from pathlib import Path

import pandas as pd
from nbgrader.api import MissingEntry, SubmittedAssignment
from nbgrader.converters import Autograde, GenerateFeedback
from tqdm import tqdm

from book.teaching import inbox, roster
from book.teaching.course import Course
from linmod.language import tr

# The student's id, and the assignment's name.
Work = tuple[str, str]


def mark_all(course: Course) -> list[str]:
    """Write ``marks.csv``, and return what could not be marked, and why."""
    complaints, unmarked = inbox.collect(course)
    handed_in = sorted(
        (folder.parent.name, folder.name)
        for folder in course.root.glob("submitted/*/*/")
        if folder.is_dir()
    )
    students = {roster.EXAMPLE, *course.students()}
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
    table = _table(course, set(handed_in) - unmarked, unmarked)
    # Excel takes a file for UTF-8 only if it has the mark.
    table.to_csv(course.root / "marks.csv", encoding="utf-8-sig")
    return complaints


def _mark(course: Course, student: str, name: str) -> str:
    """Mark one submission, unless nothing has changed; say what is wrong."""
    source = course.source(name)
    submitted = course.root / "submitted" / student / name / source.name
    if not source.exists():
        return tr("this is none of the course's assignments.")
    if not submitted.exists():
        return tr("the notebook must be called {file}.", file=source.name)
    stamp = course.root / "autograded" / student / name / ".marked"
    digest = _digest(course, student, submitted, source)
    if not stamp.exists() or stamp.read_text("ascii") != digest:
        _forget(course, student, name)
        if log := course.run(Autograde, name, student):
            (course.root / "logs").mkdir(exist_ok=True)
            file = Path("logs", f"{student}-{name}.txt")
            (course.root / file).write_text(log, "utf-8")
            return tr(
                "it could not be run to its end. It may call exit(), fill "
                "the memory, or loop and ignore interrupts. See {file}.",
                file=file,
            )
        if log := course.run(GenerateFeedback, name, student):
            raise ValueError(log)
        stamp.write_text(digest, "ascii")
    with course.gradebook() as gradebook:
        (notebook,) = gradebook.find_submission(name, student).notebooks
        missing = [
            grade.name
            for grade in notebook.grades
            if grade.auto_score is None and grade.manual_score is None
        ]
    if missing:
        return tr(
            "no mark for the cells {cells}. If they were deleted, paste the "
            "answers into a fresh copy; or mark them in the Formgrader.",
            cells=", ".join(missing),
        )
    return ""


def _digest(course: Course, student: str, *notebooks: Path) -> str:
    """Hash all that a student's mark depends on."""
    digest = hashlib.sha256()
    for file in *notebooks, course.root / "nbgrader_config.py":
        digest.update(file.read_bytes())
    for key in sorted(course.root.glob("key/*.json")):
        if key.name.encode() in notebooks[-1].read_bytes():
            for table in course.key(key.name).values():
                digest.update(repr(table.get(student, table)).encode())
    return digest.hexdigest()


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


def _table(
    course: Course, marked: set[Work], unmarked: set[Work]
) -> pd.DataFrame:
    """Leave work that is missing blank, and give "?" for what is unmarked."""
    with course.gradebook() as gradebook:
        people = {
            s.id: " ".join(filter(None, [s.first_name, s.last_name]))
            for s in gradebook.students
        }
        columns = {tr("name"): people}
        for assignment in sorted(gradebook.assignments, key=lambda a: a.name):
            name = assignment.name
            scores = {s: "?" for s, work in unmarked if work == name} | {
                s.student_id: _score(s)
                for s in assignment.submissions
                if (s.student_id, name) in marked
            }
            if scores:
                columns[f"{name} ({assignment.max_score:g})"] = scores
    return pd.DataFrame(columns).sort_index().rename_axis("id")


def _score(work: SubmittedAssignment) -> str:
    return f"{max(0, work.score - work.late_submission_penalty):g}"
