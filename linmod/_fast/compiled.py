"""Run the loops of PLA and SGD through numba, from their own source.

Nothing is kept on disk. So an edit to a loop, or to a function that it
calls, shows at every size of data, and a read-only install works.
"""

import warnings
from collections.abc import Callable
from functools import cache
from inspect import getclosurevars, isfunction, unwrap
from types import FunctionType
from typing import Any

from linmod.arrays import Floats, Ints
from linmod.language import tr
from linmod.language.relayed import retelling

# Compiling takes about as long as interpreting this many visits to a row.
# Until a process has made them all, it would not have paid.
VISITS_BEFORE_COMPILING = 200_000
_visits = 0
_interpreted: set[Callable[..., Any]] = set()


def quickest(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Return a stand-in for ``loop(X, y, w, rows, ...)`` that compiles it.

    The loop must return a number or nothing: numba turns a Ctrl-C into a
    ``SystemError`` if it comes while an array is on its way back.
    """

    def run(X: Floats, y: Floats, w: Floats, rows: Ints, *more: Any) -> Any:
        global _visits
        _visits += len(rows)
        if _visits > VISITS_BEFORE_COMPILING and loop not in _interpreted:
            try:
                from numba.core.errors import NumbaError

                return retelling(_compiled(loop))(X, y, w, rows, *more)
            except ImportError:  # numba has no build for some platforms
                pass
            except NumbaError:  # an edit may use any Python at all
                message = tr(
                    "numba cannot compile {name}, so it is slow",
                    name=loop.__name__,
                )
                warnings.warn(message, stacklevel=2)
            _interpreted.add(loop)
        return loop(X, y, w, rows, *more)

    return run


@cache
def _compiled(loop: Callable[..., Any]) -> Callable[..., Any]:
    from linmod._fast.lowering import lean

    return lean(_with_compiled_calls(loop))


def _with_compiled_calls(function: Callable[..., Any]) -> Callable[..., Any]:
    """Copy a function, compiling the plain functions that it calls."""
    from numba import njit

    plain = unwrap(function)
    called = {
        name: njit(_with_compiled_calls(value))
        for name, value in getclosurevars(plain).globals.items()
        if isfunction(value)
    }
    return FunctionType(
        plain.__code__,
        plain.__globals__ | called,
        None,
        plain.__defaults__,
        plain.__closure__,
    )
