"""A pytest plugin that compares the figures that nbval leaves out.

It reads the outputs of nbval's own run, so no notebook runs twice.
"""

from base64 import b64decode
from collections.abc import Generator
from hashlib import sha256
from io import BytesIO

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from nbformat import NotebookNode
from nbval.plugin import IPyNbCell
from numpy.typing import NDArray
from PIL import Image, ImageChops
from scipy.ndimage import maximum_filter, minimum_filter

from book.authoring.notebooks import outputs
from linmod.plots import theme

# Room for antialiasing, but not for one moved marker or changed digit.
SHADE_TOLERANCE = 0.2
PIXEL_TOLERANCE = 20

# What lettering() gives where the stored figures were drawn. Where it gives
# anything else, marks may move by so many pixels; text is mostly grey.
STORED_LETTERING = "057d0f93c21a"
COLOUR_REACH = 2
GREY_REACH = 6
# The reach hides all but the tips of a small marker that has moved.
COLOUR_TOLERANCE = 5


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    yield
    if isinstance(item, IPyNbCell):
        stored = outputs(item.cell, "image/png")
        fresh = outputs(NotebookNode(outputs=item.test_outputs), "image/png")
        for old, new in zip(stored, fresh, strict=True):
            if fault := difference(old, new):
                item.raise_cell_error(f"The figure has changed: {fault}.")


def difference(stored: str, fresh: str) -> str:
    """Say how two base64 PNG images differ, if beyond the tolerance."""
    old, new = (
        Image.open(BytesIO(b64decode(png))).convert("RGBA")
        for png in (stored, fresh)
    )
    fault = exact_difference(old, new)
    if fault and lettering() != STORED_LETTERING:
        return difference_but_for_lettering(old, new)
    return fault


def exact_difference(old: Image.Image, new: Image.Image) -> str:
    if old.size != new.size:
        return f"its size was {old.size} and is {new.size}"
    gaps = np.asarray(ImageChops.difference(old, new))
    beyond = gaps >= round(255 * SHADE_TOLERANCE)
    # A pixel's four channels, read as one number.
    return _verdict(beyond.view(np.uint32) != 0)


def difference_but_for_lettering(old: Image.Image, new: Image.Image) -> str:
    """Allow for text of another shape, and for the layout that it shifts."""
    if np.abs(np.subtract(old.size, new.size)).max() <= GREY_REACH:
        new = new.resize(old.size)
    if old.size != new.size:
        return exact_difference(old, new)
    shades = _shades(old), _shades(new)
    tints = (s[..., :3] - s[..., :3].mean(-1, keepdims=True) for s in shades)
    in_colour = _unmatched(*tints, reach=COLOUR_REACH)
    in_any = _unmatched(*shades, reach=GREY_REACH)
    return _verdict(in_colour, COLOUR_TOLERANCE) or _verdict(in_any)


def lettering() -> str:
    """Fingerprint the way that text is drawn here."""
    with rc_context():
        theme.setup()
        figure = Figure(figsize=(4, 1), dpi=200)
        figure.text(0, 0.2, "Class 0123456789, 类别\n$E_{in}(w^2)$")
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    return sha256(canvas.buffer_rgba()).hexdigest()[:12]


def _shades(image: Image.Image) -> NDArray[np.floating]:
    return np.asarray(image, np.float32) / 255


def _unmatched(*pair: NDArray[np.floating], reach: int) -> NDArray[np.bool_]:
    """Mark each pixel that is unlike all the other image's within reach."""
    size = (2 * reach + 1, 2 * reach + 1, 1)
    beyond = [
        np.maximum(
            one - maximum_filter(other, size),
            minimum_filter(other, size) - one,
        )
        for one, other in (pair, pair[::-1])
    ]
    return np.max(beyond, axis=(0, -1)) > SHADE_TOLERANCE


def _verdict(
    changed: NDArray[np.bool_], allowed: int = PIXEL_TOLERANCE
) -> str:
    count = changed.sum()
    return f"{count} pixels differ" if count > allowed else ""
