"""Turn a user's labels into the class indices 0..K-1 of the mathematics."""

from collections.abc import Hashable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import column_or_1d

from linmod.arrays import Floats, Ints, Labels
from linmod.inputs import (
    MAX_CLASSES,
    check_class_count,
    check_finite,
    check_number,
)
from linmod.language import tr, translatable
from linmod.language.relayed import retelling

# Up to this many classes, a row or two of each may be a deliberate toy.
FEW_CLASSES = 20

ONE_CLASS = translatable(
    "y has only one class, {label!r}; at least two are needed"
)
ONE_WEIGHTED = translatable(
    "y, where the weight is > 0, has only one class, {label!r}; at least two "
    "are needed"
)
ONE_DECLARED = translatable(
    "classes has only one class, {label!r}; at least two are needed"
)


def as_labels(y: Any) -> Labels:
    """Return y as an array (N,) with no missing and no continuous values.

    >>> as_labels(["a", float("nan")])
    Traceback (most recent call last):
    ValueError: y has a missing label (NaN or None) in row 1; drop that row
    """
    if isinstance(y, list | tuple) and np.asarray(y).dtype.kind == "U":
        _of_one_type(np.array(y, dtype=object).ravel())  # or NaN turns 'nan'
    y = np.asarray(y)
    if y.ndim != 1:
        y = column_or_1d(y, warn=True)
    if y.dtype.kind == "O":
        y = _of_one_type(y)
    if y.dtype.kind in "fmM" and np.isnan(y).any():
        raise _missing(int(np.isnan(y).argmax()))
    if y.dtype.kind == "f":
        check_finite("y", y.astype(float, copy=False))
    if y.dtype.kind == "c" or (y.dtype.kind == "f" and (y != y.round()).any()):
        raise ValueError(
            tr(
                "Unknown label type: y is continuous, as in regression; a "
                "classifier needs classes"
            )
        )
    return y


def _of_one_type(y: Labels) -> Labels:
    """Refuse Python objects that do not compare; unbox numbers."""
    types = set(map(type, y))
    if all(issubclass(kind, str) for kind in types):
        return y
    if all(issubclass(kind, Real | np.bool_) for kind in types):
        return np.array(y.tolist())
    from pandas import isna  # slow to import, so only where it is needed

    if isna(y).any():
        raise _missing(int(isna(y).argmax()))
    if len(types) > 1 or not isinstance(y[0], Hashable):
        names = ", ".join(sorted(kind.__name__ for kind in types))
        raise ValueError(
            tr(
                "the labels y must be all text or all numbers, not {names}",
                names=names,
            )
        )
    return y


def _missing(row: int) -> ValueError:
    return ValueError(
        tr(
            "y has a missing label (NaN or None) in row {row}; drop that row",
            row=row,
        )
    )


def distinct(y: Labels) -> tuple[Labels, Ints]:
    """Return the sorted distinct labels, and each row's index among them.

    >>> classes, indices = distinct(np.array(["b", "a", "b"]))
    >>> classes.tolist(), indices.tolist()
    (['a', 'b'], [1, 0, 1])
    """
    if y.dtype.kind == "O":  # hashing beats comparing Python objects
        index = {label: k for k, label in enumerate(sorted(set(y)))}
        indices = np.fromiter(map(index.get, y), np.intp)
        return np.fromiter(index, object), indices
    if y.dtype.kind == "i":
        lowest = int(y.min())
        if int(y.max()) - lowest < MAX_CLASSES:  # counting beats sorting
            offsets = y.astype(np.intp, copy=False) - lowest
            present = np.bincount(offsets) > 0
            classes = (np.flatnonzero(present) + lowest).astype(y.dtype)
            return classes, (present.cumsum() - 1)[offsets]
    classes = np.unique(y)
    return classes, np.searchsorted(classes, y)


def encode(y: Labels, complaint: str) -> tuple[Labels, Ints]:
    """Like `distinct`, for the labels of a whole training set.

    ``complaint`` is the message for a single class.
    """
    classes, indices = distinct(y)
    check_classes(classes, complaint)
    if len(classes) > max(FEW_CLASSES, len(y) // 2):
        raise ValueError(
            tr(
                "y has {count:,} classes in {n_labels:,} rows; is it an ID "
                "column or a measurement? Beyond {few} classes, the limit is "
                "one class for every two rows",
                count=len(classes),
                n_labels=len(y),
                few=FEW_CLASSES,
            )
        )
    return classes, indices


def check_classes(classes: Labels, complaint: str) -> None:
    """Refuse too few classes, or too many."""
    if len(classes) < 2:
        raise ValueError(tr(complaint, label=classes.tolist()[0]))
    check_class_count(len(classes))


@retelling
def declared(classes: ArrayLike | None, known: Labels | None) -> Labels:
    """Return the classes of a stream, which its first batch must declare."""
    if classes is None:
        if known is None:
            raise ValueError(
                tr("classes must be passed on the first call to partial_fit")
            )
        return known
    if np.size(classes) == 0:
        raise ValueError(tr("classes is empty"))
    classes, _ = distinct(as_labels(classes))
    check_classes(classes, ONE_DECLARED)
    if known is not None and classes.tolist() != known.tolist():
        raise ValueError(
            tr(
                "classes={classes} is not the same as on the first call, "
                "{known}",
                classes=classes.tolist(),
                known=known.tolist(),
            )
        )
    return classes


def encode_batch(y: Labels, classes: Labels) -> Ints:
    """Return each label's index among the declared ``classes``.

    >>> encode_batch(np.array(["c", "c"]), np.array(["a", "c"])).tolist()
    [1, 1]
    """
    present, indices = distinct(y)
    position = {label: k for k, label in enumerate(classes.tolist())}
    if new := [label for label in present.tolist() if label not in position]:
        raise ValueError(
            tr(
                "y has labels {new} that are not among the declared classes "
                "{classes}",
                new=new[:10],
                classes=classes.tolist(),
            )
        )
    return np.array([position[label] for label in present.tolist()])[indices]


def weighted(
    y: Labels, weights: Floats | None, class_weight: Any, known: Labels | None
) -> Floats:
    """Multiply each row's weight by that of its class.

    ``known`` holds the classes of a stream, of which y may lack some.

    >>> weighted(np.array(["a", "b", "b", "b"]), None, "balanced", None) * 3
    array([6., 2., 2., 2.])
    """
    classes, indices = distinct(y)
    weights = np.ones(len(y)) if weights is None else weights
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(indices, weights)
        each = totals.sum() / np.count_nonzero(totals)
        return weights * (each / np.where(totals > 0, totals, 1))[indices]
    if not isinstance(class_weight, dict):
        raise ValueError(
            tr(
                "class_weight must be None, 'balanced' or a dict from labels "
                "to weights, not {class_weight!r}",
                class_weight=class_weight,
            )
        )
    for label, weight in class_weight.items():
        check_number(f"class_weight[{label!r}]", weight)
    # A fold may lack a class, but a stray label beside a missed one is a slip.
    names = set((classes if known is None else known).tolist())
    if (stray := class_weight.keys() - names) and names - class_weight.keys():
        raise ValueError(
            tr(
                "class_weight names {stray}, but the classes are {classes}",
                stray=list(stray),
                classes=sorted(names),
            )
        )
    factors = [class_weight.get(label, 1.0) for label in classes.tolist()]
    if not any(factors):
        raise ValueError(tr("class_weight is zero for every label in y"))
    return weights * np.array(factors)[indices]
