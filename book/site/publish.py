"""Make the folder to publish, ``_build/site``: the book with its PDFs."""

import shutil
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from book.site import pdf, versions
from linmod.language import translate

# What the build keeps among the pages for its own use.
WORKING_FILES = shutil.ignore_patterns(
    "jupyter_execute", ".buildinfo*", "volume.html"
)


def assemble(html: Path, pdfs: dict[str, Path], site: Path) -> None:
    """Copy the built pages, and link each edition's pages to its PDF."""
    if site.exists():
        shutil.rmtree(site)
    shutil.copytree(html, site, ignore=WORKING_FILES)
    theme = FileSystemLoader(Path(__file__).with_name("theme"))
    icons = Environment(loader=theme).get_template("icons.html").module
    icon = vars(icons)["icon"]("download")
    for language, printed in pdfs.items():
        edition = site / pdf.FOLDERS[language]
        shutil.copyfile(printed, edition / printed.name)
        label = translate(language, "The book as a PDF")
        link = f'<a href="{printed.name}">{icon}{label}</a>'
        for page in edition.glob("*.html"):
            linked = page.read_text("utf-8").replace("<!-- pdf -->", link)
            page.write_text(linked, "utf-8")
        versions.stamp(edition)


if __name__ == "__main__":
    assemble(pdf.BUILD / "html", pdf.print_book(), pdf.BUILD / "site")
    print(pdf.BUILD / "site")
