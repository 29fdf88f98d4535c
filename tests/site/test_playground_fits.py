"""The playground's Python, tried here without a browser."""

import json
from itertools import product

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.svm import SVC

from book.site.playground import PRESETS
from book.site.runtime.playground import METHODS, VIEW, fit
from linmod import datasets
from linmod.geometry import area
from linmod.multiclass import CONTESTED

AWKWARD = {
    "a point a class": [[0, 0, 1], [1, 1, 4]],
    "all in one place": [[1, 1, 0], [1, 1, 1], [1, 1, 2]],
    "on a line": [[k, k, k] for k in range(5)],
    "equal means": [[-1, 0, 0], [1, 0, 0], [0, -1, 3], [0, 1, 3]],
    "in the corners": [[-5, -5, 0], [5, 5, 0], [-5, 5, 1], [5, -5, 2]],
}


def areas(result):
    total = {}
    for k, polygon in result["regions"]:
        total[k] = total.get(k, 0) + area(np.array(polygon))
    return total


@pytest.mark.parametrize(("method", "K"), list(product(METHODS, [2, 3, 5])))
def test_a_point_is_wrong_just_when_outside_its_class_region(method, K):
    X, y = datasets.ring(K, 30, spread=2.0)
    X, y = X / 2, y + 5 - K
    (result,) = fit(np.c_[X, y].tolist(), [method])
    drawn = np.full(len(y), 99)
    for k, polygon in result["regions"]:
        drawn[Path(polygon).contains_points(X)] = k
    assert 99 not in drawn
    # Beside a flat score, the line s = -1 is a boundary with points on it.
    tied = [
        n
        for _, level, (a, b) in result["margins"]
        for n, x in enumerate(X)
        if level < 0 and abs(area(np.array([a, b, x]))) < 0.003
    ]
    differ = set(np.flatnonzero(drawn != y)) ^ set(result["wrong"])
    assert differ <= set(tied)


@pytest.mark.parametrize("points", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize("method", METHODS)
def test_regions_tile_the_panel_on_awkward_points(method, points):
    (result,) = json.loads(json.dumps(fit(points, [method]), allow_nan=False))
    assert sum(areas(result).values()) == pytest.approx(4 * VIEW**2, abs=0.05)


@pytest.mark.parametrize("points", [[], [[0, 0, 2], [1, 1, 2]]])
def test_under_two_classes_there_is_no_fit(points):
    assert fit(points, ["squares", "ovo"]) == [None, None]


def test_nearest_mean_is_the_nearest_mean():
    X, y = datasets.gaussians([[-1, 0], [1, 1], [0, -1]], [10, 40, 90])
    means = np.array([X[y == k].mean(axis=0) for k in range(3)])
    nearest = np.linalg.norm(X[:, None] - means, axis=-1).argmin(axis=1)
    (result,) = fit(np.c_[X, y].tolist(), ["means"])
    assert result["wrong"] == np.flatnonzero(nearest != y).tolist()


@pytest.mark.parametrize("name", ["outliers", "masking", "tilted"])
def test_a_presets_first_method_fails_where_its_second_does_not(name):
    first, second = PRESETS[name].scene()["fits"]
    assert len(first["wrong"]) >= len(second["wrong"]) + 5


def test_the_cyclic_preset_has_a_tie_that_summed_scores_break():
    tied, broken = map(areas, PRESETS["cycle"].scene()["fits"])
    assert tied[CONTESTED] > 0.5
    assert CONTESTED not in broken


def test_least_squares_recovers_once_the_outliers_are_erased():
    scene = PRESETS["outliers"].scene()
    squares, logistic = fit(scene["points"][:-12], scene["methods"])
    assert abs(len(squares["wrong"]) - len(logistic["wrong"])) <= 1


@pytest.mark.parametrize("K", [2, 3, 5])
def test_margins_and_support_vectors_are_those_of_scikit_learn(K):
    X, y = datasets.ring(K, 20, spread=0.8)
    y = y + 5 - K
    (result,) = fit(np.c_[X, y].tolist(), ["svm"])
    peers = {
        k: SVC(kernel="linear", tol=1e-8).fit(X, y == k) for k in np.unique(y)
    }
    edges = [(k, level) for k, level, _ in result["margins"]]
    assert edges == list(product(peers, [1] if K == 2 else [1, -1]))
    for k, level, ends in result["margins"]:
        scores = peers[k].decision_function(ends)
        assert scores == pytest.approx([level, level], abs=0.01)
    support = {n for peer in peers.values() for n in peer.support_}
    assert result["support"] == sorted(support)


@pytest.mark.parametrize("half", [0.02, 0.5, 4])
def test_the_widest_margin_reaches_just_to_the_nearest_points(half):
    points = [[-half, 0, 1], [half, 0, 3], [-5, 1, 1], [5, -2, 3]]
    (result,) = fit(points, ["widest"])
    assert result["support"] == [0, 1]
    edges = {k: [x for x, _ in ends] for k, _, ends in result["margins"]}
    assert edges == {1: [-half, -half], 3: [half, half]}


def test_only_support_vectors_hold_the_presets_margin():
    scene = PRESETS["margin"].scene()
    pla, widest = scene["fits"]
    assert pla["wrong"] == widest["wrong"] == []
    (alone,) = fit([scene["points"][n] for n in widest["support"]], ["widest"])
    assert len(widest["support"]) <= 3
    assert alone["margins"] == widest["margins"]


@pytest.mark.parametrize("method", ["svm", "widest"])
def test_a_class_whose_best_w_is_zero_has_no_margin(method):
    (result,) = fit(PRESETS["masking"].scene()["points"], [method])
    assert {k for k, *_ in result["margins"]} == {0, 2}


@pytest.mark.parametrize("method", ["svm", "widest"])
def test_of_two_flat_scores_the_first_takes_the_region(method):
    X, y = datasets.gaussians(
        [[-4, 0], [-1, 0], [1, 0], [4, 0]], 20, covariance=0.1
    )
    (result,) = fit(np.c_[X, y].tolist(), [method])
    assert areas(result).keys() == {0, 1, 3}
