"""The teachers' plans, held to what the chapters say and refer to."""

import re
from collections import Counter
from functools import cache

import pytest

from book.authoring import notebooks
from tests.site.built import CHAPTERS

LINK = re.compile(r"\]\((\d\d[\w-]+)\.ipynb#?([\w-]*)\)")
# In minutes, as the page states them.
LAB_IN_CLASS, CODE_EXERCISES, HOMEWORK = 30, 20, 60
both_plans = pytest.mark.parametrize("plan", ["six-weeks", "two-weeks"])


@cache
def text(page, language="en"):
    cells = notebooks.cells(notebooks.read(page, language), "markdown")
    return "\n\n".join(cell.source for cell in cells)


def sections(page, language="en"):
    parts = re.split(r'<div id="([\w-]+)"></div>\n\n## ', text(page, language))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def meetings(plan, language="en"):
    body = sections("teachers", language)[plan]
    return re.findall(r"^\| (\d) \| (.*) \| (.*) \|$", body, re.M)


def readings(cell):
    """Yield a chapter, the sections to read in it, and their minutes."""
    for part in cell.split("<br>"):
        links = LINK.findall(part)
        (page, first), (_, last) = links[0], links[-1]
        labels = list(sections(page))
        span = slice(
            labels.index(first) if first else 0,
            labels.index(last or "summary") + 1,
        )
        yield page, labels[span], int(re.search(r"(\d+) minutes", part)[1])


def lab_minutes(page):
    stated = re.search(r"lab takes another (hour|\d+)", text(page))[1]
    return 60 if stated == "hour" else int(stated)


@both_plans
def test_no_meeting_needs_what_has_not_been_read(plan):
    known, missing = dict.fromkeys(CHAPTERS, ""), set()
    for _, reading, work in meetings(plan):
        for page, labels, _ in readings(reading):
            if f"{page}.ipynb#lab" in work:
                labels.append("lab")
            body = "".join(f'id="{s}"{sections(page)[s]}' for s in labels)
            known[page] += body
            needs = re.search(r"\*\*You need.*", text(page))[0]
            missing |= {
                label or other
                for other, label in LINK.findall(needs + body)
                if other < page and f'id="{label}' not in known[other]
            }
        for number in re.findall(r"en-(\d\d)-homework", work):
            assert 'id="summary"' in known[CHAPTERS[int(number) - 1]]
    prose = sections("teachers")[plan]
    on_trust = re.findall(r"\[Exercise [^#]*#([\w-]+)", prose)
    assert missing == set(on_trust)


@both_plans
def test_the_times_add_up(plan):
    weeks, chapters = Counter(), Counter()
    for week, reading, work in meetings(plan):
        weeks[week] -= LAB_IN_CLASS
        for page, labels, minutes in readings(reading):
            weeks[week] += minutes
            chapters[page] += minutes
            if "summary" in labels:
                assert f"**Time:** about {chapters[page]} min" in text(page)
                assert f"en-{page[:2]}-homework" in work
                weeks[week] += lab_minutes(page) + CODE_EXERCISES + HOMEWORK
    stated = re.search("take about (.*) hours", sections("teachers")[plan])[1]
    hours = [int(n) for n in re.findall(r"\d+", stated)]
    assert hours == [round(minutes / 60) for minutes in weeks.values()]


@both_plans
def test_the_chinese_plan_has_the_same_numbers(plan):
    english, chinese = (
        [
            sorted(re.findall(r"\d+", " ".join(row)))
            for row in meetings(plan, e)
        ]
        for e in ("en", "zh")
    )
    assert english == chinese != []
