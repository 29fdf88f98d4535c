import os
from importlib.util import find_spec

import matplotlib.pyplot as plt
import pytest

from linmod.language import set_language

pytest_plugins = ["book.authoring.nbval_figures", "pytester"]

if not find_spec("numba"):  # some platforms have none, and need none
    collect_ignore = [
        "linmod/_fast/lowering.py",
        "tests/fast/test_compiled.py",
    ]

# Not through MPLBACKEND, which the notebooks' kernels would inherit.
plt.switch_backend("agg")


def pytest_collection_finish():
    # The workers have started with it. Kernels and other children have not
    # our filters, and would report matplotlib's files.
    os.environ.pop("PYTHONWARNDEFAULTENCODING", None)


@pytest.fixture(autouse=True)
def fresh_figures_and_language():
    yield
    plt.close("all")
    set_language("en")
