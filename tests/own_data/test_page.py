"""The page, edited as its text says and run on a reader's file."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from book.authoring import notebooks
from linmod import plots
from linmod.plots.lessons.choosing_a_classifier import confusion
from linmod.plots.lessons.own_data import frame_table, rare_class
from tests.own_data.samples import HEADER, rows, written


def run_page(language, options):
    page = notebooks.cells(notebooks.read("own-data", language), "code")
    code = "\n".join(c.source for c in page if "recordings" not in c.source)
    code = code[: code.index("by_rows")]
    for old, new in {
        r"figures.example_folder\(\)": '"."',
        r"label=.*\)": f"{options})",
        r"reference = .*": "reference = {}",
    }.items():
        code, count = re.subn(old, new, code)
        assert count == 1
    exec(code, scope := {})
    return scope


@pytest.mark.filterwarnings("ignore:.*(gap|缺失值):UserWarning")
@pytest.mark.parametrize(
    ("language", "labels"),
    [("en", ["0", "1"]), ("zh", ["甲等", "$5-$10", "<b>"])],
)
def test_the_template(language, labels, save, tmp_path, monkeypatch):
    body = [
        [*r[:3], labels[n // 2 % len(labels)]] for n, r in enumerate(rows())
    ]
    save(written(body, delimiter=";").encode("gbk"), "birds.csv")
    save(written([row[:3] for row in body[:3]], HEADER[:3]), "new.csv")
    monkeypatch.chdir(tmp_path)
    with plt.rc_context():
        scope = run_page(language, 'label="品种"')
        # A missing glyph or a collapsed layout would warn while drawing.
        for number in plt.get_fignums():
            plt.figure(number).canvas.draw()
    answers = pd.read_csv("answers.csv", dtype=str)
    assert answers["row"].tolist() == ["2", "3", "4"]
    assert set(answers["prediction"]) <= set(labels)
    html = frame_table(scope["table"])._repr_html_()
    assert "<th>品种" in html
    assert "&lt;i&gt;" in html
    assert "<i>" not in html


@pytest.mark.filterwarnings("ignore:Rows of one group")
def test_a_rare_class_that_some_folds_lack(save, tmp_path, monkeypatch):
    noise = np.random.default_rng(0).normal(size=90).round(4)
    body = [[f"P{n // 3}", x, int(n < 9)] for n, x in enumerate(noise)]
    save(written(body, ["patient", "x", "ill"]), "birds.csv")
    save("x\n0.5\n", "new.csv")
    monkeypatch.chdir(tmp_path)
    with plt.rc_context():
        scope = run_page("en", 'label="ill", groups="patient"')
    assert np.isfinite(scope["search"].cv_results_["mean_test_score"]).all()
    compared = map(scope.get, ["predicted", "scores", "folds"])
    baseline, *_ = rare_class(scope["data"].y, *compared).rows
    assert baseline[-1] == "0.50"


def test_recall_and_auc_are_those_of_the_rarest_class():
    y = np.array(list("aabbb"))
    predicted = np.array(list("abbbb"))
    scores = np.array([-1, 2, 1, 3, 4])
    table = rare_class(y, {"m": predicted}, {"m": scores}, [([], range(5))])
    assert table.headings[2] == "recall of a"
    assert table.rows == [["m", "0.20", "0.50", "0.83"]]


@pytest.mark.parametrize(
    "names",
    [
        [
            f"第{k}种名字特别特别长的企鹅（南极半岛西侧的群落）"
            for k in "一二三"
        ],
        [f"a very long description of class {k}, " * 2 for k in "abc"],
        [f"类别{k}" for k in range(25)],
    ],
)
def test_labels_of_the_confusion_matrix_stay_apart(names):
    with plt.rc_context():
        plots.setup("en")
        confusion(names, names)
        plt.gcf().canvas.draw()
        for ticks in plt.gca().get_xticklabels(), plt.gca().get_yticklabels():
            boxes = [tick.get_window_extent() for tick in ticks]
            assert {box.count_overlaps(boxes) for box in boxes} == {1}
            assert min(box.min.min() for box in boxes) >= 0


def test_numbered_classes_are_drawn_in_order():
    confusion([10, 10, 2, 1], [10, 10, 2, 1])
    ax = plt.gca()
    assert [t.get_text() for t in ax.get_yticklabels()] == ["1", "2", "10"]
    assert ax.texts[-1].get_text() == "2"
