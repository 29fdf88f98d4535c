import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linmod
from linmod._fast import compiled
from linmod.perceptron import pla, pla_pass
from linmod.sgd import sgd, sgd_pass


@pytest.mark.parametrize(
    ("train", "loop", "options"),
    [
        (pla, pla_pass, {"order": "shuffled"}),
        (sgd, sgd_pass, {"decay": 0.1}),
        (sgd, sgd_pass, {"alpha": 0.5}),
    ],
)
def test_compiling_changes_no_step(train, loop, options):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 26))[:, ::2], rng.choice([-1, 1], 60)
    twin = compiled._compiled(loop)
    plain, quick = (
        train(X, y, max_epochs=4, seed=0, one_pass=one, **options)
        for one in (loop, twin)
    )
    assert twin.signatures
    assert quick.n_updates == plain.n_updates
    assert_allclose(quick.augmented(), plain.augmented(), rtol=1e-12)


def every_kind_of_update(X, y, w, rows):
    for n in rows:
        shrink = 0.01 * w
        w -= 0.1 * (w * X[n]) * X[n]
        w += y[n] * X[n] / 3
        w -= shrink * 0.7
        w += 0.1 * y[n]
        w *= 0.9


def test_a_compiled_update_has_every_digit_of_the_interpreted_one():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50, 37)), rng.choice([-1.0, 1], 50)
    plain, quick = np.ones((2, 37))
    every_kind_of_update(X, y, plain, np.arange(50))
    compiled._compiled(every_kind_of_update)(X, y, quick, np.arange(50))
    assert_array_equal(quick, plain)


def test_a_compiled_update_allocates_nothing():
    X, y = np.ones((1000, 5000)), np.resize([1.0, -1], 1000)
    arguments = X, y, np.zeros(5000), np.arange(1000)
    loop = compiled._compiled(pla_pass)
    assert loop(*arguments) == 1000
    tracemalloc.start()
    loop(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X[0].nbytes


def test_a_compiled_update_of_the_wrong_shape_is_refused():
    def without_bias(X, y, w, rows):
        w += y[0] * X[0, 1:]

    with pytest.raises(ValueError, match="shape of w"):
        compiled._compiled(without_bias)(np.eye(3), *np.ones((3, 3)))


def printed_by(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(
        command, encoding="utf-8", **options
    ).split()


def test_a_small_fit_does_not_load_the_compiler():
    code = """
import sys, numpy as np, linmod
X, y = np.random.default_rng(0).random((150, 4)), np.resize([-1, 1], 150)
linmod.Perceptron().fit(X, y), linmod.SGDLogisticRegression().fit(X, y)
print("numba" in sys.modules)
"""
    assert printed_by(code, stderr=subprocess.DEVNULL) == ["False"]


def test_a_large_fit_does_not_need_the_compiler():
    code = """
import sys
sys.modules["numba"] = None
import numpy as np, linmod
X = np.random.default_rng(0).normal(size=(50_000, 3))
print(linmod.SGDLogisticRegression().fit(X, X[:, 0] > 0).score(X, X[:, 0] > 0))
"""
    assert float(*printed_by(code)) > 0.97


FIRST_WEIGHTS = """
import sys, warnings, numpy as np, linmod
warnings.simplefilter("ignore")
for N in (20, 250_000):
    X, y = np.zeros((N, 1)), np.arange(N) == 0
    X[0] = 1
    pla = linmod.Perceptron(max_updates=1)
    sgd = linmod.SGDLogisticRegression(
        learning_rate=1, order="cyclic", max_epochs=1
    )
    print(pla.fit(X, y).coef_.item(), sgd.fit(X, y).coef_.item())
print("numba" in sys.modules)
"""


def test_an_edit_shows_at_every_size_and_nothing_is_written(tmp_path):
    package = tmp_path / "linmod"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(linmod.__file__).parent, package, ignore=ignore)
    files = set(tmp_path.rglob("*"))
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path))
    environment = os.environ | home | {"PYTHONDONTWRITEBYTECODE": "1"}

    def weights():
        return printed_by(FIRST_WEIGHTS, cwd=tmp_path, env=environment)

    def edit(name, old, new):
        source = (package / name).read_text("utf-8")
        (package / name).write_text(source.replace(old, new), "utf-8")

    assert weights() == ["1.0", "0.5"] * 2 + ["True"]
    edit("perceptron.py", "w += y[n]", "w += 3 * y[n]")
    edit("losses.py", "return 1 / (1 + np.e", "return 4 / (1 + np.e")
    assert weights() == ["3.0", "2.0"] * 2 + ["True"]
    assert set(tmp_path.rglob("*")) == files


def test_an_edit_that_does_not_compile_is_interpreted(monkeypatch):
    def counting_pass(X, y, w, rows):
        visits.extend(rows)
        return pla_pass(X, y, w, rows)

    monkeypatch.setattr(compiled, "VISITS_BEFORE_COMPILING", 0)
    visits, loop = [], compiled.quickest(counting_pass)
    with pytest.warns(UserWarning, match="cannot compile counting_pass"):
        run = pla([[2.0, 1.0], [0.0, 1.0]], [1, -1], one_pass=loop)
    assert run.converged
    assert visits[:2] == [0, 1]
