"""A file as people save it reads like a clean one, or says why not."""

import csv
import random
import sys
from io import BytesIO, StringIO
from unicodedata import normalize

import pandas as pd
import pytest
import xlsxwriter

from linmod import own_data
from linmod.language import set_language
from linmod.own_data import files
from linmod.own_data.decoding import decoded
from tests.own_data.samples import (
    HEADER,
    N,
    assert_clean,
    below_header,
    changed,
    comma,
    grouped,
    rows,
    with_column,
    workbook,
    written,
)

# A file, and the row in which a spreadsheet shows the first example.
HARMLESS = {
    "clean": (written(), 2),
    "no last line break": (written().rstrip(), 2),
    "empty lines first": ("\n\n" + written(), 4),
    "quotes, title and empty line": (
        "标题\n" + below_header("", written(quoting=csv.QUOTE_ALL)),
        4,
    ),
    "byte order mark": (written(quoting=csv.QUOTE_ALL).encode("utf-8-sig"), 2),
    "GBK": (written().encode("gbk"), 2),
    "UTF-16": (written(delimiter="\t").encode("utf-16"), 2),
    "semicolons": (written(delimiter=";"), 2),
    "tabs": (written(delimiter="\t"), 2),
    "old Mac": (written(lineterminator="\r"), 2),
    "decimal commas": (changed(1, comma), 2),
    "continental": (changed(1, comma, delimiter=";"), 2),
    "sep line": ("sep=;\r\n" + written(delimiter=";"), 2),
    "title": ("企鹅调查\r\n" + written(), 3),
    "the label as title": ("品种\r\n" + written(delimiter=";"), 3),
    "padded title": ("企鹅调查,,,\r\n,,,\r\n" + written(), 4),
    "title of two lines": ('"企鹅\n调查"\r\n\r\n' + written(), 4),
    "units": (below_header("g,mm,,"), 3),
    "units in brackets": (below_header("(g),(mm),(地名),-"), 3),
    "empty line": (below_header(""), 3),
    "empty cells": (below_header(" ,,,"), 3),
    "note below": (written() + "\r\n来源：调查\r\n", 2),
    "empty columns": (written().replace("\r\n", ",,\r\n"), 2),
    "a comma ends each row": (
        written().replace("\r\n", ",\r\n").replace(",\r\n", "\r\n", 1),
        2,
    ),
    "an empty named column": (with_column("备注", lambda n: ""), 2),
    "spaces in labels": (changed(3, " {}\u3000".format, range(0, N, 4)), 2),
    "spaces everywhere": (written().replace(",", " ,\xa0"), 2),
    "NA among numbers": (changed(0, lambda cell: cell or "NA"), 2),
    "failed formula": (changed(0, lambda cell: cell or "#DIV/0!"), 2),
    "exponents": (changed(1, lambda cell: f"{float(cell):E}"), 2),
    "percentages": (changed(1, "{}%".format), 2),
    "dollars": (changed(1, "${}".format), 2),
    "euros": (changed(1, "{}\xa0€".format), 2),
    "full-width digits": (written().replace("10.5", "１０．５"), 2),
    "thousands": (changed(0, grouped(",")), 2),
    "spaced thousands": (changed(0, grouped("\u202f")), 2),
    "money": (changed(0, lambda cell: cell and f"${int(cell):,}.00"), 2),
    "workbook": (workbook(), 2),
    "workbook with margins": (workbook((3, 2)), 5),
    "second sheet": (workbook(about=[["x"]], data=[HEADER, *rows()]), 2),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_the_same_result_with_no_option(read, name):
    content, first = HARMLESS[name]
    assert_clean(data := read(content))
    assert data.rows[:2].tolist() == [first, first + 1]
    assert data.unlabelled.index.tolist() == [first + 10, first + 20]


@pytest.mark.parametrize(
    ("encoding", "label", "classes"),
    [
        ("gbk", "结果", ["是", "否"]),
        ("gbk", "result", ["良性", "恶性"]),
        ("gbk", "result", ["是", "否"]),
        ("gbk", "sex", ["男", "女"]),
        ("big5", "結果", ["是", "否"]),
        ("big5", "result", ["良性", "惡性"]),
        ("cp1252", "espèce", ["a", "b"]),
        ("cp1252", "species", ["Adélie", "Gentoo"]),
        ("cp1252", "size", ["groß", "größer"]),
        ("utf-8", "species", ["Adélie", "是"]),
    ],
)
def test_short_files_decode(read, encoding, label, classes):
    body = [[n + 0.5, classes[n % 2]] for n in range(10)]
    data = read(written(body, ["x", label]).encode(encoding), label)
    assert data.y.tolist() == classes * 5


WORDS = {
    "gbk": "体重 长度 产地 是 否 男 女 年龄 合格 北京 上海 血压 良性 甲 岛屿",
    "big5": "體重 長度 產地 是 否 男 女 年齡 合格 臺北 高雄 血壓 良性 甲 島嶼",
    "cp1252": "Größe Adélie café naïve São año Zürich £ °C µg élevé não m²",
}


@pytest.mark.parametrize("encoding", WORDS)
def test_a_few_words_decode_or_are_refused(encoding):
    rng, refused = random.Random(0), 0
    for count in [2, 3, 4, 6] * 15:
        text = ",".join(rng.sample(WORDS[encoding].split(), count)) + "\n1,2"
        try:
            assert decoded(text.encode(encoding), None, ())[0] == text
        except ValueError as error:
            assert "encoding=" in str(error)
            refused += 1
    assert refused <= 6


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("name", ["T (°C)", "prix €", "n°", "µg at 4 °C"])
def test_a_sign_is_the_only_foreign_character(read, name, encoding):
    body = [[n + 0.5, "ab"[n % 2]] for n in range(10)]
    data = read(written(body, [name, "y"]).encode(encoding), "y")
    assert list(data.X) == [name]


def test_one_accent_far_down_a_long_file(read):
    body = [[n + 0.5, "ab"[n % 2]] for n in range(9000)]
    body += [[n + 0.25, "Adélie"] for n in range(5)]
    data = read(written(body, ["x", "y"]).encode("cp1252"), "y")
    assert data.y[-1] == "Adélie"


def test_capitals_and_accents_in_names_and_values(read):
    forms = ["NFC", "NFD", "NFC"]
    body = [[n + 0.5, normalize(forms[n % 3], "éb"[n % 2])] for n in range(12)]
    header = ["MASS", normalize("NFD", "Espèce ")]
    data = read(written(body, header), "espèce", numbers=["Mass"])
    assert (data.label, data.y.tolist()) == ("Espèce", ["é", "b"] * 6)


def test_a_mark_before_a_quoted_heading_with_a_comma(read):
    content = written(header=["体重, g", *HEADER[1:]]).encode("utf-8-sig")
    assert read(content).X["体重, g"][0] == 900


def test_a_cell_of_several_lines_is_one_row(read):
    content = with_column("备注", lambda n: f"a, b\nc{n}\nd" if n < 3 else "")
    data = read(content, ignore=["备注"])
    assert data.unlabelled.index.tolist() == [12, 22]


@pytest.mark.parametrize("place", range(3))
def test_a_cells_lines_may_have_as_many_commas_as_a_row(read, place):
    def inserted(row, cell):
        return [*row[:place], cell, *row[place:]]

    address = "Dr Li, Flat A, floor 2\n1 High St, Leeds, UK\nby the mill"
    body = [inserted([n + 0.5, "ab"[n % 2]], address) for n in range(10)]
    content = written(body, inserted(["x", "y"], "address"))
    data = read(content, "y", ignore=["address"])
    assert data.rows.tolist() == list(range(2, 12))


def test_a_merged_cell_belongs_to_each_of_its_rows(read):
    content = BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for k, name in enumerate(["age", "y"]):
            sheet.merge_range(0, k, 1, k, name)
        for n in range(5):
            sheet.merge_range(2 * n + 2, 0, 2 * n + 3, 0, 30.5 + n)
            sheet.write_column(2 * n + 2, 1, "ab")
    data = read(content.getvalue(), "y")
    assert data.X["age"].tolist() == [30.5 + n // 2 for n in range(10)]
    assert data.rows.tolist() == list(range(3, 13))


def test_what_was_read_is_shown_as_plain_text(read):
    content = "标题\r\n" + below_header("g;mm;;", written(delimiter=";"))
    data = read(content.encode("gbk"))
    for line in (
        "read with | encoding='gb18030', sep=';'",
        "row of the header | 2",
        "rows left out | 3",
        "classes of 品种 | $5-$10 (19), <b> (19), 甲等 (20)",
        "体重 | numbers | 900 … 4400 | 1",
    ):
        assert line in repr(data).splitlines()
    html = data._repr_html_()
    assert "&lt;b&gt;" in html
    assert not any(markup in html for markup in ("<b>", "<i>", "$5", "$x"))


FAULTS = {
    "unit": (changed(0, "{} g".format, [3]), r"row 5, .*'2400 g'.*the unit"),
    "unit below a title": (
        "标题\r\n\r\n" + below_header("", changed(0, "{} g".format, [3])),
        "row 8, holds '2400 g'",
    ),
    "quote": (
        changed(2, lambda c: "@", [4]).replace("@", '"x'),
        "Row 6 opens",
    ),
    "quote in the last column": (
        changed(3, lambda c: "@", [4]).replace("@", '"x'),
        "Row 6 opens",
    ),
    "two quotes": (
        changed(2, lambda c: "@", [4, 6]).replace("@", '"x'),
        "Row 6 opens",
    ),
    "ditto marks": (
        changed(2, lambda c: "@", [6, 7]).replace("@", '"'),
        "Row 8 opens",
    ),
    "thousands between tabs": (
        "x\t品种\n" + "3.750\ta\n4.200\tb\n" * 5,
        "'3.750'.*separate thousands",
    ),
    "text beside a workbook's numbers": (
        workbook(
            a=[["x", "z", "品种"], *[[1.5, "3,750", c] for c in "ab" * 5]]
        ),
        "'3,750'.*separate thousands",
    ),
    "quote in the header": ('"' + written(), "Row 1 opens"),
    "quote in a long file": (
        below_header('1,2,"x,y') + "1,2,x,y\n" * 20000,
        "Row 2 opens",
    ),
    "quote in the last row": (
        written() + '1,2,"x,y\r\n',
        "Row 62 .*quotation",
    ),
    "no header": (written().split("\n", 1)[1], "seems to have no header"),
    "header sorted down": (
        written([HEADER, *rows()[1:]], rows()[0]),
        "Row 1 .* above the header",
    ),
    "short row": (written() + "1,2.5,甲等\r\n", "Row 62 has too few cells"),
    "long row": (written() + "1,200,2.5,东岛,\r\n", "Row 62 has more cells"),
    "two names": (
        written(header=["体重", "体重", *HEADER[2:]]),
        "Two columns",
    ),
    "other label": (
        written(header=[*HEADER[:3], "种"]),
        "called '品种'.*'种'",
    ),
    "label alone": (
        written([row[3:] for row in rows()], ["品种"]),
        "No column is left",
    ),
    "null": ("x,y\n1,a\0\n", "null character"),
    "Cyrillic": ("x,y\n1,Москва\n2,нет".encode("cp1251"), "another encoding"),
    "two encodings": (
        "x,y\n1,Adélie\n2,Île\n".encode() + "3,café".encode("cp1252"),
        "another encoding",
    ),
    "empty": ("", "is empty"),
    "header alone": (written().splitlines()[0], "fewer than two classes"),
    "damaged workbook": (workbook()[:900], "Excel workbook"),
    "two sheets": (
        workbook(a=[HEADER, *rows()], b=[HEADER]),
        r"\['a', 'b'\].*sheet=",
    ),
    "far corner": (
        workbook((1_000_000, 16_000), a=[["x"], ["y"]]),
        "too large",
    ),
    "wide": ("," * 6000, "too large.*5,000 columns"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_in_both_languages(read, name):
    content, message = FAULTS[name]
    with pytest.raises(ValueError, match=message):
        read(content)
    set_language("zh")
    with pytest.raises(ValueError, match="。$"):
        read(content)


def test_a_class_is_not_taken_for_the_header(read):
    body = [[n + 0.5, ["spam", "ham"][n % 2]] for n in range(12)]
    with pytest.raises(ValueError, match="no header"):
        read(written(body[1:], body[0]), "spam")
    assert len(read(written(body, ["x", "spam"]), "spam").y) == 12


def test_the_options_override_what_the_file_shows(read):
    assert_clean(read(workbook(a=[HEADER], b=[HEADER, *rows()]), sheet="b"))
    assert_clean(read(written(delimiter=":"), sep=":"))
    assert_clean(read(written().encode("utf-32-le"), encoding="utf-32-le"))
    with pytest.raises(ValueError, match="another encoding"):
        read(written().encode("gbk"), encoding="utf-8")


def test_a_workbooks_numbers_have_one_reading(read):
    body = [[[1.234, 900][n % 2], "ab"[n // 2 % 2]] for n in range(12)]
    data = read(workbook(a=[["x", "y"], *body]), "y")
    assert data.X["x"][:2].tolist() == [1.234, 900]


def test_a_mistyped_name(save):
    wrong = save(written(), "birds.csv").with_name("bird.csv")
    with pytest.raises(FileNotFoundError, match="Did you mean 'birds.csv'"):
        own_data.prepare(wrong, "品种")
    set_language("zh")
    with pytest.raises(FileNotFoundError, match="是不是 'birds.csv'"):
        own_data.prepare(wrong, "品种")
    with pytest.raises(OSError, match="不能是文件夹"):
        own_data.prepare(wrong.parent, "品种")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
def test_a_large_file_is_refused_before_it_is_parsed(read, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 100)
    monkeypatch.delattr(files, "csv")
    with pytest.raises(ValueError, match="too large"):
        read(written())


def test_open_files_and_frames_of_text():
    assert_clean(own_data.prepare(BytesIO(written().encode()), "品种"))
    options = {"header": None, "dtype": str, "keep_default_na": False}
    with own_data.reading_advice():
        cells = pd.read_csv(StringIO(written()), engine="python", **options)
    data = own_data.prepare(cells, label="品种", decimal=".", thousands="")
    assert_clean(data)
    assert data.unlabelled.index.tolist() == [12, 22]
    with pytest.raises(ValueError, match="Keep header=None and dtype=str"):
        own_data.prepare(pd.read_csv(StringIO(written())), "品种")
    with (
        pytest.raises(ValueError, match="skiprows="),
        own_data.reading_advice(),
    ):
        pd.read_csv(StringIO("a\n1,2,3\n"), **options)


def test_without_clevercsv_the_separator_must_be_given(read, monkeypatch):
    text = "x;品种\n" + "".join(f"{n}.5;{'ab'[n % 2]}\n" for n in range(20))
    monkeypatch.setitem(sys.modules, "clevercsv", None)
    with pytest.raises(ImportError, match="Set sep="):
        read(text)
    assert read(text, sep=";").X["x"].sum() == 200
