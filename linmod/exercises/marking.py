"""The marks that an assignment's test cells give.

nbgrader takes the value of a cell's last line as its mark. A student's copy
has only the calls that need no key.
"""

import json
from pathlib import Path
from typing import Any

from linmod.exercises import recorded
from linmod.exercises.compare import near
from linmod.exercises.grading import MARKING_SEEDS, Case, Exercise, Function
from linmod.exercises.handout import Sheet, alias, written
from linmod.exercises.printout import brief_prints, explain, say
from linmod.exercises.registry import known
from linmod.language import tr


def marking_cases(exercise: Exercise) -> list[Case]:
    """Return the cases that `check` shows, and then the unseen ones."""
    unseen = (case for seed in MARKING_SEEDS for case in exercise.cases(seed))
    return [*exercise.cases(), *unseen]


def seen(name: str, function: Function) -> int:
    """Return 1 if the function passes the cases that `check` shows."""
    exercise = known()[name]
    return _mark(exercise, function, exercise.cases())


def unseen(name: str, function: Function, key: str | None = None) -> int:
    """Return 1 if it passes further cases too; ``key`` has a teacher's."""
    say(tr("With the cases kept for marking:"))
    if key:
        exercise = recorded.replay(_key(key)[name])
        return _mark(exercise, function, exercise.cases())
    exercise = known()[name]
    return _mark(exercise, function, marking_cases(exercise))


def answered(sheet: Sheet, problem: str) -> int:
    """Return how many parts of a problem have an answer, right or not."""
    count = len(sheet.answers.get(problem, {}))
    parts = len(sheet.problems[problem]["shapes"])
    tell = say if count == parts else explain
    tell(tr("Parts answered: {count} of {parts}.", count=count, parts=parts))
    return count


def right(sheet: Sheet, problem: str, key: str) -> int:
    """Return how many parts of a problem agree with this student's key."""
    by_alias = {alias(s): entry for s, entry in _key(key)[problem].items()}
    given, marks = sheet.answers.get(problem, {}), 0
    for part, expected in by_alias[sheet.alias]["answer"].items():
        if part in given and near(given[part], expected):
            marks += 1
            say(tr("✓ {name}: right.", name=part))
        else:
            answer = written(expected)
            say(tr("✗ {name}: it is\n{answer}", name=part, answer=answer))
    return marks


def _mark(exercise: Exercise, function: Function, cases: Any) -> int:
    # A later step imports this name, and a cell that fails leaves it so.
    if function is exercise.solution:
        explain(
            tr(
                "✗ {name} is the book's version here. Run the cell with "
                "your own first.",
                name=exercise.name,
            )
        )
        return 0
    # nbgrader gives no mark to a cell that writes a warning to stderr.
    with brief_prints():
        verdict = exercise.grade(function, cases)
    passed = verdict.status == "passed"
    tell = say if passed else explain
    tell(verdict.message)
    return int(passed)


def _key(file: str) -> dict[str, Any]:
    for folder in Path.cwd().parents:
        if (path := folder / "key" / file).exists():
            return json.loads(path.read_text("utf-8"))
    raise FileNotFoundError(tr("The course has no key/{file}.", file=file))
