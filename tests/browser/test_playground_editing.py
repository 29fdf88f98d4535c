"""Editing the playground's points by mouse, touch and keyboard.

The page is opened as a file, so that no test waits for Python.
"""

from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browser.benches import skip_formulas
from tests.browser.boards import (
    TWO_POINTS,
    drag,
    expect_points,
    methods,
    place,
    points,
)

START = [[-2, 0, 0], [2, 0, 1]]


def playground(reader):
    skip_formulas(reader)
    return reader.open("playground", query=TWO_POINTS, as_file=True)


@pytest.fixture
def page(desktop):
    return playground(desktop)


class Finger:
    """A touch on a page whose clock moves only when told to."""

    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)
        page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))

    def send(self, kind, *pixels):
        touches = [{"x": x, "y": y} for x, y in pixels]
        event = {"type": kind, "touchPoints": touches}
        self.session.send("Input.dispatchTouchEvent", event)

    def slide(self, *places, rest=0):
        first, *others = (place(self.page, *at) for at in places)
        self.send("touchStart", first)
        self.page.clock.run_for(rest)
        for pixel in others:
            self.send("touchMove", pixel)
            self.page.wait_for_timeout(100)
            self.page.clock.run_for(200)
        self.send("touchEnd")


@pytest.fixture
def finger(phone):
    return Finger(playground(phone))


def press(page, *keys):
    for key in keys:
        page.locator(".board").last.press(key)


def test_every_change_is_one_step_to_undo_and_to_redo(page):
    def sweep():
        page.get_by_label("Erase").check()
        drag(page, (-2, 0), (-2, 2))
        assert len(points(page)) == 1

    changes = [
        lambda: page.mouse.click(*place(page, -2, 2)),
        lambda: drag(page, (2, 0), (3, 1)),
        lambda: drag(page, (3, 1), (3, 3)),
        lambda: press(page, "p", "ArrowUp", "ArrowUp", "Enter"),
        lambda: page.locator("select").last.select_option("pocket"),
        sweep,
        lambda: page.click("[data-preset=cycle]"),
        lambda: page.click(".clear"),
    ]
    expect(page.locator(".undo")).to_be_disabled()
    seen = [(points(page), methods(page))]
    for change in changes:
        change()
        seen.append((points(page), methods(page)))
        assert seen[-1] != seen[-2]
    for state in reversed(seen[:-1]):
        page.click(".undo")
        assert (points(page), methods(page)) == state
    expect(page.locator(".undo")).to_be_disabled()
    page.wait_for_url(lambda url: url.endswith(TWO_POINTS))
    for state in seen[1:]:
        page.click(".redo")
        assert (points(page), methods(page)) == state
    expect(page.locator(".redo")).to_be_disabled()


def test_undo_has_its_usual_keys_and_an_edit_ends_redo(page):
    page.click(".clear")
    for redo in "Control+Shift+Z", "Control+y":
        page.keyboard.press("Control+z")
        assert points(page) == START
        page.keyboard.press(redo)
        assert points(page) == []
    page.keyboard.press("Meta+z")
    press(page, "Enter", "Control+y")
    assert points(page) == [*START, [0, 0, 0]]


def test_a_point_dragged_past_a_corner_stays_whole_and_in_reach(page):
    board = page.locator(".board").first
    for x, y in product([-1, 1], repeat=2):
        drag(page, points(page)[1][:2], (6 * x, 6 * y))
        assert points(page) == [START[0], [5 * x, 5 * y, 1]]
        outer = board.bounding_box()
        inner = board.locator("use").last.bounding_box()
        for start, size in ("x", "width"), ("y", "height"):
            before = inner[start] - outer[start]
            assert min(before, outer[size] - before - inner[size]) > 4


@pytest.mark.parametrize("button", [".clear", "[data-preset=masking]"])
def test_a_new_scene_swaps_erase_for_the_last_class(page, button):
    page.get_by_label("Class 3").check()
    page.get_by_label("Erase").check()
    page.click(button)
    page.mouse.click(*place(page, 4, -4))
    assert points(page)[-1] == pytest.approx([4, -4, 3], abs=0.05)


def test_enter_puts_a_point_down_and_never_hides_one(page):
    press(page, "n", "Shift+ArrowUp", "Enter")
    assert points(page) == [[-2, 1, 0], START[1]]
    press(page, "Enter", "Shift+ArrowUp", "Enter")
    assert points(page) == [[-2, 2, 0], START[1]]
    press(page, "3", "Shift+ArrowLeft", "Enter")
    assert points(page) == [[-2, 2, 0], START[1], [-3, 2, 3]]
    press(page, "Delete", "p", "Delete")
    assert points(page) == [[-2, 2, 0]]


def test_a_click_beside_a_point_adds_another(page):
    page.mouse.click(*place(page, 2.1, 0))
    expect_points(page, [*START, [2.1, 0, 0]])


def test_a_tap_adds_even_inside_a_cluster_and_erases_too(finger):
    finger.slide((2.2, 0))
    expect_points(finger.page, [*START, [2.2, 0, 0]])
    finger.page.get_by_label("Erase").tap()
    finger.slide((-2.2, 0))
    expect_points(finger.page, [START[1], [2.2, 0, 0]])


@pytest.mark.parametrize("brush", ["Class 0", "Erase"])
def test_a_swipe_from_a_point_scrolls_and_changes_nothing(finger, brush):
    page = finger.page
    page.get_by_label(brush).tap()
    finger.slide((-2, 0), (-1, 0), (0, 0), (2, 0))
    before = page.evaluate("scrollY")
    finger.slide((2, 0), (2, 1), (2, 2), (2, 4))
    page.wait_for_function("before => scrollY > before + 50", arg=before)
    assert points(page) == START


def test_a_finger_that_rests_first_drags_or_sweeps(finger):
    page = finger.page
    finger.slide((2, 0), (2, 1), (3, 3), rest=350)
    expect_points(page, [START[0], [3, 3, 1]])
    page.get_by_label("Erase").tap()
    finger.slide((0, 0), (1, 1), (3, 3), rest=350)
    expect_points(page, [START[0]])
    assert page.evaluate("scrollY") == 0
