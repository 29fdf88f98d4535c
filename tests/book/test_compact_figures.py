from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageColor

from book.authoring.figures import compact
from book.authoring.nbval_figures import SHADE_TOLERANCE
from linmod.palette import CLASS_COLORS


def pixels(png):
    image = Image.open(BytesIO(b64decode(png)))
    return np.asarray(image.convert("RGBA"), dtype=int)


def stored(figure, **options):
    file = BytesIO()
    figure.savefig(file, format="png", dpi=200, **options)
    return b64encode(file.getvalue()).decode()


@pytest.fixture(scope="module")
def busy():
    """A gradient, translucent dots, and a speck of each class's colour."""
    figure, rng = Figure(figsize=(6, 3)), np.random.default_rng(0)
    left, right = figure.subplots(1, 2)
    figure.colorbar(left.imshow(np.arange(900).reshape(30, 30), cmap="RdBu"))
    for color in CLASS_COLORS[:3]:
        right.scatter(*rng.normal(size=(2, 300)), color=color, alpha=0.35)
    right.scatter(np.linspace(-3, 3, 10), [4] * 10, s=1, color=CLASS_COLORS)
    return stored(figure)


def test_a_busy_figure_halves_and_leaves_nbval_most_of_its_tolerance(busy):
    small = compact(busy)
    assert len(small) < len(busy) / 2
    error = np.abs(pixels(small) - pixels(busy)).max() / 255
    assert error < SHADE_TOLERANCE / 2


def test_white_and_the_class_colours_stay_exact(busy):
    before, after = pixels(busy), pixels(compact(busy))
    for color in "white", *CLASS_COLORS:
        where = (before == ImageColor.getcolor(color, "RGBA")).all(axis=-1)
        assert where.any()
        assert (after[where] == before[where]).all(), color


def test_a_figure_of_few_colours_loses_nothing_not_even_transparency():
    figure = Figure(figsize=(1, 1))
    figure.text(0.2, 0.2, "text")
    png = stored(figure, transparent=True)
    assert np.array_equal(pixels(compact(png)), pixels(png))
