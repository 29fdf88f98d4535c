"""The site on servers good and bad, on poor connections, and from disk."""

import re
from contextlib import suppress
from pathlib import Path
from threading import Semaphore
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.benches import skip_formulas, verdict_in
from tests.browser.servers import QuietHandler, nginx, serve
from tests.site.built import CHAPTERS, ROOT, SITE

PYTHON = SITE / "_assets" / "python"
WASM = PYTHON / "pyodide.asm.wasm"
# A figure's name is a hash; MathJax names its own fonts.
VERSIONED = re.compile(
    r"\?v=\w+$|/fonts/.*-[A-Z0-9]{8}\.woff2$|/_images/|/woff-v2/|\.html|^blob:"
)


def check_an_exercise(reader, address, language="en"):
    reader.origin = address
    bench = reader.open(CHAPTERS[0], language).locator(".workbench").first
    bench.locator(".check").click()
    return bench


def expect_a_verdict(bench):
    expect(verdict_in(bench)).to_have_attribute("data-status", "not attempted")


def test_nginx_runs_python_and_every_address_is_versioned(desktop, tmp_path):
    with nginx(tmp_path) as address:
        expect_a_verdict(check_an_exercise(desktop, address, "zh"))
        page = desktop.open("search", query="?q=perceptron")
        expect(page.locator("#search-results li").first).to_be_visible()
        desktop.open("playground").close()
    addresses = [reply.url for reply in desktop.responses]
    assert any("/linmod.zip?v=" in address for address in addresses)
    assert [url for url in addresses if not VERSIONED.search(url)] == []


class WrongTypes(QuietHandler):
    extensions_map = dict.fromkeys([".js", ".mjs", ".wasm"], "text/plain")


class WrongTypesEnforced(WrongTypes):
    def end_headers(self):
        self.send_header("X-Content-Type-Options", "nosniff")
        super().end_headers()


def test_python_starts_whatever_types_the_server_sends(desktop):
    with serve(WrongTypes) as address:
        expect_a_verdict(check_an_exercise(desktop, address))
    expect(desktop.page.locator(".script-failure")).to_be_hidden()


def test_a_page_whose_scripts_are_refused_says_so(desktop):
    with serve(WrongTypesEnforced) as address:
        desktop.page.goto(f"{address}/zh/welcome.html")
    expect(desktop.page.locator(".script-failure")).to_be_visible()
    desktop.problems.clear()


def test_each_failure_is_named_in_the_readers_language(desktop):
    page = skip_formulas(desktop).open(CHAPTERS[0], "zh")
    bench = page.locator(".workbench").first
    status = bench.locator(".python-status")
    portal = {"body": "<p>Sign in", "content_type": "text/html"}
    damaged = {"body": bytes(WASM.stat().st_size)}
    for file, answer, words in [
        ("worker.js", lambda route: route.abort(), "offline"),
        (".wasm", lambda route: route.fulfill(**portal), "missing"),
        ("worker.js", lambda route: route.fulfill(**portal), "unfit"),
        ("numpy.zip", lambda route: route.fulfill(status=404), "missing"),
        (".wasm", lambda route: route.fulfill(**damaged), "unfit"),
        ("linmod.zip", lambda route: route.abort(), "offline"),
    ]:
        with page.context.route(re.compile(re.escape(file)), answer):
            bench.locator(".check").click()
            expect(status).to_have_text(status.get_attribute(f"data-{words}"))
        assert re.findall("[A-Za-z]+", status.inner_text()) == ["Python"]
    desktop.problems.clear()


def test_a_stall_offers_a_retry_but_a_slow_download_does_not(desktop):
    chunk, allowed = 100_000, Semaphore(0)

    class Trickle(QuietHandler):
        """Send the first request for the program a chunk at a time."""

        asked = False

        def copyfile(self, source, target):
            if WASM.name not in self.path or Trickle.asked:
                super().copyfile(source, target)
                return
            Trickle.asked = True
            with suppress(ConnectionError):
                while allowed.acquire(timeout=60):
                    target.write(source.read(chunk))

    total = sum(file.stat().st_size for file in PYTHON.iterdir())
    arrived = iter(range(total - WASM.stat().st_size + chunk, total, chunk))

    def state_after_a_chunk_and(seconds):
        allowed.release()
        bar = bench.locator("progress")
        expect(bar).to_have_js_property("value", next(arrived) / total)
        page.clock.fast_forward(1000 * seconds)
        return bench.locator(".python-status").get_attribute("data-state")

    with serve(Trickle) as address:
        desktop.origin = address
        page = skip_formulas(desktop).open(CHAPTERS[0])
        page.clock.install()
        bench = page.locator(".workbench").first
        bench.locator(".check").click()
        states = map(state_after_a_chunk_and, [12, 12, 12, 25, 12, 25])
        assert [state == "stalled" for state in states] == [0, 0, 0, 1, 0, 1]
        bench.get_by_role("button", name="Try again").click()
        expect_a_verdict(bench)
    expect(bench.locator(".retry")).to_have_count(0)


@pytest.mark.parametrize("as_file", [True, False])
def test_the_notebook_is_saved(desktop, as_file):
    page = desktop.open("welcome", "zh", as_file=as_file)
    with page.expect_download() as saving:
        page.locator(".masthead .download").click()
    assert saving.value.suggested_filename == "welcome.ipynb"
    stored = ROOT / "chapters" / "zh" / "welcome.ipynb"
    assert Path(saving.value.path()).read_bytes() == stored.read_bytes()
    assert urlsplit(page.url).path.endswith("welcome.html")
