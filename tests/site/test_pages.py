"""The built pages, read as files."""

import re
from urllib.parse import unquote, urlsplit

import pytest

import linmod
from book.site.anchors import section_ids
from tests.site.built import (
    CHAPTERS,
    EDITIONS,
    PAGES,
    ROOT,
    by_id,
    parse,
    read,
)

every_page = pytest.mark.parametrize("name", PAGES)
both_editions = pytest.mark.parametrize("language", EDITIONS)
SOURCE_PAGE = "source-linmod.perceptron"
CHINESE = re.compile("[\u4e00-\u9fff]")


def test_the_contents_list_every_source():
    for language in EDITIONS:
        sources = (ROOT / "chapters" / language).glob("[!.]*.*")
        assert sorted(path.stem for path in sources) == sorted(PAGES)


def test_ids_come_from_headings_and_never_repeat(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A b\n\n```\n# comment\n```\n\n## A b\n\n## ?\n", "utf-8"
    )
    assert list(section_ids(page)) == ["a-b", "a-b-2", "section"]


@pytest.mark.parametrize("name", [*PAGES, SOURCE_PAGE])
def test_twins_link_to_each_other_and_share_their_ids(name):
    english, chinese = read("en", name), read("zh", name)
    assert english.select_one(".language-switch")["href"] == f"zh/{name}.html"
    assert chinese.select_one(".language-switch")["href"] == f"../{name}.html"
    assert CHINESE.search(chinese.h1.text)
    ids = [section["id"] for section in english.select("section")]
    assert [section["id"] for section in chinese.select("section")] == ids
    assert len(set(ids)) == len(ids)


@both_editions
@every_page
def test_only_chapters_are_numbered(language, name):
    number = read(language, name).h1.select_one(".section-number")
    expected = str(int(name[:2])) if name in CHAPTERS else None
    assert (number and number.text.strip()) == expected
    assert not read(language, name).select("h3 .section-number")


@both_editions
@pytest.mark.parametrize("name", [*PAGES, SOURCE_PAGE])
def test_links_lead_somewhere_and_nothing_loads_from_outside(language, name):
    here = EDITIONS[language] / f"{name}.html"
    for element in parse(here).select("[href], [src]"):
        address = urlsplit(element.get("href") or element["src"])
        if address.netloc:
            assert element.name == "a"
            continue
        target = here.parent / unquote(address.path or here.name)
        assert target.is_file(), address.geturl()
        if address.fragment:
            assert address.fragment in by_id(target), address.geturl()


@both_editions
@every_page
def test_a_notebook_downloads_as_it_is_stored(language, name):
    source = ROOT / "chapters" / language / f"{name}.ipynb"
    link = read(language, name).select_one("a[download]")
    assert bool(link) == source.exists()
    if link:
        offered = EDITIONS[language] / urlsplit(link["href"]).path
        assert offered.read_bytes() == source.read_bytes()


@both_editions
@every_page
def test_figures_have_alternative_text_in_the_pages_language(language, name):
    for figure in read(language, name).select("article img"):
        assert not figure["alt"].endswith(".png")
        assert bool(CHINESE.search(figure["alt"])) == (language == "zh")


@pytest.mark.parametrize("name", [*PAGES, "search", SOURCE_PAGE])
def test_the_chinese_furniture_is_chinese(name):
    page = read("zh", name)
    furniture = ".masthead, .pager, .caption-text, nav .caption, summary, "
    furniture += "button, option, label, form, template, .playground"
    texts = [page.title.text, page.body["data-copy"]]
    for part in page.select(furniture):
        for element in [part, *part.find_all()]:
            texts += element.find_all(string=True, recursive=False)
            texts += map(element.get, ["aria-label", "title", "placeholder"])
    english = {
        text.strip()
        for text in filter(None, texts)
        if re.search("[A-Za-z]{3}", re.sub(r"\\\(.*?\\\)", "", text))
        and not CHINESE.search(text)
    }
    assert english == {"English"}


@both_editions
def test_the_reference_covers_the_package(language):
    page = read(language, "api")
    documented = [signature["id"] for signature in page.select(".sig[id]")]
    for name in linmod.__all__:
        prefix = f"linmod.{name}."
        assert any(f"{id}.".startswith(prefix) for id in documented), name


@pytest.mark.parametrize(
    ("language", "label"), [("en", "Source"), ("zh", "源代码")]
)
def test_each_signature_links_to_its_definition(language, label):
    kinds = ".class, .exception, .function, .method, .property"
    signatures = read(language, "api").select(f"dl:is({kinds}) > .sig")
    assert "linmod.Pocket.predict" in [sig["id"] for sig in signatures]
    for signature in signatures:
        link = signature.select_one(".source-link")
        assert link.text == label
        file, _, line = link["href"].partition("#")
        first = by_id(EDITIONS[language] / file)[line][0]
        lines = (span.text for span in [first, *first.find_next_siblings()])
        code = next(text for text in lines if "@" not in text)
        name = signature["id"].rpartition(".")[2]
        assert re.match(rf" *(def|class) {name}\b", code), signature["id"]
