"""A class list as teachers save it, and answers as students type them."""

import json

import numpy as np
import pandas as pd
import pytest

from book.teaching import roster
from linmod.exercises import marking
from linmod.exercises.handout import Sheet, alias


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,name\n007,李雷\n20270101000000000001,\n", "utf-8-sig"),
        ("Class A\n\n姓名;ID\n李雷; 007\n\n;20270101000000000001", "gbk"),
        ("姓名\tid\r\n李雷\t007\r\n\t20270101000000000001\r\n", "utf-16"),
    ],
)
def test_ids_stay_as_they_were_typed(text, encoding, tmp_path):
    (file := tmp_path / "class.csv").write_bytes(text.encode(encoding))
    assert roster.read(file, "id") == {
        "007": {"last_name": "李雷"},
        "20270101000000000001": {"last_name": ""},
    }


def test_a_workbook_gives_whole_numbers_without_a_point(tmp_path):
    file = tmp_path / "class.xlsx"
    pd.DataFrame({"学号": [202701010001, 17]}).to_excel(file, index=False)
    assert list(roster.read(file, "学号")) == ["202701010001", "17"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id\ns1\n2.03E+11", "Row 3 has the id '2.03E\\+11'"),
        ("id,name\ns1,A\n,B", "Row 3 has the id ''"),
        ("id\ns1\n../s2", "Row 3 has the id"),
        ("id\ns1\n\nS1", "Row 4: the id 'S1' is taken"),
        ("id\nexample", "Row 2: the id 'example' is taken"),
        ("number,name\ns1,A", "(?s)'id'.*CSV UTF-8.*COLUMN="),
        ("id,name\n", "lists no student"),
    ],
)
def test_a_fault_in_the_list_is_named(text, message, tmp_path):
    (file := tmp_path / "class.csv").write_text(text, "ascii")
    with pytest.raises(ValueError, match=message):
        roster.read(file, "id")


@pytest.fixture
def file(tmp_path):
    problem = {"shapes": {"w": [2], "b": []}, "numbers": {alias("s1"): {}}}
    (path := tmp_path / "a.json").write_text(
        json.dumps({"p": problem}), "ascii"
    )
    return str(path)


@pytest.mark.parametrize(
    ("w", "said"),
    [
        ((1, 1 / 3), "w: recorded"),
        (np.ones((2, 1)), "w: recorded"),
        (..., "w: not attempted"),
        ([1], "write a list of 2 numbers"),
        ([1, [2]], "write a list of 2 numbers"),
        ([1, None], "write a list of 2 numbers"),
        ("1, 2", "write a list of 2 numbers"),
    ],
)
def test_only_the_form_of_an_answer_is_checked(file, w, said, capsys):
    sheet = Sheet(file, "S1")
    sheet.answer("p", w=w, b=[2], c=0)
    printed = capsys.readouterr().out
    assert said in printed and "c: no part has this name" in printed
    assert marking.answered(sheet, "p") == 1 + ("recorded" in said)


def test_parts_may_be_given_in_separate_cells(file):
    sheet = Sheet(file, "s1")
    sheet.answer("p", w=[1, 2], b=...)
    sheet.answer("p", b=3)
    assert marking.answered(sheet, "p") == 2


def test_a_student_is_told_what_is_missing(file):
    with pytest.raises(ValueError, match="Set STUDENT"):
        Sheet(file, "")
    with pytest.raises(ValueError, match="no id 's2'"):
        Sheet(file, "s2")
    with pytest.raises(FileNotFoundError, match="b.json came with"):
        Sheet("b.json", "s1")
