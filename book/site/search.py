"""What the search can find, read from the built pages.

An entry is a section, a numbered box, a row of the glossary or a documented
object. ``scripts/finder.js`` indexes the entries in the browser.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from book.authoring.prose import KIND
from book.authoring.references import english_kind
from book.site import glossary

# A question's choices would offer a falsehood, or give the answer away.
# A misconception is a falsehood too.
UNSEARCHED = (
    ".headerlink, .column, .quiz details, summary, div.math, .cell_output > *,"
    " thead, form, script, style, template, .misconceptions strong"
)
BOX_TITLE = re.compile(rf"({KIND}) (\d+\.\d+)")
SENTENCE = re.compile(r"(?:\\\(.*?\\\)|`.*?`|.)+?(?:[.!?] |[。！？]|$)")


@dataclass
class Entry:
    """A place to land on.

    ``kind`` is "section", "term", "object", or a box's kind in English.
    In the text, formulas stand between \\( \\) and code between backticks.
    """

    kind: str
    id: str
    title: str
    number: str = ""
    text: list[str] = field(default_factory=list)


def text_of(tag: Tag) -> str:
    return " ".join(tag.get_text().split())


def section(tag: Tag) -> Entry:
    heading = tag.select("h1, h2, h3, h4, h5, h6", limit=1)[0]
    number = heading.select_one(".section-number")
    digits = text_of(number.extract()) if number else ""
    return Entry("section", str(tag["id"]), text_of(heading), digits)


def box(tag: Tag) -> Entry | None:
    """Return the entry of a box that opens with a numbered title."""
    opening = tag.find("p", recursive=False)
    title = opening.strong if opening else None
    if not (title and (named := BOX_TITLE.match(text_of(title)))):
        return None
    # A caption's id stands on its figure: see references.py.
    target = tag if tag.get("id") else tag.find_previous(id=True)
    assert target is not None
    words = text_of(title.extract()).rstrip(".。")
    return Entry(english_kind(named[1]), str(target["id"]), words, named[2])


def entry_of(tag: Tag) -> Entry | None:
    """Return the entry that this element opens, if any."""
    match tag.name:
        case "section":
            return section(tag)
        case "div":
            return box(tag)
        case "tr" if tag.get("id"):
            term, _, others, meaning, _ = map(text_of, tag.find_all("td"))
            tag.clear()
            return Entry("term", str(tag["id"]), term, "", [others, meaning])
        case "dl" if tag.dt and tag.dt.get("id"):
            return Entry("object", str(tag.dt["id"]), str(tag.dt["id"]))
    return None


def passages(tag: Tag) -> list[str]:
    """Split a paragraph into sentences, or code into lines; a row is one."""
    if tag.name == "pre":
        lines = tag.get_text().replace("`", "").splitlines()
        return [f"`{line.strip()}`" for line in lines if line.strip()]
    if tag.name == "tr":
        return [" · ".join(map(text_of, tag.find_all(["th", "td"])))]
    return SENTENCE.findall(text_of(tag))


def entries(parent: Tag, enclosing: Entry) -> Iterator[Entry]:
    """Yield the entries under an element, each with its own passages."""
    owner = enclosing
    for tag in parent.find_all(recursive=False):
        if entry := entry_of(tag):
            yield entry
            yield from entries(tag, entry)
            # Its stub, hints and solution follow an exercise's box.
            owner = entry if entry.kind == "Exercise" else enclosing
        elif tag.name in ("p", "tr", "pre"):
            owner = enclosing
            owner.text += passages(tag)
        else:
            yield from entries(tag, owner)


def read_page(path: Path) -> list[Entry]:
    """Return a page's entries, the first of which is the page itself."""
    page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
    (article,) = page.select("article")
    for tag in article.select(UNSEARCHED):
        tag.extract()
    for code in article.find_all("code"):
        code.string = f"`{text_of(code)}`"
    return list(entries(article, Entry("section", "", "")))


def skip_sphinx_index(app: Sphinx) -> None:
    """Spare the build Sphinx's own index, which no page reads."""
    app.builder.search = False  # type: ignore[attr-defined]


def pages(_: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    yield "search", {}, "search.html"


def write_index(app: Sphinx, error: Exception | None) -> None:
    """Write the index, as a script so that file:// can load it too."""
    if error:
        return
    terms = glossary.terms(app.srcdir.parent, app.config.language[:2])
    index = {
        "pages": {
            page: list(map(asdict, read_page(app.outdir / f"{page}.html")))
            for page in app.env.collect_relations()
        },
        "terms": {row: asdict(term) for row, term in terms.items()},
    }
    script = f"window.book = {json.dumps(index, ensure_ascii=False)};"
    (app.outdir / "sections.js").write_text(script, "utf-8")
