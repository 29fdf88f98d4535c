"""File the notebooks of ``inbox/`` where nbgrader looks for them.

A notebook says whose it is and which assignment, so its name does not matter.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from io import BytesIO
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import nbformat

from book.teaching.cells import grade_id
from book.teaching.course import EXAMPLE, Course
from linmod.exercises.handout import alias
from linmod.exercises.printout import say
from linmod.language import tr

_STUDENT = re.compile(r"^\s*STUDENT\s*[=＝](?!=)([^#;\n]*)", re.M)
_ROUND_THE_ID = "\"'“”‘’＂＇「」 \t\r\u3000"
_CLUTTER = re.compile(r"(^|/)([.]|(Thumbs[.]db|desktop[.]ini)$)")


def collect(course: Course) -> tuple[list[str], set[tuple[str, str]]]:
    """Copy each notebook to ``submitted/``.

    Return what was wrong with the others, and each student and assignment
    for which there are several.
    """
    students = {alias(s): s for s in [EXAMPLE, *course.students()]}
    found: dict[tuple[str, str], dict[bytes, Path]] = defaultdict(dict)
    complaints, disputed = [], set()
    cells_set = cache(partial(_cells_set, course))
    files = (
        pair
        for file in sorted(course.root.glob("inbox/**/*"))
        if file.is_file()
        for pair in _unpacked(file.relative_to(course.root), file.read_bytes())
    )
    for path, content in files:
        # The file of numbers may come back too. Browsers add .json as well.
        if path.suffix == ".json" and b'"cells"' not in content:
            continue
        try:
            student, name = _identify(course, content, students)
        except ValueError as error:
            complaints.append(f"{path}: {error}")
        else:
            found[student, name][_as_set(content, cells_set(name))] = path
    for (student, name), versions in found.items():
        if len(versions) == 1:
            folder = course.root / "submitted" / student / name
            ((content, path),) = versions.items()
            if _file(content, folder / f"{name}.ipynb"):
                say(
                    tr(
                        "{file} replaces the earlier {name} of {student}.",
                        file=path,
                        name=name,
                        student=student,
                    )
                )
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


def _unpacked(path: Path, content: bytes) -> Iterator[tuple[Path, bytes]]:
    """Yield the file or, for a zip that opens, all that it holds."""
    if _CLUTTER.search(path.as_posix()):
        return
    if path.suffix.lower() == ".zip":
        with (
            suppress(BadZipFile, RuntimeError),
            ZipFile(BytesIO(content)) as z,
        ):
            for member in z.infolist():
                if not member.is_dir():
                    yield from _unpacked(
                        path / member.filename, z.read(member)
                    )
            return
    yield path, content


def _identify(
    course: Course, content: bytes, students: dict[str, str]
) -> tuple[str, str]:
    try:
        cells = nbformat.reads(content.decode("utf-8-sig"), 4).cells
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(tr("this is no notebook.")) from None
    ids = list(map(grade_id, cells))
    names = [
        folder.name
        for folder in course.root.glob("source/*")
        if f"assignment-{folder.name}" in ids
    ]
    if len(names) != 1:
        raise ValueError(tr("this is none of the course's assignments."))
    code = "\n".join(c.source for c in cells if c.cell_type == "code")
    values = (value.strip(_ROUND_THE_ID) for value in _STUDENT.findall(code))
    typed = list(filter(None, values))
    if not typed:
        raise ValueError(tr("STUDENT is empty. Type the student's id in it."))
    if alias(typed[-1]) not in students:
        raise ValueError(
            tr("the class list has no id {student!r}.", student=typed[-1])
        )
    return students[alias(typed[-1])], names[0]


def _cells_set(course: Course, name: str) -> frozenset[str]:
    source = nbformat.read(course.source(name), 4)
    return frozenset(map(grade_id, source.cells))


def _as_set(content: bytes, cells_set: frozenset[str]) -> bytes:
    """Make copied cells and dropped tasks plain: nbgrader refuses both."""
    kept = set(cells_set)
    notebook = nbformat.from_dict(json.loads(content))
    for cell in reversed(notebook.cells):
        if grade_id(cell) not in kept:
            cell.metadata.pop("nbgrader", None)
        kept.discard(grade_id(cell))
    return json.dumps(notebook, indent=1, sort_keys=True).encode()


def _file(content: bytes, target: Path) -> bool:
    """Write a notebook, and say whether another had to be set aside."""
    if replaces := target.exists() and target.read_bytes() != content:
        earlier = (target.with_suffix(f".{n}.earlier") for n in count(1))
        target.rename(next(file for file in earlier if not file.exists()))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)
    return replaces
