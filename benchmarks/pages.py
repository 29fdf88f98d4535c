"""Write results into the pages under docs/."""

from collections.abc import Iterable, Sequence
from pathlib import Path

MARKER = "<!-- python -m benchmarks writes everything below this line. -->"


def table(names: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Format a Markdown table."""
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [names, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(names), *lines[1:]])


def rewrite(page: Path, *paragraphs: str) -> None:
    """Replace what follows `MARKER` in the page."""
    prose, _ = page.read_text(encoding="utf-8").split(MARKER)
    text = "\n\n".join([prose + MARKER, *paragraphs])
    page.write_text(text + "\n", encoding="utf-8")
