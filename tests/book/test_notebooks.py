import re

import pytest

from book.authoring import checks, notebooks, references
from linmod.exercises import exercises, grade

PAGES = notebooks.page_names()
CHAPTERS = [name for name in PAGES if name[0].isdigit()]
editions = pytest.mark.parametrize("language", ["en", "zh"])


@editions
@pytest.mark.parametrize("name", PAGES)
def test_page_is_sound(name, language):
    page = notebooks.read(name, language)
    complaints = [
        *checks.execution(page),
        *checks.figures(page),
        *checks.generated_text(page),
        *checks.bold(page),
        *checks.questions(page),
    ]
    # A bibliography's numbers are years and pages.
    if name != "bibliography":
        complaints += checks.loose_numbers(page)
        complaints += checks.typed_references(page)
    if name in CHAPTERS:
        complaints += checks.section_labels(page)
    if language == "zh":
        complaints += checks.chinese_typography(page)
    assert not complaints, "\n".join(complaints)


def test_every_number_is_current_and_every_reference_has_its_label():
    assert list(references.update(write=False)) == []


@pytest.mark.parametrize("name", PAGES)
def test_twins_agree(name):
    twins = notebooks.read(name, "en"), notebooks.read(name, "zh")
    complaints = list(checks.twins(*twins))
    assert not complaints, "\n".join(complaints)


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapter_is_a_full_lesson(name):
    cells = notebooks.read(name, "en").cells
    text = "\n".join(cell.source for cell in cells)
    tasks = text.split('<div class="exercise"')[1:]
    assert len(tasks) >= 5
    for task in tasks:
        assert task.count('<details class="hint">') == 1, task[:40]
        assert task.count('<details class="solution">') == 1, task[:40]
    kinds = set(re.findall(r"\*\*Exercise [\d.]+ \((\w+)\)", text))
    assert kinds == {"concept", "derivation", "code", "experiment"}
    assert sum("exercise" in notebooks.tags(cell) for cell in cells) >= 2
    assert len(re.findall(r"^\*\*Figure ", text, re.M)) >= 4
    assert "claim(" in text
    assert "**Explorer " in text or name.startswith("11")
    assert "**Example " in text
    assert '<p class="pause">' in text
    assert '<div id="lab"></div>' in text
    assert text.count("**Step ") >= 2
    questions = re.findall(r' quiz".*?</div>', text, re.S)
    assert 3 <= len(questions) <= 4
    # A reader should not be able to guess from the place.
    choices = [re.findall('class="(right|wrong)"', q) for q in questions]
    assert len({kinds.index("right") for kinds in choices}) > 1


@pytest.mark.parametrize("name", CHAPTERS)
def test_stubs_stand_alone_and_their_solutions_are_shown(name):
    cells = notebooks.read(name, "en").cells
    text = "\n".join(cell.source for cell in cells)
    for cell in cells:
        if "exercise" in notebooks.tags(cell):
            stubs = []
            exec(cell.source, {"check": stubs.append})
            assert [grade(stub).status for stub in stubs] == ["not attempted"]
            solution = exercises()[stubs[0].__name__].solution
            assert f"source: {solution.__module__}.{solution.__name__}" in text
