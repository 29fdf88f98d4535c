"""Figures, tables and explorers, in one theme and two languages.

Each plotting function draws on ``ax``, or on the current axes. A
*classifier* is anything with ``predict``: a :class:`~linmod.linear.Linear`,
an estimator of this package, or one of scikit-learn's.
"""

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
