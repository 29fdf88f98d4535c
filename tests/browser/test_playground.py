"""What the playground's panels show, and the links that hold them."""

import re
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from book.site.playground import CAPACITY, PRESETS
from book.site.runtime.playground import METHODS
from linmod.plots.classes import class_styles
from tests.browser.benches import skip_formulas
from tests.browser.boards import (
    TWO_POINTS,
    drag,
    expect_points,
    expect_the_librarys_fit,
    methods,
    place,
    points,
)

# Copied from the playground as released at dff87d2. Never make them anew.
RELEASED_LINKS = Path(__file__).with_name("playground_links.txt")
RELEASED_METHODS = (
    "squares logistic fisher means pla pocket claims ova votes ovo"
)
WORKER = re.compile(r"/worker\b")


@pytest.fixture
def desktop(desktop):
    return skip_formulas(desktop)


def test_a_link_draws_itself_and_every_method_follows_the_edits(desktop):
    page = desktop.open("playground", query=TWO_POINTS)
    expect_the_librarys_fit(page)
    page.get_by_label("Class 4").check()
    page.mouse.click(*place(page, 0, 3))
    page.mouse.move(*place(page, 2, 0))
    page.mouse.down()
    page.mouse.move(*place(page, 3, -2), steps=5)
    expect_the_librarys_fit(page)
    page.mouse.up()
    expect_points(page, [[-2, 0, 0], [3, -2, 1], [0, 3, 4]])
    for key in "n", "Delete", "n", "Delete":
        page.locator(".board").last.press(key)
    expect(page.locator(".score").first).to_contain_text("two classes")

    page.click("[data-preset=cycle]")
    for method in METHODS:
        page.locator("select").first.select_option(method)
        expect_the_librarys_fit(page)


def test_a_copied_link_keeps_its_picture_in_the_other_language(phone):
    page = phone.open("playground", "zh")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.tap("[data-preset=tilted]")
    shared = points(page), methods(page)
    page.tap(".share")
    expect(page.locator(".notice")).to_have_text("链接已复制。")
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    page.tap(".language-switch")
    page.wait_for_url(f"{phone.origin}/playground.html?*")
    assert (points(page), methods(page)) == shared
    expect_the_librarys_fit(page)
    assert not phone.asked_for_python()


def test_released_links_open_whole(desktop):
    assert set(RELEASED_METHODS.split()) <= METHODS.keys()
    for link in RELEASED_LINKS.read_text("utf-8").split():
        fields = parse_qs(link[1:], keep_blank_values=True)
        triples = re.findall(r"(-?\d+)_(-?\d+)_(\d)", fields["points"][0])
        page = desktop.open("playground", query=link)
        assert methods(page) == fields["methods"][0].split(".")
        assert points(page) == [
            [int(x) / 100, int(y) / 100, int(k)] for x, y, k in triples
        ]
        if triples:
            expect_the_librarys_fit(page)
        page.click(".share")
        assert page.url.endswith(link)


def test_while_python_loads_no_panel_passes_off_an_old_fit(desktop):
    held = []
    desktop.page.route(WORKER, lambda route: held.append(route))
    page = desktop.open("playground")
    first, second = page.locator(".panel").all()
    count = second.locator(".score").text_content()

    first.locator("select").select_option("pocket")
    assert first.locator(".fit g *").count() == 0
    expect(first.locator(".score")).to_have_text("Waiting for Python…")
    expect(second.locator(".score")).to_have_text(count)

    page.mouse.click(*place(page, 4, 4))
    expect(second.locator(".score")).to_have_text("Waiting for Python…")
    expect(second.locator(".fit")).to_have_css("opacity", "0.3")

    # The answer that is on its way is about another scene.
    page.click("[data-preset=masking]")
    expect(second.locator(".fit")).to_have_css("opacity", "1")
    first.locator("select").select_option("pocket")
    first.locator(".score").evaluate(
        """score => {
          window.said = [];
          new MutationObserver(() => said.push(score.textContent))
            .observe(score, { childList: true });
        }"""
    )
    held[0].continue_()
    expect_the_librarys_fit(page)
    totals = re.findall(r"of (\d+)", " ".join(page.evaluate("said")))
    assert set(map(int, totals)) == {len(points(page))}


def test_back_and_forward_bring_the_board_of_their_address(desktop):
    page = desktop.open("playground", query=TWO_POINTS, as_file=True)
    # With the clock stopped, the link is followed before the edit is saved.
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    drag(page, (2, 0), (3, 3))
    drawn = points(page)
    page.click(".page-nav a[href='#controls']")
    assert points(page) == drawn
    page.click("[data-preset=masking]")
    page.clock.resume()
    page.wait_for_url("**methods=squares.logistic*")
    page.go_back()
    expect_points(page, drawn)
    assert methods(page) == ["squares", "fisher"]
    page.go_forward()
    expect_points(page, PRESETS["masking"].scene()["points"])


def test_classes_have_the_names_and_colours_of_the_figures(desktop):
    page = desktop.open("playground", query=TWO_POINTS, as_file=True)
    board = page.locator(".board").first
    for style in class_styles(range(5)):
        for key in str(style.label), "Shift+ArrowUp", "Enter", "p":
            board.press(key)
        expect(page.get_by_label(style.name)).to_be_checked()
        chosen = page.locator(".brushes label:has(:checked)")
        expect(chosen).to_have_text(str(style.label))
        notice = page.locator(".notice")
        expect(notice).to_contain_text(style.name, ignore_case=True)
        marker = board.locator("use").last.get_attribute("href")
        expect(page.locator(marker)).to_have_attribute("fill", style.color)
        board.press("Escape")


def test_from_a_file_presets_work_and_an_edit_says_how_to_serve(desktop):
    page = desktop.open("playground", as_file=True)
    for name, preset in PRESETS.items():
        page.click(f"[data-preset={name}]")
        expect_points(page, preset.scene()["points"])
        expect_the_librarys_fit(page)
    page.mouse.click(*place(page, -4.8, 4.8))
    expect(page.locator(".python-status")).to_contain_text("make serve")
    assert page.locator(".regions polygon").count() == 0


@pytest.mark.parametrize(
    "query",
    [
        "methods=squares.constructor&points=0_0_0",
        "methods=squares&points=0_0_0",
        "methods=squares.ovo",
        "methods=squares.ovo&points=0_0_5",
        "methods=squares.ovo&points=501_0_0",
        "methods=squares.ovo&points=NaN_0_0",
        "methods=squares.ovo&points=<img src=x>",
        "methods=squares.ovo&points=" + "0_0_0." * (CAPACITY + 1),
    ],
    ids=lambda query: query[:45],
)
def test_a_damaged_link_gives_a_preset_and_says_so(desktop, query):
    page = desktop.open("playground", query=f"?{query}")
    expect(page.locator(".notice")).to_contain_text("damaged")
    expect_points(page, PRESETS["outliers"].scene()["points"])
