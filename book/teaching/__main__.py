"""Set and mark work: ``python -m book.teaching assignments``, or ``marks``."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from book.authoring.notebooks import CHAPTERS
from book.teaching import marks, own, release
from book.teaching.cells import Assignment
from book.teaching.course import EXAMPLE, Course
from linmod.exercises import errors
from linmod.exercises.printout import say
from linmod.language import LANGUAGES, set_language, tr


def set_assignments(options: argparse.Namespace) -> None:
    # Only here, as it loads scikit-learn, which marking does not need.
    from book.teaching import roster

    # The teacher's files come first, so that a fault in one changes nothing.
    listed = options.students and roster.read(options.students, options.column)
    teachers = list(map(_own_assignment, options.exercises))
    course = Course(options.course)
    release.enrol(course, listed or {})
    assignments = [*teachers, *release.from_the_book(course)]
    for assignment in tqdm(assignments, disable=None):
        if note := release.release(course, assignment):
            say(f"{course.source(assignment.name)}: {note}")
    if not course.students():
        say(
            tr(
                "The class list is empty, so only the id {id} works. Add "
                "your class with STUDENTS=class.csv.",
                id=EXAMPLE,
            )
        )
    say(tr("Hand out the folders in {path}", path=course.root / "release"))


def _own_assignment(file: Path) -> Assignment:
    try:
        return own.assignment(file)
    except Exception as error:
        if where := errors.place(error, str(file)):
            message = f"{file}: {errors.summary(error)}\n{where}"
            raise ValueError(message) from None
        raise


def mark(options: argparse.Namespace) -> None:
    if not (options.course / "source").exists():
        raise ValueError(
            tr(
                "{path} holds no course. Run make assignments first.",
                path=options.course,
            )
        )
    course = Course(options.course)
    complaints = marks.mark_all(course)
    if not any(course.root.glob("submitted/*")):
        inbox = course.root / "inbox"
        say(tr("Put the students' notebooks in {path}", path=inbox))
    say(tr("The marks are in {path}", path=course.root / "marks.csv"))
    if complaints:
        sys.exit("\n  ".join([tr("These were not marked:"), *complaints]))


def _path(typed: str) -> Path:
    return Path(typed).expanduser()


def main(arguments: list[str] | None = None) -> None:
    shared = argparse.ArgumentParser(add_help=False)
    default = CHAPTERS.parent / "_build" / "assignments"
    shared.add_argument("--course", type=_path, default=default)
    shared.add_argument("--messages", choices=LANGUAGES, default="en")
    parser = argparse.ArgumentParser(description="Set and mark work.")
    commands = parser.add_subparsers(required=True)
    setting = commands.add_parser("assignments", parents=[shared])
    setting.add_argument("--students", type=_path, help="a CSV or xlsx file")
    setting.add_argument("--column", default="id", help="the heading of ids")
    setting.add_argument("--exercises", type=_path, nargs="+", default=[])
    setting.set_defaults(run=set_assignments)
    commands.add_parser("marks", parents=[shared]).set_defaults(run=mark)
    options = parser.parse_args(arguments)
    set_language(options.messages)
    try:
        options.run(options)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(tr("Stopped. Run the command again to go on from here."))


if __name__ == "__main__":
    main()
