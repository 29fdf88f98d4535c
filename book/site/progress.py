"""List each page's code exercises, and those that it used to set."""

import json
import re
import tomllib
from pathlib import Path

from sphinx.application import Sphinx

CHECKED = re.compile(r"^check\((\w+)\)", re.M)
RETIRED = Path(__file__).with_name("retired.toml")


def exercises_in(notebook: Path) -> list[str]:
    return [
        CHECKED.findall("".join(cell["source"]))[0]
        for cell in json.loads(notebook.read_text("utf-8"))["cells"]
        if "exercise" in cell["metadata"].get("tags", [])
    ]


def write_list(app: Sphinx) -> None:
    """Write a script, since an incremental build leaves most pages alone."""
    if app.config.language != "en":
        return
    pages = {
        notebook.stem: names
        for notebook in sorted(app.srcdir.glob("*.ipynb"))
        if (names := exercises_in(notebook))
    }
    retired = tomllib.loads(RETIRED.read_text("utf-8"))
    script = (
        f"window.EXERCISES = {json.dumps(pages)};\n"
        f"window.RETIRED = {json.dumps(retired)};\n"
    )
    (app.outdir / "_assets" / "exercise-list.js").write_text(script, "utf-8")
