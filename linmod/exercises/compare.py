"""Ways in which an answer can equal the expected one."""

from typing import Any

import numpy as np


def close(got: Any, expected: Any) -> bool:
    """Compare numbers, arrays and tuples of them, in shape and value.

    >>> close(([1, 2], 0.1 + 0.2), (np.array([1.0, 2.0]), 0.3))
    True
    """
    if isinstance(expected, tuple):
        return len(got) == len(expected) and all(map(close, got, expected))
    got, expected = np.asarray(got, dtype=float), np.asarray(expected, float)
    return got.shape == expected.shape and np.allclose(
        got, expected, rtol=1e-6, atol=1e-8, equal_nan=True
    )


def parallel(got: Any, expected: Any) -> bool:
    """Compare two vectors up to any non-zero factor.

    >>> parallel([-2, -4], [1, 2]), parallel([0, 0], [1, 2])
    (True, False)
    """
    u, v = (np.asarray(w) / (np.linalg.norm(w) or 1) for w in (got, expected))
    return close(u, v) or close(-u, v)


def first_difference(got: Any, expected: Any) -> int | None:
    """Return the first index at which two sequences differ, if they do.

    >>> first_difference([1, 2, 4], [1, 2, 3]), first_difference([1], [1, 2])
    (2, 1)
    """
    for t, (ours, theirs) in enumerate(zip(got, expected, strict=False)):
        if not close(ours, theirs):
            return t
    return None if len(got) == len(expected) else min(len(got), len(expected))


def near(got: Any, expected: Any) -> bool:
    """Compare an answer worked by hand, and so rounded, with the exact one.

    It may be off by 0.005 or by 0.2%, unless it is a count or a label.

    >>> near([0.33, 100.1], [1 / 3, 100.0]), near(1001, 1000)
    (True, False)
    """
    got, expected = np.asarray(got, float), np.asarray(expected)
    slack = np.maximum(0.005, 0.002 * np.abs(expected * 1.0))
    slack *= expected.dtype.kind == "f"
    return got.shape == expected.shape and bool(
        np.all(np.abs(got - expected) <= slack + 1e-9)
    )
