"""The zip of figures, held to the notebooks that store them."""

import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from book.authoring import notebooks, prose
from book.site import slides
from tests.site.built import CHAPTERS, EDITIONS, ROOT, require_site


def stored_figures(language):
    """Map each caption's number to the picture last drawn before it."""
    found, drawn = {}, []
    for name in CHAPTERS:
        for cell in notebooks.read(name, language).cells:
            drawn += notebooks.outputs(cell, "image/png")
            for box in prose.BOX.finditer(cell.source):
                if box["kind"] in ("Figure", "图"):
                    found[box["number"]] = b64decode(drawn[-1])
    return found


@pytest.mark.parametrize(
    ("language", "word"), [("en", "Figure"), ("zh", "图")]
)
def test_each_figure_is_there_under_its_number(tmp_path, language, word):
    require_site()
    slides.write_zip(EDITIONS[language], tmp_path / "a.zip")
    with ZipFile(tmp_path / "a.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files.pop("a/LICENSE") == (ROOT / "LICENSE").read_bytes()
    index = "\n".join(files.pop("a/captions.txt").decode().splitlines())

    stored = stored_figures(language)
    assert len(stored) >= 4 * len(CHAPTERS)
    assert [files[name] for name in sorted(files)] == list(stored.values())
    for number, picture in stored.items():
        name = "figure-{:0>2}-{:0>2}.png".format(*number.split("."))
        assert files[f"a/{name}"] == picture
        assert re.search(rf"^{name}\n{word} {number}\D.{{5}}", index, re.M)
    assert r"$\theta(s)$" in index

    # The page for teachers promises two thirds of a Full HD slide for most.
    widths = [Image.open(BytesIO(file)).width for file in files.values()]
    assert sum(width >= 1280 for width in widths) > len(widths) / 2
