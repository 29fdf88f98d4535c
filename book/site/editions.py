"""Two editions from one ``_config.yml`` and one ``_toc.yml``.

Each edition takes its own folder of ``chapters`` as the source, so a page
has the same name in both: ``NAME.html`` and ``zh/NAME.html``.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

from linmod.language import translate


def repository(book: Path) -> str | None:
    """Return the address that ``_config.yml`` gives the repository, if any.

    Jupyter Book's own reading of it falls back on Jupyter Book's address.
    """
    config = yaml.safe_load((book / "_config.yml").read_text("utf-8"))
    return (config.get("repository") or {}).get("url")


def select_sources(app: Sphinx, config: Config) -> None:
    """Point Sphinx at one edition's pages and at its contents."""
    tr = partial(translate, config.language[:2])
    toc = yaml.safe_load(Path(config.external_toc_path).read_text("utf-8"))
    toc["root"] = Path(toc["root"]).name
    for part in toc["parts"]:
        part["caption"] = tr(part["caption"])
        for page in part["chapters"]:
            page["file"] = Path(page["file"]).name
    derived = app.doctreedir / "_toc.yml"
    derived.parent.mkdir(parents=True, exist_ok=True)
    derived.write_text(yaml.safe_dump(toc), "utf-8")

    config.external_toc_path = derived.as_posix()
    config.html_title = tr(config.html_title)
    config.html_context["repository"] = repository(app.srcdir)
    app.srcdir = app.srcdir / "chapters" / config.language[:2]


def describe_edition(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    """Give the templates their words and the way to the shared files."""
    english = app.config.language == "en"
    context["tr"] = partial(translate, app.config.language[:2])
    context["assets"] = "_assets" if english else "../_assets"
    context["twin"] = f"zh/{page}.html" if english else f"../{page}.html"


def build_chinese(app: Sphinx) -> None:
    """Build the Chinese edition while the English one is built.

    It needs a process of its own, since Sphinx's locale is global.
    """
    if app.config.language != "en":
        return
    folders = map(str, (app.srcdir.parents[1], app.outdir))
    command = [sys.executable, "-m", "book.site.chinese", *folders]
    if app.fresh_env_used:
        command.append("--all")
    chinese = subprocess.Popen(command, cwd=Path(__file__).parents[2])

    def wait(_: Sphinx, error: Exception | None) -> None:
        if chinese.wait() and not error:
            raise ExtensionError("The Chinese edition failed; see above.")

    app.connect("build-finished", wait, priority=800)
