"""Figures, tables and explorers, in one theme and two languages.

Each plotting function draws on ``ax``, or on the current axes. A
*classifier* is anything with ``predict``: a :class:`~linmod.linear.Linear`,
an estimator of this package, or one of scikit-learn's.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from linmod.plots.charts import band, confusion, distributions
    from linmod.plots.plane import (
        ambiguous_regions,
        arrow,
        boundary,
        decision,
        highlight,
        points,
        probability,
        regions,
    )
    from linmod.plots.reading import coefficients, precision_recall, roc
    from linmod.plots.tables import Table
    from linmod.plots.theme import figure, legend, setup, verbatim

_MODULES = ("charts", "plane", "reading", "tables", "theme")
__all__ = [
    "Table",
    "ambiguous_regions",
    "arrow",
    "band",
    "boundary",
    "coefficients",
    "confusion",
    "decision",
    "distributions",
    "figure",
    "highlight",
    "legend",
    "points",
    "precision_recall",
    "probability",
    "regions",
    "roc",
    "setup",
    "verbatim",
]


def __getattr__(name: str) -> Any:
    # Names load on first use: svg and explorer must run without matplotlib.
    if name in __all__:
        for module in _MODULES:
            found = vars(import_module(f"{__name__}.{module}"))
            if name in found:
                return found[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
