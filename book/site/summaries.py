"""Open each entry of the Chinese API page with a line of Chinese.

The key of a line is the English that it translates, so a docstring whose
first paragraph changes loses its line, and fails a test.
"""

import tomllib
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

FILE = Path(__file__).with_suffix(".toml")


@cache
def chinese() -> dict[str, str]:
    return tomllib.loads(FILE.read_text("utf-8"))


def summary(lines: list[str]) -> str:
    """Return the first paragraph of a docstring, as one line."""
    return " ".join(takewhile(str.strip, lines))


def prepend(app: Sphinx, *event: Any) -> None:
    """Handle ``autodoc-process-docstring``, which ends with the lines."""
    if app.config.language == "en":
        return
    app.env.note_dependency(str(FILE))
    lines = event[-1]
    if line := chinese().get(summary(lines)):
        lines[:0] = [line, ""]
