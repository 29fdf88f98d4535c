import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linmod import (
    LeastSquaresClassifier,
    LogisticRegression,
    OneVsAll,
    OneVsOne,
    datasets,
    palette,
    plots,
)
from linmod.linear import Linear
from linmod.multiclass import claims
from linmod.plots.plane import TINT


def colour_at(ax, x):
    ax.figure.canvas.draw()
    image = np.asarray(ax.figure.canvas.buffer_rgba())
    column, row = ax.transData.transform(x).astype(int)
    return image[-row, column, :3] / 255


def tint(k):
    return 1 - TINT + TINT * np.array(to_rgb(palette.CLASS_COLORS[k]))


@pytest.fixture
def ax():
    plots.setup("zh")
    return plots.figure()


def test_exact_regions_take_their_class_colours(ax):
    strips = Linear(np.array([[-1.0, 0, 1], [0, 0, 0]]), np.array([-2, 0, -2]))
    plots.decision(strips, [[0, 0]], [1], ax, box=(-4, 4, -2, 2))
    for k, x1 in enumerate([-3, 0, 3]):
        assert_allclose(colour_at(ax, [x1, 1]), tint(k), atol=0.01)
    edges = ax.lines[0].get_xdata()
    assert sorted(edges[np.isfinite(edges)]) == [-2, -2, 2, 2]


def test_our_estimators_get_an_exact_boundary(ax):
    X, y = [[0, 0], [0, 2], [4, 0], [4, 2]], ["a", "a", "b", "b"]
    plots.decision(LeastSquaresClassifier().fit(X, y), X, y, ax)
    edge = ax.lines[0].get_xdata()
    assert_allclose(edge[np.isfinite(edge)], [2, 2])
    assert_allclose(colour_at(ax, [3, 1]), tint(1), atol=0.01)


def test_any_classifier_is_drawn_with_its_column_names(ax):
    X = pd.DataFrame({"长度": [0.0, 4.0], "$5-$10": [0.0, 4.0]})
    y = ["$1-$2", "_其他"]
    plots.decision(KNeighborsClassifier(1).fit(X, y), X, y, ax)
    plots.legend()
    assert_allclose(colour_at(ax, [1, 0.3]), tint(0), atol=0.01)
    assert_allclose(colour_at(ax, [3, 3.7]), tint(1), atol=0.01)
    legend = [text.get_text() for text in ax.figure.legends[0].texts]
    assert legend == [r"\$1-\$2", " _其他"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("长度", r"\$5-\$10")


def test_ambiguous_regions_are_named_in_the_chosen_language(ax):
    model = Linear(np.eye(2), -0.5)
    plots.ambiguous_regions(
        model, lambda X: claims(model.decision_function(X)), ax
    )
    assert set(ax.get_legend_handles_labels()[1]) == {"无人认领", "多方争夺"}


def test_confusion_puts_true_classes_in_rows(ax):
    plots.confusion(["a", "a", "a", "b"], ["a", "b", "b", "b"], ax)
    counts = {text.get_position(): text.get_text() for text in ax.texts}
    assert counts == {(0, 0): "1", (1, 0): "2", (1, 1): "1"}


def test_band_draws_the_median(ax):
    plots.band([1, 2], [[0, 5], [1, 6], [90, 70]], ax)
    assert ax.lines[0].get_ydata().tolist() == [1, 6]


def test_more_than_two_features_are_refused():
    with pytest.raises(ValueError, match=r"shape \(150, 2\)"):
        plots.points(datasets.iris().X, datasets.iris().y, plt.gca())


# The class changes at a = 2, whatever b is.
FRAME = pd.DataFrame({"a": [0.0, 0, 4, 4], "b": [0.0, 4, 0, 4]})
SWAPPED, LABELS = FRAME[["b", "a"]], [0, 0, 1, 1]


@pytest.mark.parametrize(
    "model",
    [
        LeastSquaresClassifier(),
        OneVsAll(LeastSquaresClassifier()),
        OneVsOne(LeastSquaresClassifier()),
        make_pipeline(StandardScaler(), KNeighborsClassifier(1)),
    ],
)
def test_regions_follow_the_columns_by_name(ax, model):
    plots.decision(model.fit(FRAME, LABELS), SWAPPED, LABELS, ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("b", "a")
    assert_allclose(colour_at(ax, [3, 1]), tint(0), atol=0.01)
    assert_allclose(colour_at(ax, [1, 3]), tint(1), atol=0.01)
    edge = ax.lines[0].get_ydata()
    assert_allclose(edge[np.isfinite(edge)], 2, atol=0.02)


def test_later_layers_follow_the_columns_of_the_points(ax):
    model = LogisticRegression(alpha=1.0).fit(FRAME, LABELS)
    plots.points(SWAPPED, LABELS, ax)
    ax.set(xlabel="renamed")
    plots.probability(model, ax)
    (r0, _, b0), (r1, _, b1) = colour_at(ax, [3, 0.5]), colour_at(ax, [1, 3.5])
    assert b0 > r0 and r1 > b1
    plots.boundary(model, ax)
    assert_allclose(ax.lines[0].get_ydata()[1:3], 2, atol=1e-3)
    plots.points(FRAME[2:3], [1], ax)
    plots.highlight(FRAME[2:3], ax)
    plots.highlight(FRAME.iloc[2], ax)
    for layer in ax.collections[-3:]:
        assert layer.get_offsets().tolist() == [[0, 4]]
    plots.arrow([0, 0], FRAME.iloc[2], ax)
    assert ax.texts[0].xy == (0, 4)


def test_cleared_axes_forget_their_columns(ax):
    plots.points(SWAPPED, LABELS, ax)
    ax.clear()
    plots.points(FRAME, LABELS, ax)
    assert ax.get_xlabel() == "a"


@pytest.mark.parametrize(
    ("fitted_on", "complaint"),
    [
        (FRAME.rename(columns={"b": "c"}), r"fitted on \['a', 'c'\]"),
        (FRAME.assign(c=[1, 2, 3, 5]), "2 features, not 3"),
    ],
)
def test_a_classifier_of_other_features_is_refused(ax, fitted_on, complaint):
    model = LeastSquaresClassifier().fit(fitted_on, LABELS)
    plots.setup("en")
    with pytest.raises(ValueError, match=complaint):
        plots.decision(model, FRAME, LABELS, ax)


def test_one_vs_all_gets_exact_regions(ax):
    X, y = [[0, 0], [4, 0], [0, 4]], [0, 1, 2]
    plots.decision(OneVsAll(LeastSquaresClassifier()).fit(X, y), X, y, ax)
    corners = ax.patches[0].get_xy()
    assert np.abs(corners - 4 / 3).max(axis=1).min() < 1e-9


@pytest.mark.parametrize("features", [[0, 12], [12, 0]])
def test_alcohol_against_proline_fills_the_figure(ax, features):
    X, y = datasets.wine().X[:, features], datasets.wine().y
    plots.decision(LeastSquaresClassifier().fit(X, y), X, y, ax)
    ax.figure.canvas.draw()
    assert (ax.bbox.size > 0.7 * ax.figure.bbox.size).all()


@pytest.mark.parametrize(
    ("corner", "options", "aspect"),
    [
        ([4, 1], {}, 1),
        ([6, 1], {}, "auto"),
        ([1, 2], {}, 1),
        ([1, 4], {}, "auto"),
        ([1, 99], {"box": (0, 99, 0, 99)}, 1),
        ([1, 99], {"equal": True}, 1),
        ([1, 1], {"equal": False}, "auto"),
    ],
)
def test_one_scale_holds_where_it_is_usable(ax, corner, options, aspect):
    plots.points([[0, 0], corner], [0, 1], ax, **options)
    assert ax.get_aspect() == aspect


def test_probability_refuses_three_classes(ax):
    fitted = LogisticRegression(alpha=1.0).fit(FRAME, [0, 1, 2, 2])
    for model in fitted, Linear(np.ones((2, 3))):
        plots.setup("en")
        with pytest.raises(ValueError, match="2 classes, not 3"):
            plots.probability(model, ax)


def test_probability_takes_a_score_for_each_of_two_classes(ax):
    shades = plots.probability(Linear(np.array([[1.0, 3], [5, 5]])), ax)
    assert_allclose([shades.zmin, shades.zmax], [0.5, 1 / (1 + np.exp(-2))])


def test_probability_shades_in_the_colours_of_its_classes(ax):
    model = LogisticRegression(alpha=1.0).fit(FRAME, [1, 1, 2, 2])
    ends = plots.probability(model, ax).cmap([0.0, 1.0])[:, :3]
    assert_allclose(ends, list(map(to_rgb, palette.CLASS_COLORS[1:3])))


@pytest.mark.parametrize(
    ("first", "last", "options"),
    [
        (0, 2, {}),
        (0.0, 2.0, {}),
        ("low", "high", {}),
        (1, 3, {"classes": [1, 2, 3]}),
    ],
)
def test_an_absent_class_keeps_its_name(first, last, options):
    left, right = plots.figure(2)
    y, names = [first, last, last], ["low", "middle", "high"]
    plots.confusion(y, [first, first, first], left, names=names, **options)
    assert [tick.get_text() for tick in left.get_yticklabels()] == names
    counts = {text.get_position(): text.get_text() for text in left.texts}
    assert counts == {(0, 0): "1", (0, 2): "2"}
    plots.points(np.eye(3, 2), y, right, names=names, **options)
    sizes = {c.get_label(): len(c.get_offsets()) for c in right.collections}
    assert (sizes["low"], sizes["high"]) == (1, 2)


def test_a_lone_sign_keeps_its_name(ax):
    plots.confusion([-1], [-1], ax, names=["no", "yes"])
    assert ax.images[0].get_array().tolist() == [[1, 0], [0, 0]]


def test_names_that_cannot_be_matched_are_refused(ax):
    plots.setup("en")
    with pytest.raises(ValueError, match="3 names.*classes="):
        plots.confusion(["a", "c"], ["a", "c"], ax, names=["A", "B", "C"])
