"""Say where a learner's code raised an error, and what may mend it."""

import re
import traceback
import unicodedata
from textwrap import shorten

from linmod.exercises.registry import known
from linmod.language import tr

# What a Chinese keyboard or a typeset formula gives, and Unicode does not
# count as a wide form of the plain character.
_LOOKALIKES = str.maketrans("。、“”‘’【】《》−–—×·", ".,\"\"''[]<>---**")


def summary(error: BaseException) -> str:
    """Return the last line of a traceback.

    >>> summary(ValueError("too big"))
    'ValueError: too big'
    """
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return shorten(f"{type(error).__name__}: {text}".removesuffix(": "), 400)


def place(error: BaseException, filename: str) -> str:
    """Quote the last line of this file that the error passed through."""
    lines = [
        (frame.lineno, frame.line)
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == filename
    ]
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines.append((error.lineno, error.text))
    if not lines:
        return ""
    number, code = lines[-1]
    heading = tr("The error is in line {number}:", number=number)
    return f"{heading}\n    {(code or '').strip()[:200]}".rstrip()


def remedy(error: BaseException, name: str | None = None) -> str:
    """Advise on a usual error in the cell of exercise ``name``, if any."""
    if isinstance(error, SyntaxError):
        return _wrong_character(error)
    if isinstance(error, NameError) and error.name in known():
        if error.name == name:
            return tr(
                "The checker looks for a function called {name}. "
                "Keep that name after def.",
                name=name,
            )
        return tr(
            "{name} belongs to another cell. To use the book's version, "
            "begin this cell with:\n"
            "    from linmod.exercises.solved import {name}",
            name=error.name,
        )
    return ""


def _wrong_character(error: SyntaxError) -> str:
    code = re.search(r"U\+([0-9A-F]{4,6})", error.msg or "")
    typed = chr(int(code[1], 16)) if code else ""
    plain = unicodedata.normalize("NFKC", typed).translate(_LOOKALIKES)
    if plain == typed or not plain.isascii():
        return ""
    if plain == " ":
        return tr(
            "This line has a full-width or non-breaking space. "
            "Type ordinary spaces in its place."
        )
    return tr(
        "Python cannot read the full-width or typeset sign {typed} here. "
        "Switch your keyboard to English and type {plain} in its place.",
        typed=typed,
        plain=plain,
    )
