"""What flatters a cross-validated error is reported, or kept out."""

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

from linmod import LogisticRegression, datasets, own_data
from linmod.own_data import DataWarning
from linmod.plots.lessons.own_data import recordings
from tests.own_data.samples import N, rows, with_column, written


def error(data):
    steps = own_data.pipeline(LogisticRegression(alpha=1))
    return 1 - cross_val_score(steps, data.X, data.y, cv=data.folds()).mean()


def test_groups_are_suggested_and_held_out_whole():
    file = recordings(40, seed=0)
    with pytest.warns(
        DataWarning, match="40 values in 240 .*groups='patient'"
    ):
        by_row = own_data.prepare(file, "ill", ignore=["patient"])
    data = own_data.prepare(file, "ill", groups="patient")
    assert "patient" not in data.X
    folds = data.folds()
    for train, test in folds:
        assert not set(data.groups[train]) & set(data.groups[test])
    assert sorted(np.concatenate([t for _, t in folds])) == list(range(240))
    assert error(data) > error(by_row) + 0.08


@pytest.mark.parametrize(
    ("group", "message"),
    [
        (lambda n: "" if n == 4 else n // 3, "no group for row 6"),
        (lambda n: n % 4, "has 4 groups"),
        (lambda n: "Pp"[n == 4] + str(n // 3), "look like one category"),
    ],
)
def test_unusable_groups(read, group, message):
    with pytest.raises(ValueError, match=message):
        read(with_column("ID", group), groups="ID")


def test_copied_rows_are_reported_and_share_a_fold(read):
    with pytest.warns(DataWarning, match="58; row 62 is the same as row 2"):
        data = read(written(rows() * 2))
    for _, test in data.folds():
        assert set(test[test < 58] + 58) == set(test[test >= 58])


def test_one_copy_among_measurements_is_reported(read):
    table = np.c_[np.random.default_rng(0).random((N, 3)), np.arange(N) % 2]
    with pytest.warns(DataWarning, match="row 62 is the same as row 9"):
        read(written([*table.tolist(), table[7].tolist()]))


def test_rows_equal_by_chance_are_only_counted(read):
    body = [["ab"[n % 2], "xyz"[n % 3], n % 5 % 2] for n in range(N)]
    data = read(written(body, ["c", "d", "品种"]))
    assert "rows equal to an earlier one | 48" in repr(data)


@pytest.mark.parametrize(
    "value",
    [
        lambda n: ["cured", "ill", "dead"][n % 3],
        lambda n: n % 3 + n / 100 + 0.0001,
        lambda n: [7, 2, 5][n % 3] + 10 * (n % 2),
        lambda n: ["", 1.5, 2.5][n % 3],
    ],
    ids=["word", "measurement", "code", "gap"],
)
def test_a_column_that_gives_the_label_away(read, value):
    with pytest.warns(DataWarning, match="'c' alone gives the label away"):
        data = read(with_column("c", value))
    assert len(data.notes) == 1


def test_good_features_are_no_leak(read):
    birds = datasets.penguins_frame().to_csv(index=False)
    assert read(birds, "species").notes == []


def test_a_class_within_one_group_is_refused(read):
    body = [[f"P{n // 5}", n * 0.37 % 1, int(n < 5)] for n in range(40)]
    with pytest.raises(ValueError, match="class 1 occurs only in .*'P0'"):
        read(written(body, ["patient", "x", "y"]), "y", groups="patient")
