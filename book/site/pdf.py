"""Print each edition of the built site as one PDF, in ``_build/pdf``."""

import sys
from io import BytesIO
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from pypdf import PdfReader

from book.site import chromium
from book.site.volume import bind

BUILD = Path(__file__).parents[2] / "_build"
FOLDERS = {"en": ".", "zh": "zh"}
# The width of the text on the paper that volume.css sets, in CSS pixels.
TEXT_WIDTH = 642
# The draft needs the room that these take, and is slow to draw them.
DRAFT_STYLE = "mjx-container, img, svg, pre { visibility: hidden }"


def print_edition(browser: Browser, edition: Path) -> bytes:
    """Print twice: the first time shows which page each heading is on."""
    volume = edition / "volume.html"
    volume.write_text(bind(edition), "utf-8")
    page = browser.new_page(viewport={"width": TEXT_WIDTH, "height": 900})
    page.set_default_timeout(0)
    page.emulate_media(media="print")
    page.goto(volume.as_uri())
    volume.unlink()
    page.evaluate("fitToPaper()")

    unseen = page.add_style_tag(content=DRAFT_STYLE)
    draft = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True)))
    unseen.evaluate("style => style.remove()")
    pages = {
        name.lstrip("/"): (draft.get_destination_page_number(place) or 0) + 1
        for name, place in draft.named_destinations.items()
    }
    page.evaluate("numberContents", pages)
    printed = page.pdf(prefer_css_page_size=True, outline=True, tagged=True)
    page.close()
    return printed


def print_book() -> dict[str, Path]:
    """Write both PDFs, and return where each language's is."""
    if not (BUILD / "html" / "zh" / "index.html").exists():
        sys.exit("Build the book first: make book")
    if not chromium.find():
        sys.exit(chromium.MISSING)
    (BUILD / "pdf").mkdir(exist_ok=True)
    pdfs = {name: BUILD / "pdf" / f"linmod-{name}.pdf" for name in FOLDERS}
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for language, target in pdfs.items():
            edition = BUILD / "html" / FOLDERS[language]
            target.write_bytes(print_edition(browser, edition))
    return pdfs


if __name__ == "__main__":
    print(*print_book().values(), sep="\n")
