"""Read and work the playground's boards."""

import numpy as np
from playwright.sync_api import expect

from book.site.runtime.playground import VIEW, fit

TWO_POINTS = "?methods=squares.fisher&points=-200_0_0.200_0_1"


def place(page, x, y):
    """Return the pixel at which the first panel draws (x, y)."""
    board = page.locator(".board").first
    board.scroll_into_view_if_needed()
    box = board.bounding_box()
    unit = box["width"] / (2 * VIEW)
    return box["x"] + unit * (VIEW + x), box["y"] + unit * (VIEW - y)


def drag(page, start, end):
    page.mouse.move(*place(page, *start))
    page.mouse.down()
    page.mouse.move(*place(page, *end), steps=5)
    page.mouse.up()


def points(page):
    markers = page.locator(".board").last.locator("use")
    return markers.evaluate_all(
        """all => all.map(m => [
          +m.getAttribute("x"), -m.getAttribute("y"), +m.href.baseVal.at(-1)
        ])"""
    )


def methods(page):
    return [menu.input_value() for menu in page.locator("select").all()]


def expect_points(page, expected):
    expect(page.locator(".points").last.locator("use")).to_have_count(
        len(expected)
    )
    np.testing.assert_allclose(points(page), expected, atol=0.05)


def expect_the_librarys_fit(page):
    """Wait until both panels show what linmod gives outside the browser."""
    results = fit(points(page), methods(page))
    panels = page.locator(".panel").all()
    for panel, result in zip(panels, results, strict=True):
        shapes = result["regions"] + result["margins"]
        corners = [[x, -y] for *_, outline in shapes for x, y in outline]
        page.wait_for_function(
            """([panel, corners]) => {
              const drawn = [...panel.querySelectorAll("polygon, polyline")]
                .flatMap(shape => [...shape.points]);
              return drawn.length === corners.length && drawn.every(
                ({ x, y }, i) =>
                  Math.hypot(x - corners[i][0], y - corners[i][1]) < 0.01);
            }""",
            arg=[panel.element_handle(), corners],
        )
        rings, discs = panel.locator(".rings *"), panel.locator(".support *")
        expect(rings).to_have_count(len(result["wrong"]))
        expect(discs).to_have_count(len(result["support"]))
