"""Give each file that a page names an address that changes with the file.

The pages are stamped after the build, because an incremental build leaves
most of them unwritten, and the search index is made after them.
"""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from sphinx.application import Sphinx

TAG = re.compile(r"<\w+\s[^<>]*>")
# Figures are left out: their names are already hashes.
ADDRESS = re.compile(
    r'(?<==")(?!_images/)'
    r"([\w./-]+\.(?:css|ipynb|js|pdf|svg|zip))(?:\?v=\w+)?"
    r'(?=")'
)


def version(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest()[:10]


def stamp(edition: Path) -> None:
    """End the addresses in an edition's pages with ``?v=`` and a hash."""

    @cache
    def versioned(address: str) -> str:
        file = edition / address
        return f"{address}?v={version(file)}" if file.is_file() else address

    def restamp(tag: re.Match[str]) -> str:
        return ADDRESS.sub(lambda found: versioned(found[1]), tag[0])

    for page in edition.glob("*.html"):
        html = page.read_text("utf-8")
        if (stamped := TAG.sub(restamp, html)) != html:
            page.write_text(stamped, "utf-8")


def stamp_pages(app: Sphinx, error: Exception | None) -> None:
    if not error:
        stamp(app.outdir)
