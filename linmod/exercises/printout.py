"""Keep what a learner's code prints from burying the verdict."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

from linmod.language import tr

MAX_LINES = 20
MAX_CHARACTERS = 1500
_PLAIN = str.maketrans({"✓": "[OK]", "✗": "[X]", "−": "-", "…": "..."})


def say(message: str) -> None:
    """Print a message of ours, even where the output is not Unicode."""
    try:
        print(message)
    except UnicodeEncodeError:
        plain, encoding = message.translate(_PLAIN), sys.stdout.encoding
        print(plain.encode(encoding, "backslashreplace").decode(encoding))


def explain(message: str) -> None:
    """Say why a mark is lost. nbgrader's Validate shows only stderr."""
    validating = os.environ.get("NBGRADER_EXECUTION") == "validate"
    with redirect_stdout(sys.stderr if validating else sys.stdout):
        say(message)


class _Beginning(io.StringIO):
    """Passes on the first lines, as they come, and drops the rest."""

    def __init__(self, target: TextIO) -> None:
        super().__init__()
        self.target, self.cut = target, False

    def write(self, text: str) -> int:
        if not self.cut:
            lines = MAX_LINES - self.getvalue().count("\n")
            kept = text[: MAX_CHARACTERS - self.tell()]
            kept = "".join(kept.splitlines(keepends=True)[:lines])
            super().write(kept)
            self.target.write(kept)
            self.cut = kept != text
        return len(text)


@contextmanager
def brief_prints() -> Iterator[None]:
    """Let the beginning of what is printed through, and say if it was cut."""
    stream = _Beginning(sys.stdout)
    try:
        with redirect_stdout(stream), redirect_stderr(stream):
            yield
    finally:
        if stream.getvalue()[-1:] not in "\n":
            print()
        if stream.cut:
            say(tr("… Your code printed more, which is left out."))
