"""Warn of a fit that did not converge, once for many classifiers."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sklearn.exceptions import ConvergenceWarning

from linmod.language.relayed import retold

# Unlike warnings.catch_warnings, this leaves other threads alone.
_held: ContextVar[list[str]] = ContextVar("held")


def warn(message: str) -> None:
    """Raise a ``ConvergenceWarning`` at the line that called ``fit``.

    The message stays English until it is shown, since a worker process does
    not know the reader's language.
    """
    if (held := _held.get(None)) is not None:
        held.append(message)
    else:
        warnings.warn(retold(message), ConvergenceWarning, stacklevel=4)


@contextmanager
def held_back() -> Iterator[list[str]]:
    """Collect the messages of `warn` in place of showing them."""
    token = _held.set(messages := list[str]())
    try:
        yield messages
    finally:
        _held.reset(token)
