"""When ``"auto"`` leaves the textbook estimate for a regularised one.

docs/defaults.md gives the learning curves behind these rules.
"""

from collections.abc import Callable
from typing import Any

from linmod._fast.factors import rank_exceeds
from linmod.arrays import Floats
from linmod.inputs import check_number

ROWS_PER_WEIGHT = 5


def is_auto(name: str, value: Any, **limits: Any) -> bool:
    """Check a number that may be ``"auto"``, and say whether it is.

    >>> is_auto("alpha", "auto"), is_auto("alpha", 0.1)
    (True, False)
    """
    if isinstance(value, str) and value == "auto":
        return True
    check_number(f"{name}, if not 'auto',", value, **limits)
    return False


def too_few_rows(
    rows: float, n_columns: int, data: Callable[[], Floats], n_scores: int = 1
) -> bool:
    """Say whether the rows, less one for each class, leave a fit in doubt.

    A score's direction has one free weight fewer than the features have
    independent columns. They are counted on the standardised ``data``, and
    only if it matters.

    >>> from numpy import eye, ones
    >>> too_few_rows(20, 10, lambda: eye(10))
    True
    >>> too_few_rows(20, 10, lambda: ones((10, 10)))
    False
    """
    affordable = int(1 + rows / (ROWS_PER_WEIGHT * n_scores) + 1e-9)
    return n_columns > affordable and rank_exceeds(data(), affordable)
