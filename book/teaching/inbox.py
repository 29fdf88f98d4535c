"""File the notebooks of ``inbox/`` where nbgrader looks for them.

A notebook says whose it is and which assignment, so its name does not matter.
"""

import re
from collections import defaultdict
from pathlib import Path

import nbformat

from book.teaching import roster
from book.teaching.course import Course
from linmod.exercises.handout import alias
from linmod.language import tr

_STUDENT = re.compile(r"""^ *STUDENT *[=＝]["'“”‘’ \u3000]*([\w.@-]+)""", re.M)


def collect(course: Course) -> tuple[list[str], set[tuple[str, str]]]:
    """Copy each notebook to ``submitted/``.

    Return what was wrong with the others, and each student and assignment
    for which there are several.
    """
    students = {alias(s): s for s in [roster.EXAMPLE, *course.students()]}
    found: dict[tuple[str, str], dict[bytes, Path]] = defaultdict(dict)
    complaints, disputed = [], set()
    inbox = course.root / "inbox"
    for file in sorted(inbox.rglob("*")):
        path = file.relative_to(course.root)
        hidden = any(part.startswith(".") for part in path.parts)
        if file.is_dir() or hidden or file.suffix == ".json":
            continue
        try:
            found[_identify(course, file, students)][file.read_bytes()] = path
        except ValueError as error:
            complaints.append(f"{path}: {error}")
    for (student, name), versions in found.items():
        if len(versions) == 1:
            folder = course.root / "submitted" / student / name
            _file(next(iter(versions)), folder / f"{name}.ipynb")
            continue
        disputed.add((student, name))
        complaints.append(
            tr(
                "{student} has several notebooks for {name}. Keep one of "
                "{files}",
                student=student,
                name=name,
                files=", ".join(map(str, versions.values())),
            )
        )
    return complaints, disputed


def _identify(
    course: Course, file: Path, students: dict[str, str]
) -> tuple[str, str]:
    try:
        cells = nbformat.read(file, as_version=4).cells
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(
            tr("this is no notebook. If it is a zip, unpack it here.")
        ) from None
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells]
    names = [
        folder.name
        for folder in course.root.glob("source/*")
        if f"assignment-{folder.name}" in ids
    ]
    if len(names) != 1:
        raise ValueError(tr("this is none of the course's assignments."))
    code = "\n".join(c.source for c in cells if c.cell_type == "code")
    typed = _STUDENT.findall(code)
    if not typed:
        raise ValueError(tr("STUDENT is empty. Type the student's id in it."))
    if alias(typed[-1]) not in students:
        raise ValueError(
            tr("the class list has no id {student!r}.", student=typed[-1])
        )
    return students[alias(typed[-1])], names[0]


def _file(content: bytes, target: Path) -> None:
    if target.exists() and target.read_bytes() != content:
        n = len(list(target.parent.glob("*.earlier"))) + 1
        target.rename(target.with_suffix(f".{n}.earlier"))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)
