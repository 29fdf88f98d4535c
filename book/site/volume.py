"""Bind the built pages of an edition into one document, for printing."""

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader

from linmod.language import translate

FIRST_PAGE = "welcome"
SCREEN_ONLY = "playground"


def read(edition: Path, name: str) -> Any:
    html = (edition / f"{name}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser")


def adopt(article: Tag, name: str) -> None:
    """Make a page's ids and links hold among those of all the other pages."""
    for mark in article.find_all("a", class_=["headerlink", "source-link"]):
        mark.decompose()
    for fold in article.find_all("details"):
        fold["open"] = ""
    # Ids inside a drawing are left alone: its own markup refers to them.
    for target in article.find_all(id=True):
        if not target.find_parent("svg"):
            target["id"] = f"{name}--{target['id']}"
    for link in article.find_all("a", href=True):
        address = urlsplit(str(link["href"]))
        if address.scheme:
            continue
        page = Path(address.path).stem or name
        if page == SCREEN_ONLY or link.img:
            del link["href"]
        else:
            link["href"] = f"#{page}--{address.fragment}".removesuffix("--")


def bind(edition: Path) -> str:
    """Return the HTML of the cover, the contents and every page."""
    home = read(edition, FIRST_PAGE)
    captions = {FIRST_PAGE: ""}
    for caption in home.select(".book-nav .caption"):
        links = caption.find_next("ul").select(".toctree-l1 > a")
        for n, link in enumerate(links):
            captions[Path(link["href"]).stem] = "" if n else caption.text
    del captions[SCREEN_ONLY]

    pages = []
    for name, caption in captions.items():
        article = read(edition, name).article
        adopt(article, name)
        pages.append({"name": name, "caption": caption, "article": article})

    theme = FileSystemLoader(Path(__file__).with_name("theme"))
    template = Environment(loader=theme).get_template("volume.html")
    return template.render(
        pages=pages,
        home=home,
        assets=home.html["data-assets"],
        tr=partial(translate, home.html["lang"][:2]),
    )
