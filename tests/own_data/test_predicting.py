"""New rows are read as the training rows were."""

import pickle
from io import BytesIO, StringIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import cross_val_predict

from linmod import LeastSquaresClassifier, LogisticRegression, own_data
from linmod.own_data import DataWarning
from tests.own_data.samples import (
    HEADER,
    N,
    changed,
    comma,
    grouped,
    rows,
    with_column,
    workbook,
    written,
)
from tests.own_data.test_files import HARMLESS


def trained(content=None, label="品种", **options):
    data = own_data.prepare(StringIO(content or written()), label, **options)
    return data, own_data.train(data, LogisticRegression(alpha=1))


@pytest.fixture(scope="module")
def model():
    return pickle.loads(pickle.dumps(trained()[1]))


@pytest.fixture(scope="module")
def expected(model):
    return model.predict_file(StringIO(written()))


def test_the_answers_are_those_of_the_pipeline(expected):
    data, _ = trained()
    steps = own_data.pipeline(LogisticRegression(alpha=1)).fit(data.X, data.y)
    assert list(expected) == ["prediction", "P($5-$10)", "P(<b>)", "P(甲等)"]
    assert expected.index.tolist() == list(range(2, N + 2))
    found = expected.loc[data.rows]
    assert found["prediction"].tolist() == steps.predict(data.X).tolist()
    assert_allclose(found.iloc[:, 1:], steps.predict_proba(data.X))


@pytest.mark.parametrize("name", sorted(set(HARMLESS) - {"percentages"}))
def test_any_way_of_saving_gives_the_same_answers(model, expected, save, name):
    content, first = HARMLESS[name]
    answers = model.predict_file(save(content))
    assert answers.index.tolist() == list(range(first, first + N))
    assert_allclose(answers.iloc[:, 1:], expected.iloc[:, 1:])


def test_columns_are_matched_by_name_and_need_no_label(model, expected, save):
    body = [
        [c.upper(), f"00{n}", b, a] for n, (a, b, c, _) in enumerate(rows())
    ]
    file = save(written(body, ["产地", "ID", "长度", "体重"]))
    answers = model.predict_file(file, keep=["id"])
    assert answers.pop("ID")[2] == "000"
    pd.testing.assert_frame_equal(answers, expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("体重,产地\n900,West\n", "No column is called '长度'"),
        ("900,10.5,West\n950,11.5,West\n", "no header"),
        ("体重,长度,产地\n", "no row below"),
        ("体重,长度,产地\n\nheavy,10.5,West\n", "row 3, holds 'heavy'"),
        ("体重,长度,产地\n-999,10.5,West\n", r"missing=\[\('体重', '-999'\)"),
        ("体重;长度;产地\n2,950;10;West\n", "separate thousands"),
        ("体重\t长度\t产地\n2.950\t10\tWest\n", "separate thousands"),
        ("体重,长度,产地\n<900,<10,\n900,10,West\n", "row 2, holds '<900'"),
        ("ID,体重,长度,产地\np1,未测,未测,\np2,9,1,West\n", "row 2, holds"),
        ("体重,长度,产地\n900,10.5%,West\n", "written like '50'"),
    ],
)
def test_a_doubtful_new_file_is_refused(model, save, content, message):
    with pytest.raises(ValueError, match=message):
        model.predict_file(save(content))


def test_a_workbooks_fractions_are_not_taken_for_percentages(save):
    _, model = trained(changed(1, "{}%".format))
    file = save(workbook(a=[HEADER[:3], [900, 0.105, "West"]]))
    with pytest.raises(ValueError, match="written like '50%'"):
        model.predict_file(file)


def test_one_row_follows_the_habits_of_the_training_file(model, save):
    body = [[grouped(".")(a), comma(b), *rest] for a, b, *rest in rows()]
    _, german = trained(written(body, delimiter=";"))
    answers = german.predict_file(save("体重;长度;产地\n2.950;12;West\n"))
    plain = model.predict_file(save("体重,长度,产地\n2950,12,West\n"))
    pd.testing.assert_frame_equal(answers, plain)


@pytest.mark.parametrize("encoding", ["gbk", "big5"])
@pytest.mark.parametrize("word", "是否")
def test_known_categories_settle_the_encoding(save, encoding, word):
    body = [["是否"[n % 2], n % 2 if n > 5 else 1] for n in range(30)]
    _, model = trained(written(body, ["sex", "y"]), "y")
    answers = model.predict_file(save(f"sex\n{word}\n".encode(encoding)))
    assert answers["prediction"].tolist() == ["是否".index(word)]


def test_new_categories_and_empty_rows_are_reported(model, save):
    with pytest.warns(DataWarning, match=r"'产地' .*'北岛' \(rows: 3\)"):
        model.predict_file(save("体重,长度,产地\n9,1,West\n9,1,北岛\n"))
    with pytest.warns(DataWarning, match="Every feature is a gap.*: 3"):
        model.predict_file(save("ID,体重,长度,产地\n1,9,1,West\n2,,,\n"))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (written().replace(",", ", "), {}),
        (changed(0, lambda cell: cell or "?"), {}),
        (changed(0, lambda cell: cell or "-999"), {"missing": ["-999"]}),
        (changed(0, grouped(",")), {}),
        (changed(1, comma), {}),
        (changed(1, "${}".format), {}),
        (changed(2, lambda cell: cell or "NA"), {}),
        (changed(2, lambda cell: cell or "None"), {}),
        (changed(2, lambda cell: cell or "unknown"), {"missing": ["unknown"]}),
        (changed(2, lambda c: c and f"0{len(c)}"), {"categories": ["产地"]}),
        (changed(2, lambda cell: ["true", "false"][len(cell) > 2]), {}),
    ],
    ids=range(11),
)
def test_a_pipeline_takes_what_pandas_makes_of_the_file(content, options):
    data, _ = trained(content, **options)
    steps = own_data.pipeline(LogisticRegression(alpha=1)).fit(data.X, data.y)
    new = pd.read_csv(StringIO(content)).iloc[data.rows - 2]
    assert_allclose(steps.predict_proba(new), steps.predict_proba(data.X))


def test_the_pipeline_learns_from_the_training_rows_alone():
    train = pd.DataFrame({"x": [0, 1, None, 10], "c": ["a", "b", None, "a"]})
    new = pd.DataFrame({"x": [None, 100], "c": [None, "unseen"]})
    steps = own_data.pipeline(LogisticRegression(alpha=1))
    with pytest.warns(DataWarning, match="'c' .*'unseen'"):
        Z = steps.fit(train, [0, 0, 1, 1])[:-1].transform(new)
    deviation = np.std([0, 1, 1, 10])
    expected = [[-2 / deviation, 0, 0, 1], [97 / deviation, 0, 0, 0]]
    assert_allclose(Z, expected)
    assert len(steps[:-1].get_feature_names_out()) == 4


@pytest.mark.parametrize("word", ["-", "None"])
def test_a_gap_is_not_taken_for_a_negative_result(word):
    _, model = trained(changed(2, lambda cell: cell or word))
    new = StringIO(f"体重,长度,产地\n900,10,{word}\n900,10,\n")
    with pytest.warns(DataWarning, match=r"'' \(rows: 3\)"):
        answers = model.predict_file(new)
    assert not answers.loc[2].equals(answers.loc[3])


def test_one_column_does_not_stand_for_two():
    _, model = trained(written(header=["T", "t", *HEADER[2:]]))
    with pytest.raises(ValueError, match="No column is called 'T'"):
        model.predict_file(StringIO("t,产地\n10.5,West\n"))
    with pytest.raises(ValueError, match="No column is called 'T'"):
        model.predict(pd.DataFrame({"t": [10.5], "产地": "West"}))


def test_a_category_that_one_fold_lacks_raises_no_warning():
    data, _ = trained(changed(2, lambda cell: "北岛", [0]))
    steps = own_data.pipeline(LogisticRegression(alpha=1))
    predicted = cross_val_predict(steps, data.X, data.y, cv=data.folds())
    assert np.mean(predicted == data.y) > 1 / 3


def test_a_pickle_holds_no_rows_and_no_private_class():
    def pickled(count):
        body = [[f"name{n}", f"p{n // 3}", n / 7, n % 2] for n in range(count)]
        content = written(body, ["name", "patient", "x", "y"])
        _, model = trained(content, "y", categories="name", groups="patient")
        return pickle.dumps(model)

    small, large = pickled(60), pickled(3000)
    assert len(large) - len(small) < 20
    assert b"name1" not in small
    assert b"p11" not in small

    ours = set()

    class Spy(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith(("linmod", "pandas")):
                ours.add(name)
            return super().find_class(module, name)

    Spy(BytesIO(small)).load()
    assert ours == {"LogisticRegression", "Model", "Reader"}


@pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.InconsistentVersionWarning"
)
def test_a_stored_model_opens_and_reads_as_it_did():
    """It was trained on a German file with a code, per cents and NA."""
    file = Path(__file__).with_name("stored") / "model.pickle"
    stored = pickle.loads(file.read_bytes())
    for model in stored["model"], pickle.loads(pickle.dumps(stored["model"])):
        answers = model.predict_file(BytesIO(stored["file"]))
        assert answers["prediction"].to_dict() == stored["predictions"]
        assert_allclose(answers.iloc[:, 1:], stored["probabilities"])
        assert_allclose(
            model.predict_proba(pd.DataFrame(stored["clean"])),
            stored["probabilities"],
        )


def test_a_classifier_without_probabilities(save):
    data, _ = trained()
    classifier = LeastSquaresClassifier()
    answers = own_data.train(data, classifier).predict_file(save(written()))
    assert list(answers) == ["prediction"]
    assert not hasattr(classifier, "coef_")


FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "{=A1}", "a;=A1"]


@pytest.fixture
def hostile(save):
    content = with_column("=ID", lambda n: FORMULAS[n % 6])
    content = content.replace("<b>", "=cmd()")
    return trained(content, ignore=["=ID"])[1], save(content)


def test_written_text_opens_in_excel_and_holds_no_formula(hostile, tmp_path):
    model, file = hostile
    answers = model.predict_file(file, to := tmp_path / "a.csv", keep="=ID")
    assert to.read_bytes().startswith("\ufeffrow,'=ID,prediction,".encode())
    back = pd.read_csv(to, index_col="row")
    assert back["'=ID"].tolist()[:6] == [
        *("'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "{=A1}", "a;'=A1")
    ]
    assert set(back["prediction"]) == {"甲等", "$5-$10", "'=cmd()"}
    assert set(answers["prediction"]) == {"甲等", "$5-$10", "=cmd()"}
    pd.testing.assert_frame_equal(back.iloc[:, 2:], answers.iloc[:, 2:])


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_a_written_workbook_holds_no_formula(hostile, tmp_path):
    model, file = hostile
    answers = model.predict_file(file, to := tmp_path / "a.xlsx", keep="=ID")
    with ZipFile(to) as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")
    back = pd.read_excel(to, index_col="row", engine="calamine")
    pd.testing.assert_frame_equal(back, answers)


def test_the_new_file_is_never_overwritten(model, save):
    file = save(written())
    with pytest.raises(ValueError, match="would be lost"):
        model.predict_file(file, to=file)
    with pytest.raises(ValueError, match="must end in"):
        model.predict_file(file, to=file.with_suffix(".xls"))
    assert file.read_bytes() == written().encode()
