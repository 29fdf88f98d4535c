"""Printing is slow, so the harder edition, the Chinese, stands for both."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from book.site import chromium
from book.site.pdf import print_edition
from tests.site.built import CHAPTERS, EDITIONS, PAGES, cells


@pytest.fixture(scope="module")
def executable():
    """The browser that ``make pdf`` uses."""
    return chromium.find()


def squeezed(text):
    return re.sub(r"\s", "", text)


def test_an_edition_prints_whole(browser):
    pdf = PdfReader(BytesIO(print_edition(browser, EDITIONS["zh"])))
    # One bookmark for the contents, and one a page but for the playground.
    bookmarks = [mark for mark in pdf.outline if not isinstance(mark, list)]
    names = ["contents", *(name for name in PAGES if name != "playground")]
    starts = [pdf.get_destination_page_number(mark) for mark in bookmarks]
    assert len(starts) == len(names)

    def text_of(name):
        first, last = starts[names.index(name) :][:2]
        return "\n".join(page.extract_text() for page in pdf.pages[first:last])

    contents = text_of("contents")
    for start in starts[1:]:
        assert re.search(rf"\b{start + 1}$", contents, re.M)

    # Reading a PDF is slow, so two chapters stand for the rest.
    for name in CHAPTERS[0], CHAPTERS[-1]:
        text = squeezed(text_of(name))
        assert re.findall(r"\\(?:frac|sum|mathbf|top|begin)", text) == []
        for cell in cells("zh", name, "hide-cell"):
            assert squeezed(max(cell.source.splitlines(), key=len)) in text

    # Only a phone repeats a column's name in each row.
    glossary = pdf.pages[starts[names.index("glossary")]]
    assert squeezed(glossary.extract_text()).count("别称") == 2
