"""What holds for every problem of the bank."""

import re
from functools import cache
from importlib import import_module
from itertools import combinations
from math import comb

import numpy as np
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from book.authoring import checks, notebooks, prose, references
from book.teaching import bank
from linmod.exercises import exercises
from linmod.exercises.compare import near
from tests.teaching.sheets import CLASS_SIZE, sheets

CHAPTERS = notebooks.chapter_names()
every_chapter = pytest.mark.parametrize("chapter", CHAPTERS)


@cache
def targets(language):
    return {
        page: references.numbered(page, notebooks.read(page, language))
        for page in CHAPTERS
    }


@every_chapter
def test_a_chapter_has_three_new_problems_each_solved_twice(chapter):
    names = [problem.name for problem in bank.problems(chapter)]
    assert len(set(names)) == len(names) >= 3
    assert not exercises().keys() & names
    module = chapter[3:].replace("-", "_")
    tests = import_module(f"tests.teaching.test_bank_{module}")
    assert [by_hand.__name__ for by_hand in tests.BY_HAND] == names


@every_chapter
def test_numbers_are_few_short_and_the_same_for_a_seed(chapter):
    for problem in bank.problems(chapter):
        assert problem.numbers("student 0") == sheets(problem)[0][0]
        for numbers, _ in sheets(problem):
            values = np.concatenate([np.ravel(v) for v in numbers.values()])
            assert len(values) <= 30, problem.name
            assert (values == values.round(4)).all(), problem.name


@every_chapter
def test_every_student_is_asked_for_the_same_shapes(chapter):
    for problem in bank.problems(chapter):
        answers = [answer for _, answer in sheets(problem)]
        for part in answers[0]:
            values = np.array([answer[part] for answer in answers])
            assert values.dtype.kind in "if", (problem.name, part)
            assert np.isfinite(values).all()
            assert values[0].size <= 9
            assert all(near(v.round(3), v) for v in values)


@every_chapter
def test_a_copied_answer_seldom_earns_a_mark(chapter):
    pairs = list(combinations(range(CLASS_SIZE), 2))
    for problem in bank.problems(chapter):
        answers = [answer for _, answer in sheets(problem)]
        for part in answers[0]:
            alike = [
                near(answers[m][part], answers[n][part]) for m, n in pairs
            ]
            assert np.mean(alike) < 0.15, (problem.name, part)


def cover_with_N_on_top(N, d, level):
    while 2 * sum(comb(N, i) for i in range(d + 1)) / 2**N >= level:
        N += 1
    return {"N_needed": N}


def biases_only_rise(S, y):
    return accuracy_after(S, y, lambda lowest: np.minimum(lowest, 0.01))


def biases_move_together(S, y):
    return accuracy_after(S, y, np.min)


def accuracy_after(S, y, thresholds):
    own = np.equal.outer(y, range(3))
    lowest = np.where(own, S, np.inf).min(axis=0)
    says_yes = np.greater_equal(S, thresholds(lowest))
    return {"accuracy_after": np.mean(says_yes == own, axis=0)}


@pytest.mark.parametrize(
    ("chapter", "name", "slip"),
    [
        ("02-error-bounds", "separable_by_luck", cover_with_N_on_top),
        ("05-one-vs-all", "price_of_full_recall", biases_only_rise),
        ("05-one-vs-all", "price_of_full_recall", biases_move_together),
    ],
)
def test_a_likely_slip_earns_no_mark(chapter, name, slip):
    (problem,) = (p for p in bank.problems(chapter) if p.name == name)
    for numbers, answer in sheets(problem):
        ((part, value),) = slip(**numbers).items()
        assert not near(value, answer[part]), numbers


@every_chapter
@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_text_names_each_number_and_each_part(chapter, language):
    texts = bank.texts(chapter, language)
    assert list(texts) == [p.name for p in bank.problems(chapter)]
    for problem in bank.problems(chapter):
        text, (numbers, answer) = texts[problem.name], sheets(problem)[0]
        assert re.match(r"[^\n]{2,50}\n\n", text), "a title comes first"
        assert re.findall(r"^- `(\w+)`[:：]", text, re.M) == list(answer)
        assert numbers.keys() <= set(re.findall(r"`(\w+)`", text))
        assert not numbers.keys() & answer.keys()
        assert prose.REFERENCE.search(text), "it links to what teaches it"
        page = new_notebook(cells=[new_markdown_cell(text)])
        assert references.resolve("", page, targets(language)) == []
        assert [*checks.typed_references(page), *checks.bold(page)] == []
        assert list(checks.chinese_typography(page)) == []


@every_chapter
def test_both_languages_have_the_same_formulas_and_links(chapter):
    english, chinese = bank.texts(chapter, "en"), bank.texts(chapter, "zh")
    for name in english:
        assert re.search(checks.CHINESE, chinese[name])
        for part in prose.formulas, prose.references:
            assert part(english[name]) == part(chinese[name])
