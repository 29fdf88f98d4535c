"""Finding one's way: contents, languages, themes, files."""

import pytest
from playwright.sync_api import expect

from tests.browser.benches import skip_formulas
from tests.site.built import CHAPTERS, EDITIONS


def test_the_language_switch_keeps_the_section(desktop):
    page = desktop.open(CHAPTERS[0])
    for n, folder in (1, "/zh"), (0, ""):
        section = page.locator("article > section > section").nth(n)
        id = section.get_attribute("id")
        section.evaluate("s => s.scrollIntoView()")
        page.mouse.wheel(0, 100)
        page.click(".language-switch")
        page.wait_for_url(f"{desktop.origin}{folder}/{CHAPTERS[0]}.html#{id}")
        page.evaluate("MathJax.startup.promise.then(() => {})")
        expect(page.locator(f"#{id} > h2")).to_be_in_viewport()
        current = page.locator(".page-nav [aria-current]")
        expect(current).to_have_attribute("href", f"#{id}")


@pytest.mark.parametrize("language", EDITIONS)
def test_formulas_and_their_fonts_load_from_a_file(desktop, language):
    page = desktop.open(CHAPTERS[0], language, as_file=True)
    expect(page.locator("div.math mjx-math").first).to_be_visible()
    assert page.evaluate(
        "document.fonts.load('1em MJXTEX').then(f => f.length)"
    )


def test_the_chosen_theme_follows_the_reader(desktop):
    skip_formulas(desktop).open("welcome").click(".theme-switch")
    body = desktop.open("notation", "zh").locator("body")
    expect(body).to_have_css("background-color", "rgb(21, 25, 31)")


def test_the_contents_open_on_a_phone(phone):
    page = skip_formulas(phone).open("welcome")
    link = page.locator(f".book-nav a[href='{CHAPTERS[1]}.html']")
    expect(link).to_be_hidden()
    page.tap(".menu")
    link.tap()
    page.wait_for_url(f"**/{CHAPTERS[1]}.html")


def test_code_copies_and_the_notebook_downloads(desktop):
    page = skip_formulas(desktop).open(CHAPTERS[0], "zh")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    block = page.locator(".highlight:has(.copy):visible").first
    block.locator(".copy").click()
    expect(block.locator(".copy")).to_have_text("已复制")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == block.locator("pre").text_content()
    with page.expect_download() as download:
        page.click(".download")
    assert download.value.suggested_filename == f"{CHAPTERS[0]}.ipynb"
