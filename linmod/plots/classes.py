"""Which colour, marker and name a class gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linmod.language import tr
from linmod.palette import CLASS_COLORS, CLASS_MARKERS


@dataclass(frozen=True)
class ClassStyle:
    """How the class with this label is drawn."""

    label: Any
    name: str
    index: int

    @property
    def color(self) -> str:
        return CLASS_COLORS[self.index % len(CLASS_COLORS)]

    @property
    def marker(self) -> str:
        # Each round of the colours pairs them with other markers.
        shift = self.index // len(CLASS_COLORS)
        return CLASS_MARKERS[(self.index + shift) % len(CLASS_MARKERS)]


def class_styles(labels: ArrayLike) -> list[ClassStyle]:
    """Return a style for each distinct label, in sorted order.

    A small integer keeps its style whichever other classes are present,
    and -1 shares that of 0.

    >>> [(style.name, style.index) for style in class_styles([2, 0, 2])]
    [('class 0', 0), ('class 2', 2)]
    """
    distinct = np.unique(np.asarray(labels))
    values = distinct.tolist()
    if distinct.dtype.kind in "iuf":
        if values == [-1, 1] or values == [-1]:
            return [
                ClassStyle(y, f"y = {y:+.0f}".replace("-", "−"), int(y > 0))
                for y in values
            ]
        if set(values) <= set(range(len(CLASS_COLORS))):
            return [
                ClassStyle(k, tr("class {k}", k=int(k)), int(k))
                for k in values
            ]
    return [ClassStyle(k, str(k), i) for i, k in enumerate(values)]


def class_names(labels: ArrayLike, names: Sequence[str]) -> dict[Any, str]:
    """Map each named class to its name, even if ``labels`` lacks the class.

    >>> class_names([2, 0], ["low", "middle", "high"])
    {0: 'low', 1: 'middle', 2: 'high'}
    """
    present = np.unique(np.asarray(labels)).tolist()
    codings: list[Sequence[Any]] = [names, present, range(len(names)), (-1, 1)]
    for classes in codings:
        if len(classes) == len(names) and set(present) <= set(classes):
            return dict(zip(classes, names, strict=True))
    raise ValueError(
        tr(
            "Cannot match {count} names to the labels {present}. Give one "
            "name for each class, and pass all the labels as classes=.",
            count=len(names),
            present=present,
        )
    )


def classes_of(classifier: Any) -> Any:
    """Return the labels that a fitted classifier can predict, sorted.

    >>> from linmod.linear import Linear
    >>> classes_of(Linear(np.ones(2))).tolist()
    [-1, 1]
    """
    if hasattr(classifier, "classes_"):
        return classifier.classes_
    scores = classifier.decision_function(np.zeros((1, 2)))
    return np.arange(scores.shape[1]) if scores.ndim == 2 else np.r_[-1, 1]
