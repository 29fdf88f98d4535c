"""Translate a message that reaches us already written in English.

scikit-learn and NumPy write their own, and a few of ours are finished before
the reader's language is known. Each key of ``zh/relayed.toml`` is the start of
such a message, with ``{fields}`` for what varies. Others stay as they are.
"""

import re
import warnings
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

from linmod.language import catalogue_part, get_language, tr

Function = TypeVar("Function", bound=Callable[..., Any])


def retold(message: str) -> str:
    """Return a finished English message in the reader's language.

    >>> from linmod.language import set_language
    >>> set_language("zh")
    >>> retold("could not convert string to float: 'red'")
    "文本 'red' 无法转换成数。请删去文本列，或先对它做独热编码。"
    """
    if get_language() != "en":
        for template, pattern in _patterns().items():
            if found := pattern.match(message):
                return tr(template, **found.groupdict()).rstrip()
    return tr(message)


def retelling(function: Function) -> Function:
    """Make a function's errors `retold`; their type and traceback stay."""

    @wraps(function)
    def relay(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except (TypeError, ValueError) as error:
            if (message := retold(str(error))) != str(error):
                error.args = (message,)
            raise

    return cast(Function, relay)


@cache
def retell_warnings() -> None:
    """Make warnings `retold` as they are printed.

    Catching them would disturb other threads, and the reader's filters.
    """
    plain = warnings.formatwarning

    def formatted(message: Warning | str, *args: Any, **kwargs: Any) -> str:
        return plain(retold(str(message)), *args, **kwargs)

    warnings.formatwarning = formatted


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {key: _pattern(key) for key in catalogue_part("relayed.toml")}


def _pattern(template: str) -> re.Pattern[str]:
    source = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(template))
    return re.compile(source + "$" * template.endswith("}"), re.DOTALL)
