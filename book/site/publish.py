"""Make the folder to publish, ``_build/site``: the book and its downloads."""

import shutil
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from book.site import pdf, slides, versions
from linmod.language import translate

# What the build keeps among the pages for its own use.
WORKING_FILES = shutil.ignore_patterns(
    "jupyter_execute", ".buildinfo*", "volume.html"
)


def assemble(html: Path, pdfs: dict[str, Path], site: Path) -> None:
    """Copy the built pages, and give each edition its PDF and figures."""
    if site.exists():
        shutil.rmtree(site)
    shutil.copytree(html, site, ignore=WORKING_FILES)
    theme = FileSystemLoader(Path(__file__).with_name("theme"))
    icons = Environment(loader=theme).get_template("icons.html").module
    icon = vars(icons)["icon"]("download")
    for language, printed in pdfs.items():
        edition = site / pdf.FOLDERS[language]
        shutil.copyfile(printed, edition / printed.name)
        figures = edition / f"linmod-figures-{language}.zip"
        slides.write_zip(edition, figures)
        downloads = {
            "<!-- pdf -->": (printed, "The book as a PDF"),
            "<!-- figures -->": (figures, "Figures for slides"),
        }
        for page in edition.glob("*.html"):
            text = page.read_text("utf-8")
            for place, (file, english) in downloads.items():
                label = translate(language, english)
                link = f'<a href="{file.name}">{icon}{label}</a>'
                text = text.replace(place, link)
            page.write_text(text, "utf-8")
        versions.stamp(edition)


if __name__ == "__main__":
    assemble(pdf.BUILD / "html", pdf.print_book(), pdf.BUILD / "site")
    print(pdf.BUILD / "site")
