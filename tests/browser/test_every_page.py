"""What must hold on each page. Loading is slow, so each loads only once."""

from functools import partial

import pytest
from playwright.sync_api import expect

from book.site.assets import MODULES
from tests.browser.conftest import window
from tests.site.built import CHAPTERS, EDITIONS, PAGES, cells

RAW_MARKUP = r"""() => {
  const article = document.querySelector("article").cloneNode(true);
  const typed = "pre, code, style, mjx-container, .output, .editor, .sig";
  article.querySelectorAll(typed).forEach((element) => element.remove());
  const markup = /.{0,30}(\$|\*\*|\\[a-z([]|:\w+:`).{0,30}/g;
  return article.textContent.match(markup);
}"""
SERIOUS_FINDINGS = """async () => {
  // MathJax's markup is not ours, and would take axe half of its time.
  const formulas = [...document.querySelectorAll("mjx-container")];
  const widths = formulas.map((formula) => formula.firstChild.offsetWidth);
  formulas.forEach((formula, i) => {
    formula.replaceChildren("x");
    formula.style.cssText = `display: inline-block; width: ${widths[i]}px`;
  });
  // A finding has the impact of its rule, so the milder rules need not run.
  const rules = Object.fromEntries(axe._audit.rules
    .filter(({ impact }) => ["minor", "moderate"].includes(impact))
    .map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run({ rules, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}"""
# What is cut with no sign of it, and what scrolls although it fits.
FALSE_SCROLLERS = """async () => {
  for (const _ of "abc") await new Promise(requestAnimationFrame);
  const boxes = [...document.querySelectorAll("article :is(div, pre, .math)")];
  return boxes.filter((box) => {
    const { overflowX, backgroundImage } = getComputedStyle(box);
    if (overflowX !== "auto" || box.closest(".editor")) return false;
    const hidden = box.scrollWidth - box.clientWidth;
    const formula = box.matches(".math") && box.querySelector("mjx-math");
    if (hidden > 1 && backgroundImage === "none") return true;
    return hidden > 0 && formula && box.matches("span")
      && formula.offsetWidth + 4 <= box.clientWidth;
  }).map((box) => box.textContent.slice(0, 60));
}"""


@pytest.fixture(scope="module")
def tab(browser, origin):
    """One for all the pages, so that its scripts are compiled only once."""
    yield from window(browser, origin, 360, has_touch=True)


@pytest.fixture
def small_phone(tab):
    tab.page.goto("about:blank")
    tab.page.set_viewport_size({"width": 360, "height": 720})
    tab.responses.clear()
    yield tab
    problems, tab.problems = tab.problems, []
    assert problems == []


def expect_whole_in_the_window(page, explorer):
    room = page.viewport_size["height"]
    room -= page.locator(".masthead").bounding_box()["height"]
    box = explorer.bounding_box()
    assert box["height"] <= room
    for part in explorer.locator("div > svg, .controls").all():
        inner = part.bounding_box()
        assert inner["y"] + inner["height"] <= box["y"] + box["height"]
    for picture in explorer.locator("div > svg").all():
        assert picture.evaluate("svg => svg.getScreenCTM().a") > 0.55


def shown_frame(explorer):
    shown = explorer.locator("[data-frame]:visible").evaluate_all(
        "parts => parts.map(part => +part.dataset.frame)"
    )
    assert set(shown) == {int(explorer.locator("input").input_value())}
    return shown[0]


def work_explorer(reader, explorer):
    page, slider = reader.page, explorer.locator("input")
    last = int(slider.get_attribute("max"))
    frame = partial(shown_frame, explorer)

    slider.press("Home")
    assert frame() == 0
    slider.press("ArrowRight")
    assert frame() == 1
    explorer.locator("button").first.tap()
    assert frame() == 0
    explorer.locator("button").last.click()
    assert frame() == 1

    box = slider.bounding_box()
    y = box["y"] + box["height"] / 2
    left, right = box["x"] + 4, box["x"] + box["width"] - 1
    page.mouse.click(right, y)
    assert frame() == last
    reader.touch((right - 6, y), ((left + right) / 2, y), (left, y))
    expect(slider).to_have_value("0")
    assert frame() == 0


def expect_still_on_paper(explorer):
    expect(explorer.locator("input")).to_be_hidden()
    expect(explorer.locator("svg").first).to_be_visible()
    assert shown_frame(explorer) == 0


@pytest.mark.parametrize("language", EDITIONS)
@pytest.mark.parametrize("name", PAGES)
def test_page_on_a_phone(small_phone, name, language):
    # Twins have the same markup, so between them they try both themes.
    theme = {"en": "light", "zh": "dark"}[language]
    small_phone.page.emulate_media(media="screen", color_scheme=theme)
    page = small_phone.open(name, language)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    page.evaluate(
        "document.querySelectorAll('details').forEach(d => d.open = true)"
    )
    page.evaluate("document.fonts.ready.then(() => {})")

    assert not small_phone.asked_for_python()
    sizes = (
        reply.headers["content-length"] for reply in small_phone.responses
    )
    assert sum(map(int, sizes)) < 3_000_000

    assert page.locator(".math:not(:has(mjx-container))").count() == 0
    assert page.locator("mjx-merror").all_text_contents() == []
    assert page.evaluate(RAW_MARKUP) is None

    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(FALSE_SCROLLERS) == []

    explorers = page.locator(".linmod-explorer").all()
    assert explorers or name not in CHAPTERS[:10]
    for explorer in explorers:
        expect_whole_in_the_window(page, explorer)
        work_explorer(small_phone, explorer)

    if name in CHAPTERS:
        stubs = cells(language, name, "exercise")
        assert page.locator(".workbench .cm-editor").count() == len(stubs)

    page.add_script_tag(path=MODULES / "axe-core" / "axe.min.js")
    assert page.evaluate(SERIOUS_FINDINGS) == []

    # Once and last, since a change of medium lays the whole page out again.
    if explorers:
        page.emulate_media(media="print")
    for explorer in explorers:
        expect_still_on_paper(explorer)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_source_opens_at_its_line_in_either_language(phone, theme):
    phone.page.emulate_media(color_scheme=theme)
    page = phone.open("api")
    page.tap("[id='linmod.perceptron.mistake_bound'] .source-link")
    for title in "Source of linmod.perceptron", "linmod.perceptron 的源代码":
        expect(page.locator("h1")).to_have_text(title)
        expect(page.locator(":target")).to_contain_text("def mistake_bound")
        expect(page.locator(":target")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.wait_for_selector("pre[tabindex]")
        page.add_script_tag(path=MODULES / "axe-core" / "axe.min.js")
        assert page.evaluate(SERIOUS_FINDINGS) == []
        page.tap(".language-switch")
