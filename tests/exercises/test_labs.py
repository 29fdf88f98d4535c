"""What holds for every step of every lab."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from linmod.exercises import exercises
from linmod.exercises.pictures import compare
from linmod.language import set_language, tr
from tests.exercises.remembered import remembered

STEPS = {
    name: remembered(name)
    for name, step in exercises().items()
    if ".labs." in step.solution.__module__
}
every_step = pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
NOTHING = "nothing that can be drawn. See the message above."


def draw(step, function):
    """Return the verdict and the pictures, which must be small and sound."""
    verdict = step.grade(function)
    pictures = compare(step, function, verdict)
    assert pictures, "no case of this step can be drawn"
    assert len(verdict.message) < 4000
    for picture in pictures:
        html = picture._repr_html_()
        assert len(html) < 400_000
        for svg in re.findall(r"<svg viewBox.*?<rect[^>]*></svg>", html, re.S):
            for path in ElementTree.fromstring(svg).iter("path"):
                assert not re.search(r"nan|inf|\d{7}", path.get("d"))
    return verdict, pictures


def captions(pictures):
    return "\n".join(f.caption for p in pictures for f in p.frames)


def changed(step, change):
    """Return the solution, with each array of its answer changed."""

    def function(*case):
        answer = step.solution(*case)
        if isinstance(answer, tuple):
            return tuple(change(np.asarray(part)) for part in answer)
        return change(np.asarray(answer))

    return function


@every_step
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_pass_is_drawn(step, language):
    set_language(language)
    verdict, pictures = draw(step, exercises()[step.name].solution)
    assert verdict.status == "passed"
    assert tr(NOTHING) not in captions(pictures)
    assert ("应为" in captions(pictures)) == (language == "zh")


@every_step
def test_wrong_answers_are_drawn_and_some_look_wrong(step):
    seen = []
    for slip in step.slips.values():
        _, pictures = draw(step, slip)
        for picture in pictures:
            expected, yours = picture.frames[picture.start].marks
            seen.append(
                not yours.startswith(expected)
                and NOTHING not in captions([picture])
            )
    assert any(seen)


@every_step
@pytest.mark.parametrize(
    "change",
    [
        lambda a: a * np.nan,
        lambda a: (a + 0.5) * np.inf,
        lambda a: (a + 0.5) * 1e307,
        lambda a: (a + 0.5)[..., None],
        lambda a: np.resize(a, (20_000, *a.shape[1:])) + 0.5,
        lambda a: itertools.repeat(a),
        lambda a: [],
        lambda a: None,
        lambda a: "<script>" * 10_000,
        lambda a: a.no_such_attribute,
    ],
    ids=[
        "nan",
        "inf",
        "huge",
        "deep",
        "long",
        "endless",
        "empty",
        "none",
        "text",
        "error",
    ],
)
def test_any_answer_leaves_the_expected_picture(step, change):
    verdict, pictures = draw(step, changed(step, change))
    assert verdict.status == "failed"
    assert all(p.frames[-1].marks[0] for p in pictures)
    assert not any("<script>" in p._repr_html_() for p in pictures)
