"""Cells with two readings are refused, and an option settles each."""

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

from linmod import LogisticRegression, own_data
from linmod.language import set_language
from tests.own_data.samples import (
    HEADER,
    N,
    assert_clean,
    changed,
    comma,
    grouped,
    rows,
    with_column,
    written,
)

NEED_AN_OPTION = {
    "footnote": (written() + "来源：调查\r\n", {"skip": [62]}),
    "NA for no label": (changed(3, lambda c: c or "NA"), {"missing": ["NA"]}),
    "NA for an origin": (changed(2, lambda c: "NA", [5]), {"missing": "NA"}),
    "a code": (changed(0, lambda c: c or "-999.0"), {"missing": [-999]}),
    "a dash": (changed(0, lambda c: c or "-"), {"missing": ["-"]}),
    "pandas index": (with_column("", str), {"ignore": [""]}),
    "scattered IDs": (
        with_column("ID", lambda n: n * 7919 % 1009),
        {"ignore": ["ID"]},
    ),
    "repeated IDs": (with_column("ID", lambda n: n // 3), {"groups": "ID"}),
    "text IDs": (with_column("ID", "P{:03}".format), {"ignore": ["ID"]}),
    "names": (
        with_column("姓名", lambda n: "王" + chr(0x4E00 + n)),
        {"ignore": "姓名"},
    ),
    "dates": (
        with_column("日期", lambda n: f"2024-01-0{n % 5 + 1}"),
        {"ignore": ["日期"]},
    ),
}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", NEED_AN_OPTION)
def test_a_message_names_the_option_that_mends_it(read, name, language):
    content, options = NEED_AN_OPTION[name]
    set_language(language)
    with pytest.raises(ValueError, match=f"{next(iter(options))}=") as error:
        read(content)
    assert ("请" in str(error.value)) == (language == "zh")
    assert_clean(read(content, **options))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (changed(1, "{}%".format, [0]), "'10.5%'.*remove the unit"),
        (
            changed(1, "${}".format).replace("$10.5", "€10.5"),
            "'€10.5'.*remove the unit",
        ),
        (changed(1, lambda cell: "inf", [0]), "'inf'.*no number"),
        (changed(1, lambda cell: "1e999", [0]), "'1e999'.*no number"),
        (changed(1, comma, [3]), "row 5, holds '13,5'.*no number"),
        (changed(3, lambda cell: "<B>", [2]), r"'<B>', '<b>'.*literal="),
        (changed(2, str.lower, [1]), r"'west', 'West'.*literal="),
        (changed(3, lambda cell: "合计", [N - 1]), "'合计'.*this one has 1"),
        (changed(3, lambda cell: "甲等"), "fewer than two classes"),
        (
            written([[1.5, n] for n in range(N)], ["长度", "品种"]),
            "60 classes, and the limit is 50",
        ),
        (written() + written(), "'品种'.*this one has 1"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_fault_in_a_cell_is_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def labelled(*classes):
    body = [[n + 0.5, name] for n, name in enumerate(classes * 10)]
    return written(body, ["长度", "品种"])


@pytest.mark.parametrize(
    "pair", [("yes", "yes."), ("是", "是。"), ("1", "1.0")]
)
def test_one_class_in_two_spellings(read, pair):
    with pytest.raises(ValueError, match="row 4, .*look like one category"):
        read(labelled("no", *pair))
    assert set(read(labelled("no", *pair), literal=pair).y) == {"no", *pair}


def test_signs_tell_classes_apart(read):
    assert set(read(labelled("A+", "A-", "A")).y) == {"A+", "A-", "A"}


@pytest.mark.parametrize(
    "word",
    ["NA", "None", "null", "-", "#VALUE!", "#DIV/0!", "#NAME?", "Err:502"],
)
def test_a_class_that_looks_like_a_gap(read, word):
    content = labelled("a", "b", word)
    with pytest.raises(ValueError, match="row 4, .*missing=.*literal="):
        read(content)
    assert np.sum(read(content, literal=[word]).y == word) == 10
    assert len(read(content, missing=[word]).unlabelled) == 10


@pytest.mark.parametrize(
    ("texts", "classes"),
    [
        (("0", "1"), [0, 1]),
        (("0.0", "1.0"), [0, 1]),
        (("-1", "+1"), [-1, 1]),
        (("01", "02"), ["01", "02"]),
        (("1", "2a"), ["1", "2a"]),
    ],
)
def test_whole_numbers_stay_numbers(read, texts, classes):
    assert read(labelled(*texts)).y.tolist() == classes * 10


def test_f1_takes_labels_0_and_1(read):
    data = read(labelled("0", "1", "1"))
    steps = own_data.pipeline(LogisticRegression(alpha=1000))
    f1 = cross_val_score(steps, data.X, data.y, scoring="f1", cv=data.folds())
    assert f1.tolist() == pytest.approx([0.8] * 5)


def test_a_gap_in_one_column_leaves_the_others_alone(read):
    body = [[n % 4, n % 25 + 0.5 if n % 5 else 0, n % 3] for n in range(N)]
    content = written(body, ["子女", "血糖", "品种"])
    with pytest.raises(ValueError, match=r"'子女', '血糖', '品种'.*missing="):
        read(content, missing=["0"])
    data = read(content, missing=[("血糖", 0)])
    assert data.X.isna().sum().tolist() == [0, N // 5]
    for entry in ("血糖", "7"), ("血糖", "1.5", "0"):
        with pytest.raises(ValueError, match="Nothing matches"):
            read(content, missing=[entry])


def two_columns(code):
    body = [[20 + n % 7, 970.5 + n, n % 2] for n in range(N)]
    body[3][0] = body[8][1] = code
    return written(body, ["age", "price", "品种"])


def test_a_code_for_gaps_spares_the_same_number_elsewhere(read):
    with pytest.raises(ValueError, match=r"missing=\[\('age', '999'\)\]"):
        read(two_columns(999))
    with pytest.raises(ValueError, match=r"columns \['age', 'price'\]"):
        read(two_columns(999), missing=["999"])
    X = read(two_columns(999), missing=[("age", "999")]).X
    assert np.isnan(X["age"][3])
    assert X["price"][8] == 999
    assert read(two_columns(999), literal=["999"]).X["age"][3] == 999


def test_a_negative_code_is_a_gap_in_all_columns_of_positive_numbers(read):
    X = read(two_columns(-999), missing=["-999"]).X
    assert X.isna().sum().tolist() == [1, 1]
    with pytest.raises(ValueError, match="occurs in the columns"):
        read(two_columns(-999).replace("970.5", "-1200"), missing=["-999"])


def test_all_doubtful_columns_are_named_at_once(read):
    body = [[n, f"2024-01-0{n % 5}", *row] for n, row in enumerate(rows())]
    with pytest.raises(ValueError, match=r"'ID'.*\n.*'日期'"):
        read(written(body, ["ID", "日期", *HEADER]))


@pytest.mark.parametrize("mark", ".,")
def test_a_mark_that_may_part_thousands(read, mark):
    body = [[grouped(mark)(str(990 + n)), n % 2] for n in range(N)]
    content = written(body, ["体重", "品种"])
    with pytest.raises(ValueError, match="row 12, .*separate thousands"):
        read(content)
    X = read(content, thousands=mark, numbers=["体重"]).X
    assert X["体重"][9:12].tolist() == [999, 1000, 1001]
    assert read(content, decimal=mark, literal=[999]).X["体重"][11] == 1.001


def test_another_column_shows_the_decimal_mark(read):
    body = [[grouped(".")(a), comma(b), *rest] for a, b, *rest in rows()]
    assert_clean(read(written(body)))
    assert_clean(read(written(body), decimal=",", thousands="."))


def test_a_wrong_option_does_not_misread_numbers(read):
    with pytest.raises(ValueError, match="'10,5'.*no number"):
        read(changed(1, comma), thousands=",")
    with pytest.raises(ValueError, match="differ from thousands="):
        read(written(), decimal=".", thousands=".")
    with pytest.raises(ValueError, match="No column is called 'id'"):
        read(written(), ignore=["id"])


@pytest.mark.parametrize(
    ("value", "option", "first"),
    [
        (lambda n: 1000 + n * 7 % N, "numbers", [1000.0, 1007.0]),
        (lambda n: f"0{n % 2}", "categories", ["00", "01"]),
        (lambda n: f"${n % 2}-$5", "categories", ["$0-$5", "$1-$5"]),
    ],
)
def test_the_reader_can_vouch_for_a_column(read, value, option, first):
    with pytest.raises(ValueError, match=f"{option}="):
        read(with_column("c", value))
    data = read(with_column("c", value), **{option: ["c"]})
    assert data.X["c"][:2].tolist() == first
