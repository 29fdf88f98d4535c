"""The folder to publish: its versions, its downloads and its licences."""

import json
import os
import re
import subprocess
import sys
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import nbformat
import pytest
from jinja2 import Environment, FileSystemLoader
from PIL import Image

from book.authoring import prose
from book.authoring.notebooks import outputs
from book.authoring.notebooks import read as read_notebook
from book.site import assets, editions, publish, versions
from tests.site.built import (
    CHAPTERS,
    EDITIONS,
    ROOT,
    SITE,
    parse,
    read,
    require_site,
)

ZIP = SITE / "_assets" / "linmod-notebooks.zip"


def test_a_changed_file_gets_a_new_address_in_an_unchanged_page(tmp_path):
    page, script = tmp_path / "page.html", tmp_path / "a.js"
    prose = '<code>src="a.js"</code><a href="https://example.org/a.js">'
    page.write_text(f'<script src="a.js"></script>{prose}', "utf-8")
    pages = []
    for source in "old", "old", "new":
        script.write_text(source, "utf-8")
        versions.stamp(tmp_path)
        pages.append(page.read_text("utf-8"))
    assert pages[0] == pages[1] != pages[2]
    stamped = f'<script src="a.js?v={versions.version(script)}"></script>'
    assert pages[2] == stamped + prose


@pytest.mark.parametrize("edition", EDITIONS.values(), ids=EDITIONS)
def test_every_page_names_the_files_of_this_build(edition):
    require_site()
    # volume.html comes and goes while another test prints.
    files = set(edition.glob("*.html")) - {edition / "volume.html"}
    pages = [file.read_text("utf-8") for file in files]
    named = set(re.findall(r'="([^"]+)\?v=(\w+)"', "".join(pages)))
    assert {"book.css", "worker.js", ZIP.name} < {
        Path(address).name for address, _ in named
    }
    for address, version in named:
        assert versions.version(edition / address) == version, address


def test_the_worker_names_the_python_of_this_build(tmp_path):
    require_site()
    worker = (SITE / "_assets" / "worker.js").read_text("utf-8")
    # Packed afresh: what has not changed must keep its address.
    assets.pack_python(tmp_path)
    assert (tmp_path / "linmod.zip").exists()
    for file in tmp_path.iterdir():
        assert versions.version(file) in worker, file.name


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require_site()
    tmp_path = tmp_path_factory.mktemp("published")
    pdfs = {name: tmp_path / f"linmod-{name}.pdf" for name in EDITIONS}
    for language, pdf in pdfs.items():
        pdf.write_text(language, "utf-8")
    publish.assemble(SITE, pdfs, tmp_path / "site")
    return tmp_path / "site"


def test_the_published_pages_link_to_their_pdf_and_the_zips(site):
    assert (site / ".nojekyll").exists()
    for language, built in EDITIONS.items():
        edition = site / built.relative_to(SITE)
        for name in "welcome", "search":
            assert not read(language, name).select(".downloads [href*='.pdf']")
            links = parse(edition / f"{name}.html").select("nav.downloads a")
            pdf, notebooks, figures = (urlsplit(a["href"]) for a in links[:3])
            assert (edition / pdf.path).read_text("utf-8") == language
            assert pdf.query
            assert (edition / notebooks.path).read_bytes() == ZIP.read_bytes()
        offer = "#figures-for-slides .downloads a"
        assert not read(language, "teachers").select(offer)
        (link,) = parse(edition / "teachers.html").select(offer)
        assert link["href"] == figures.geturl() != figures.path
        assert figures.path == f"linmod-figures-{language}.zip"


def stored_figures(language):
    """Map each caption's number to the picture last drawn before it."""
    found, drawn = {}, []
    for name in CHAPTERS:
        for cell in read_notebook(name, language).cells:
            drawn += outputs(cell, "image/png")
            for box in prose.BOX.finditer(cell.source):
                if box["kind"] in ("Figure", "图"):
                    found[box["number"]] = b64decode(drawn[-1])
    return found


@pytest.mark.parametrize(
    ("language", "word"), [("en", "Figure"), ("zh", "图")]
)
def test_each_figure_is_there_under_its_number(site, language, word):
    edition = site / EDITIONS[language].relative_to(SITE)
    with ZipFile(edition / f"linmod-figures-{language}.zip") as archive:
        files = {Path(n).name: archive.read(n) for n in archive.namelist()}
    assert files.pop("LICENSE") == (ROOT / "LICENSE").read_bytes()
    index = "\n".join(files.pop("captions.txt").decode().splitlines())

    stored = stored_figures(language)
    assert len(stored) >= 4 * len(CHAPTERS)
    assert [files[name] for name in sorted(files)] == list(stored.values())
    for number, picture in stored.items():
        name = "figure-{:0>2}-{:0>2}.png".format(*number.split("."))
        assert files[name] == picture
        assert re.search(rf"^{name}\n{word} {number}\D.{{5}}", index, re.M)
    assert r"$\theta(s)$" in index

    # The page for teachers promises two thirds of a Full HD slide for most.
    widths = [Image.open(BytesIO(file)).width for file in files.values()]
    assert sum(width >= 1280 for width in widths) > len(widths) / 2


@pytest.mark.parametrize("url", ["https://example.org/linmod", "", None])
def test_the_repository_is_linked_if_it_is_named(tmp_path, url):
    named = "title: A" if url is None else f"repository: {{url: '{url}'}}"
    (tmp_path / "_config.yml").write_text(named, "utf-8")
    theme = Environment(loader=FileSystemLoader(assets.SITE / "theme"))
    html = theme.get_template("page.html").render(
        repository=editions.repository(tmp_path),
        tr=str,
        pathto=str,
        toctree=lambda **_: "",
    )
    links = re.findall(r'<a href="([^"]*)">Repository</a>', html)
    assert set(links) == ({url} if url else set())


@pytest.mark.parametrize("language", EDITIONS)
def test_what_the_site_hands_out_has_its_licence(language):
    assert read(language, "welcome").select("a[href='licences.html']")
    texts = {
        work.summary.text.split()[0]: work.pre.text
        for work in read(language, "licences").select(".licence")
    }
    manifest = (assets.SITE / "package.json").read_text("utf-8")
    bundled = json.loads(manifest)["dependencies"].keys() - {"pyodide"}
    assert all(len(texts[name]) > 500 for name in bundled)
    assert "Mozilla Public License" in texts["Pyodide"]
    assert "Copyright (c) 2001 Python Software Foundation" in texts["CPython"]
    assert "NumPy Developers" in texts["NumPy"]
    assert texts["linmod"] == (ROOT / "LICENSE").read_text("utf-8")
    with ZipFile(SITE / "_assets" / "python" / "linmod.zip") as package:
        assert package.read("linmod/LICENSE").decode() == texts["linmod"]


@pytest.fixture
def unpacked(tmp_path):
    require_site()
    with ZipFile(ZIP) as archive:
        archive.extractall(tmp_path / "我的 下载")
    (folder,) = (tmp_path / "我的 下载").iterdir()
    return folder


def test_the_zip_holds_every_notebook_and_the_wheel(unpacked):
    for notebook in ROOT.glob("chapters/*/*.ipynb"):
        copy = unpacked / notebook.relative_to(ROOT)
        assert copy.read_bytes() == notebook.read_bytes()
    assert "start.py" in (unpacked / "README.txt").read_text("utf-8")
    assert (unpacked / "LICENSE").exists()
    with ZipFile(*unpacked.glob("*.whl")) as wheel:
        assert "linmod/language/zh/site.toml" in wheel.namelist()


@pytest.mark.skipif(
    not os.environ.get("CI"), reason="It downloads JupyterLab; set CI to run."
)
def test_the_zips_instructions_work_in_a_fresh_environment(unpacked, tmp_path):
    variables = os.environ | {
        "PYTHONPATH": "",
        # Compile only the modules that are used, and each only once.
        "PIP_COMPILE": "false",
        "PYTHONDONTWRITEBYTECODE": "",
        "JUPYTER_DATA_DIR": str(tmp_path / "jupyter"),
    }

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=variables, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    start = [sys.executable, unpacked / "start.py", "--version"]
    assert "Installing" in run(*start)
    lab = run(*start)
    assert f"jupyterlab=={lab}" in (ROOT / "constraints.txt").read_text(
        "utf-8"
    )

    chapter = unpacked / "chapters" / "zh" / f"{CHAPTERS[0]}.ipynb"
    jupyter = unpacked / ".venv" / "bin" / "jupyter"
    assert "already signed" in run(jupyter, "trust", chapter)
    notebook = nbformat.read(chapter, 4)
    notebook.cells.append(nbformat.v4.new_code_cell("plots.__file__"))
    nbformat.write(notebook, chapter)
    run(jupyter, "execute", "--inplace", chapter)
    (output,) = nbformat.read(chapter, 4).cells[-1].outputs
    assert str(unpacked / ".venv") in output.data["text/plain"]
