"""Pack an edition's numbered figures for slides, from its built pages."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from book.authoring.prose import KINDS
from book.site.assets import ROOT, pack
from book.site.volume import read

TITLE = re.compile(rf"(?:Figure|{KINDS['Figure']}) (\d+)\.(\d+)")


def figures(edition: Path) -> Iterator[tuple[str, Path, str]]:
    """Yield each figure's name in the zip, its file and its caption."""
    for chapter in sorted(edition.glob("[0-9]*.html")):
        for box in read(edition, chapter.stem).select("article div.caption"):
            caption = " ".join(box.text.split())
            if title := TITLE.match(caption):
                name = f"figure-{title[1]:0>2}-{title[2]:0>2}.png"
                output = box.find_previous(class_="cell_output")
                (image,) = output.select("img")
                with_dollars = re.sub(r"\\[()]", "$", caption)
                yield name, edition / image["src"], with_dollars


def write_zip(edition: Path, target: Path) -> None:
    """Zip the figures with their captions and the licence, in one folder."""
    files, entries = {"LICENSE": ROOT / "LICENSE"}, []
    for name, image, caption in figures(edition):
        files[name] = image
        entries.append(f"{name}\n{caption}\n")
    with TemporaryDirectory() as folder:
        index = files["captions.txt"] = Path(folder, "captions.txt")
        index.write_text("\n".join(entries), "utf-8")
        pack({f"{target.stem}/{n}": file for n, file in files.items()}, target)
