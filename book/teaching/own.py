"""An assignment from a teacher's own file of exercises."""

import inspect
import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from book.teaching import cells
from linmod.exercises import Exercise, marking, own
from linmod.exercises.recorded import record
from linmod.language import tr

# The file's name becomes a folder's, and nbgrader reads that as a pattern.
_NAME = re.compile(r"(?!((en|zh)-)?\d\d-(lab|homework)$)\w[\w-]*")


def assignment(file: Path) -> cells.Assignment:
    """Hand out the tasks and the answers to the seen cases, but no code."""
    name, data = file.stem, f"{file.stem}.json"
    if not _NAME.fullmatch(name):
        raise ValueError(
            tr(
                "{file} names its assignment. Use only letters, digits, - "
                "and _, and none of the book's names.",
                file=file.name,
            )
        )
    defined = own.read(file)
    listed: list[Exercise] = defined["EXERCISES"]
    seen = {e.name: record(e, e.cases()) for e in listed}
    key = {e.name: record(e, marking.marking_cases(e)) for e in listed}
    for exercise in listed:
        _check(exercise, seen[exercise.name], key[exercise.name])
    with cells.written_in(defined.get("LANGUAGE", "en")):
        body = [cells.locked("cases", f'load_exercises("{data}")')]
        for exercise in listed:
            body += _cells(exercise, file)
        heading = f"# {inspect.cleandoc(defined['__doc__'] or name)}"
        setup = (
            "from linmod.exercises import check\n"
            "from linmod.exercises.handout import load_exercises"
        )
        notebook = cells.notebook(name, heading, setup, body)
    return cells.Assignment(name, notebook, seen, {data: key})


def _check(exercise: Exercise, seen: dict, key: dict) -> None:
    if not exercise.solution.__doc__:
        message = tr("{name}: write the task as the solution's docstring.")
    elif re.search(r"[\a\b\f\r\t\v]", exercise.solution.__doc__):
        message = tr('{name}: begin a docstring that holds TeX with r""".')
    elif repr(record(exercise, exercise.cases())) != repr(seen):
        message = tr(
            "{name}: cases() must give the same cases each time. Draw them "
            "with np.random.default_rng(seed)."
        )
    elif all(case in seen["cases"] for case in key["cases"]):
        message = tr(
            "{name}: cases(seed) must give other cases for another seed, "
            "so that marking has some that students have not seen."
        )
    else:
        return
    raise ValueError(message.format(name=exercise.name))


def _cells(exercise: Exercise, file: Path) -> list[NotebookNode]:
    name = exercise.name
    arguments = ", ".join(
        str(argument.replace(annotation=argument.empty))
        for argument in inspect.signature(
            exercise.solution
        ).parameters.values()
    )
    stub = f"def {name}({arguments}):\n    raise NotImplementedError"
    elsewhere = f"    raise NotImplementedError  # {file.name}"
    return [
        new_markdown_cell(
            f"## `{name}`\n\n{inspect.getdoc(exercise.solution)}"
        ),
        *cells.code_exercise(
            name, f"{stub}\n\n\ncheck({name})", elsewhere, f"{file.stem}.json"
        ),
    ]
