"""The playground's presets, fitted while the book is built."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sphinx.application import Sphinx

from book.site.runtime.playground import METHODS, REACH, VIEW, fit
from linmod import datasets, palette
from linmod.arrays import Floats, Ints

COLORS = palette.CLASS_COLORS[:5]
CAPACITY = 400


class Preset(NamedTuple):
    label: str
    draw: Callable[[], tuple[Floats, Ints]]
    methods: list[str]

    def scene(self) -> dict[str, Any]:
        """Return the points, scaled to fill the panel, and their fits."""
        X, y = self.draw()
        X = X - (X.min(axis=0) + X.max(axis=0)) / 2
        X = np.round(X * 0.88 * REACH / np.abs(X).max(), 2)
        points = np.c_[X, np.maximum(y, 0)].tolist()
        fits = fit(points, self.methods)
        return {"points": points, "methods": self.methods, "fits": fits}


PRESETS = {
    "outliers": Preset("Outliers", datasets.outliers, ["squares", "logistic"]),
    "masking": Preset("Masking", datasets.masking, ["squares", "logistic"]),
    "cycle": Preset("Cyclic votes", datasets.cyclic_votes, ["votes", "ovo"]),
    "tilted": Preset("Tilted clusters", datasets.tilted, ["means", "fisher"]),
    "margin": Preset(
        "Widest margin",
        partial(datasets.separable, 40, margin=0.15),
        ["pla", "widest"],
    ),
}


def describe(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    """Give playground.html its menus, and its script the set-up."""
    if page != "playground":
        return
    setup = {
        "reach": REACH,
        "view": VIEW,
        "capacity": CAPACITY,
        "colors": COLORS,
        "methods": list(METHODS),
        "presets": {name: preset.scene() for name, preset in PRESETS.items()},
    }
    context["playground"] = {
        "colors": COLORS,
        "contested": palette.CONTESTED_COLOR,
        "methods": METHODS,
        "presets": PRESETS,
        "setup": json.dumps(setup),
    }
