"""The menu, what scrolls sideways, and paper."""

import re
from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.site.built import CHAPTERS


def test_the_open_menu_keeps_the_keyboard(phone):
    page = phone.open("notation")
    page.locator(".menu").press("Enter")
    stops = [*page.locator(".book-nav a:visible").all(), page.locator(".menu")]
    for stop in stops:
        page.keyboard.press("Tab")
        expect(stop).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(stops[-2]).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".menu")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator(".brand")).to_be_focused()


def test_widening_the_window_closes_the_menu(phone):
    page = phone.open("notation")
    page.tap(".menu")
    expect(page.locator(":popover-open")).to_have_count(1)
    page.set_viewport_size({"width": 1200, "height": 800})
    expect(page.locator(":popover-open")).to_have_count(0)
    expect(page.locator(".book-nav")).to_be_visible()
    page.click(".pager [rel=next]", trial=True)


@pytest.mark.parametrize(
    ("name", "language", "kind"),
    [
        ("08-least-squares", "en", "div.math"),
        ("summary", "zh", ".table-scroll"),
    ],
)
def test_a_shaded_edge_shows_where_there_is_more(phone, name, language, kind):
    phone.page.set_viewport_size({"width": 320, "height": 720})
    page = phone.open(name, language)
    page.locator(f"{kind}.more-right").first.evaluate("box => box.id = 'cut'")
    box = page.locator("#cut")
    right, left = r"^none, .*to left", r"^linear.*to right.*, none$"
    expect(box).to_have_css("background-image", re.compile(right))
    box.evaluate("box => box.scrollLeft = box.scrollWidth")
    expect(box).to_have_css("background-image", re.compile(left))
    page.set_viewport_size({"width": 1000, "height": 720})
    expect(box).to_have_css("background-image", "none")


@pytest.mark.parametrize("name", ["02-error-bounds", "09-fisher"])
def test_an_inline_formula_that_fits_has_nothing_to_scroll(desktop, name):
    page = desktop.open(name)
    expect(page.locator(".math.long:visible").first).to_be_visible()
    hidden = page.locator(".math.long").evaluate_all(
        "all => all.map(box => box.scrollWidth - box.clientWidth)"
    )
    assert set(hidden) == {0}


def test_a_printed_chapter_holds_its_hints_and_solutions(desktop):
    page = desktop.open(CHAPTERS[0])
    folded = page.locator("details:is(.hint, .solution)").evaluate_all(
        """folds => folds.map(fold => {
          const mark = document.createElement("p");
          mark.textContent = `mark${folds.indexOf(fold)}end`;
          return fold.appendChild(mark).textContent;
        })"""
    )
    sheets = PdfReader(BytesIO(page.pdf())).pages
    printed = "".join("".join(s.extract_text().split()) for s in sheets)
    assert len(folded) > 5
    assert [mark for mark in folded if mark not in printed] == []
    expect(page.locator("details[open]")).to_have_count(0)
