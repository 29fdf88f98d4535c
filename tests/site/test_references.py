"""Follow every reference of the built pages, and see what it names."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from book.authoring.prose import KIND
from book.site.volume import bind
from tests.site.built import (
    CHAPTERS,
    EDITIONS,
    PAGES,
    by_id,
    parse,
    read,
    require_site,
)

NAME = re.compile(rf"(?:{KIND}) \d+\.\d+")
SECTION = re.compile(r"(?:§|[Ss]ection |第 )(\d+\.\d+)")
CITATION = re.compile(r"([A-Z][\w-]+).*(\d{4})")
both_editions = pytest.mark.parametrize("language", EDITIONS)


def check_landing(link, target):
    """Return whether the link's words name anything to hold it to."""
    if name := NAME.fullmatch(link.text):
        if "cell_output" in target["class"]:
            assert target.select("img, svg"), link
            target = target.find_next(class_="caption")
        assert NAME.match(target.text.strip())[0] == name[0], link
    elif section := SECTION.match(link.text):
        assert target.name == "section", link
        numbered = target if target.h2 else target.find_parent("section")
        assert numbered.h2.text.split()[0] == section[1], link
    elif "bibliography" in link["href"] and CITATION.match(link.text):
        author, year = CITATION.match(link.text).groups()
        entry = target.parent.text
        assert re.match(rf"{author}, [^(]*\({year}\)", entry), link
    else:
        return False
    return True


@both_editions
def test_each_reference_lands_on_what_it_names(language):
    landed = 0
    for name in PAGES:
        for link in read(language, name).select("article a.reference"):
            file, _, label = link["href"].partition("#")
            if "internal" in link["class"] and not link.img:
                path = EDITIONS[language] / f"{Path(file).stem or name}.html"
                target = by_id(path)[label][0] if label else parse(path).h1
                landed += check_landing(link, target)
    assert landed > 300


@both_editions
def test_each_reference_of_the_printed_volume_lands_too(language):
    require_site()
    volume = BeautifulSoup(bind(EDITIONS[language]), "html.parser")
    targets = {element["id"]: element for element in volume.find_all(id=True)}
    links = volume.find_all("a", href=re.compile("^#"))
    landed = [check_landing(link, targets[link["href"][1:]]) for link in links]
    assert sum(landed) > 300


@both_editions
@pytest.mark.parametrize("name", CHAPTERS)
def test_each_numbered_box_has_an_id_of_its_own(language, name):
    path = EDITIONS[language] / f"{name}.html"
    titles = parse(path).select(
        "article div > p:first-child > strong:first-child"
    )
    boxes = [title.parent.parent for title in titles if NAME.match(title.text)]
    assert len(boxes) > 10
    for box in boxes:
        if "caption" in box["class"]:
            box = box.find_previous(class_="cell_output")
        assert len(by_id(path)[box["id"]]) == 1, box["id"]
