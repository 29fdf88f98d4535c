import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from linmod import plots

S, Y = [3.0, 2.0, 2.0, 1.0], ["yes", "yes", "no", "no"]
TABLE = pd.DataFrame(
    {"coef": [9, 1, -1], "lower": [8, 0.5, -3], "upper": [10, 1.5, 1]},
    ["intercept", "$ spent", "age"],
)


def dot(line):
    return line.get_xydata()[line.get_markevery()].tolist()


def test_the_roc_curve_slants_through_a_tie_and_marks_its_threshold():
    plots.roc(S, Y, ax := plots.figure(), threshold=1.5)
    corners = [[0, 0], [0, 0.5], [0.5, 1], [1, 1]]
    assert ax.lines[-1].get_xydata().tolist() == corners
    assert dot(ax.lines[-1]) == [[0.5, 1]]


def test_precision_is_drawn_over_the_share_of_positives():
    plots.precision_recall(S, Y, ax := plots.figure(), threshold=2.0)
    guide, curve, marked = ax.lines
    assert_allclose(guide.get_ydata(), 0.5)
    assert_allclose(curve.get_ydata(), [1, 1, 2 / 3, 0.5])
    assert dot(marked) == [[0.5, 1]]
    with pytest.raises(ValueError, match="two classes, but y has 4"):
        plots.precision_recall(S, list("abcd"))


@pytest.mark.parametrize("odds", [False, True])
def test_an_interval_that_holds_zero_has_a_hollow_dot(odds):
    plots.coefficients(TABLE, ax := plots.figure(), odds=odds)
    bars, dots = ax.collections
    ends = np.array(bars.get_segments())[..., 0]
    assert_allclose(np.log(ends) if odds else ends, [[0.5, 1.5], [-3, 1]])
    assert (dots.get_facecolors().min(axis=1) == 1).tolist() == [False, True]
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert labels == [r"\$ spent", "age"]


def test_classes_share_a_row():
    both = pd.concat({"b": TABLE, "c": TABLE})
    plots.coefficients(both, ax := plots.figure(), intercept=True)
    first, second = (dots.get_offsets()[:, 1] for dots in ax.collections[1::2])
    assert_allclose((first + second) / 2, [0, 1, 2], atol=1e-12)
    assert np.all(first < second)
    assert ax.get_legend_handles_labels()[1] == ["b", "c"]
