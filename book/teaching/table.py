"""The table of marks."""

import shutil
from itertools import count

import pandas as pd
from nbgrader.api import SubmittedAssignment

from book.teaching.course import Course
from linmod.exercises.printout import say
from linmod.language import tr

# The student's id, and the assignment's name.
Work = tuple[str, str]


def write(course: Course, marked: set[Work], unmarked: set[Work]) -> None:
    """Write ``marks.csv``; if the teacher has edited it, keep that too."""
    file, last = course.root / "marks.csv", course.root / ".marks"
    # Excel takes a file for UTF-8 only if it has the mark.
    content = _table(course, marked, unmarked).to_csv().encode("utf-8-sig")
    try:
        if file.exists() and course.digest(file) != course.digest(last):
            names = (file.with_stem(f"marks-edited-{n}") for n in count(1))
            kept = file.rename(next(f for f in names if not f.exists()))
            say(tr("Your edits to marks.csv are kept in {path}", path=kept))
        file.write_bytes(content)
    except OSError as error:
        # Only here, as it loads scikit-learn.
        from linmod.own_data.files import file_error

        raise file_error(file, error) from None
    shutil.copyfile(file, last)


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
