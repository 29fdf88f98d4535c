"""Tie a chapter's prose to its code.

Both functions are silent for the reader. What they leave in the notebook
is what the book's checks compare.
"""

import ast
import inspect
import linecache
import sys
from importlib import import_module
from numbers import Integral, Real
from types import FrameType

from linmod.language import get_language, tr

QUOTES = "application/vnd.linmod.quotes+json"


def quote(**values: int | str) -> None:
    """Record the numbers that the prose quotes, by name.

    The prose writes ``<data value="name">45</data>``. Pass an integer, or
    a string formatted as the prose should show it.
    """
    texts = {}
    for name, value in values.items():
        if not isinstance(value, Integral | str):
            raise TypeError(
                tr("Round {name} first, as in f'{{{name}:.3f}}'.", name=name)
            )
        text = value if isinstance(value, str) else f"{value:,}"
        texts[name] = text.replace("-", "−")
    display = import_module("IPython.display").display
    display({QUOTES: texts, "text/plain": ""}, raw=True)


def claim(statement: str, holds: object) -> None:
    """Report a statement of the prose that has stopped being true.

    It does not raise, so a reader who changes an experiment can still run
    the rest of the chapter; under nbval the report is a failure. The
    statement is English, so in Chinese the report quotes the condition's
    code in its place, with the numbers that the code names.

    >>> claim("the pocket beats its start", 0.1 < 0.5)
    """
    if holds:
        return
    caller = sys._getframe(1)
    if get_language() != "en" and (condition := _condition(caller)):
        statement = _with_values(condition, caller)
    message = tr(
        "With these results, a claim in the text is false: {statement}",
        statement=statement,
    )
    print(message, file=sys.stderr)


def _condition(frame: FrameType) -> ast.expr | None:
    """Return the last argument of the call that a frame is making."""
    call = inspect.getframeinfo(frame, context=0).positions
    source = "".join(linecache.getlines(frame.f_code.co_filename))
    end = call and (call.end_lineno, call.end_col_offset)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and end == (
            node.end_lineno,
            node.end_col_offset,
        ):
            given = {key.arg: key.value for key in node.keywords}
            return given.get("holds") or node.args[-1]
    return None


def _with_values(condition: ast.expr, frame: FrameType) -> str:
    known = frame.f_globals | dict(frame.f_locals)
    names = {n.id for n in ast.walk(condition) if isinstance(n, ast.Name)}
    values = [
        f"    {name} = {known[name]}"
        for name in sorted(names)
        if isinstance(known.get(name), Real)
    ]
    return "\n".join([ast.unparse(condition), *values])
