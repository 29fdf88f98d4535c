"""The notebooks as a reader takes them away: one alone, or all in a zip.

The other files of this folder go into the zip.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx

from book.site.assets import ROOT, pack

NAME = "linmod-notebooks"
BESIDE_THE_NOTEBOOKS = [
    Path(__file__).with_name("README.txt"),
    Path(__file__).with_name("start.py"),
    ROOT / "install.py",
    ROOT / "constraints.txt",
    ROOT / "LICENSE",
]


def write_zip(app: Sphinx) -> None:
    """Pack both editions' notebooks with the wheel that they import."""
    if app.config.language != "en":
        return
    files = {
        f"{NAME}/{file.relative_to(ROOT).as_posix()}": file
        for suffix in ("ipynb", "md")
        for file in ROOT.glob(f"chapters/*/*.{suffix}")
    }
    with TemporaryDirectory() as folder:
        builder = WheelBuilder(str(ROOT))
        (wheel,) = builder.build(directory=folder, versions=["standard"])
        for file in *BESIDE_THE_NOTEBOOKS, Path(wheel):
            files[f"{NAME}/{file.name}"] = file
        pack(files, app.outdir / "_assets" / f"{NAME}.zip")


def write_notebook_scripts(app: Sphinx, error: Exception | None) -> None:
    """Write each notebook as a script, which notebook.js saves from disk."""
    for notebook in app.outdir.glob("_sources/*.ipynb"):
        text = json.dumps(notebook.read_bytes().decode())
        script = notebook.with_suffix(".ipynb.js")
        script.write_text(f"window.notebook = {text};", "ascii")
