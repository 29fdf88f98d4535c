"""The playground's Python, tried here without a browser."""

import json
from itertools import product

import numpy as np
import pytest
from matplotlib.path import Path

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
    assert np.flatnonzero(drawn != y).tolist() == result["wrong"]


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
