"""Chromium on loopback, with every outside request blocked and counted."""

import os
import re
import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from book.site import chromium
from tests.browser.servers import serve
from tests.site.built import EDITIONS, SITE, require, require_site

OUTSIDE = re.compile(r"^(https?|wss?)://(?!127\.0\.0\.1[:/])")
# Long enough for Python to start on a busy machine.
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


class Reader:
    """One browser window, and a record of what it asked for and got."""

    def __init__(self, context, origin):
        self.origin, self.problems, self.responses = origin, [], []
        context.set_default_timeout(PATIENCE)
        context.route(OUTSIDE, self.block)
        context.on("response", lambda reply: self.responses.append(reply))
        context.on("weberror", lambda error: self.problems.append(error.error))
        context.on("console", self.hear)
        self.page = context.new_page()

    def block(self, route):
        self.problems.append(f"outside request: {route.request.url}")
        route.abort()

    def hear(self, message):
        if message.type == "error":
            self.problems.append(message.text)

    def open(self, name, language="en", query="", *, as_file=False):
        path = EDITIONS[language] / f"{name}.html"
        served = f"{self.origin}/{path.relative_to(SITE).as_posix()}"
        self.page.goto((path.as_uri() if as_file else served) + query)
        self.page.evaluate("MathJax.startup.promise.then(() => {})")
        return self.page

    def asked_for_python(self):
        return any("/python/" in reply.url for reply in self.responses)

    def touch(self, *places):
        """Put a finger on the first place, slide through the rest, lift."""
        session = self.page.context.new_cdp_session(self.page)
        send = partial(session.send, "Input.dispatchTouchEvent")
        for n, (x, y) in enumerate(places):
            kind = "touchMove" if n else "touchStart"
            send({"type": kind, "touchPoints": [{"x": x, "y": y}]})
        send({"type": "touchEnd", "touchPoints": []})


@pytest.fixture(scope="module")
def executable():
    """Prefer the same engine without a toolbar to build for each window."""
    shell = shutil.which("chromium-headless-shell")
    return os.environ.get("LINMOD_BROWSER") or shell or chromium.find()


@pytest.fixture(scope="module")
def browser(executable):
    require(chromium.find(), chromium.MISSING)
    require_site()
    with sync_playwright() as playwright:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LINMOD_BROWSER", executable)
            launched = chromium.launch(playwright)
        yield launched


@pytest.fixture(scope="module")
def origin():
    with serve() as address:
        yield address


def window(browser, origin, width, **options):
    size = {"width": width, "height": 844}
    with browser.new_context(viewport=size, **options) as context:
        reader = Reader(context, origin)
        yield reader
    assert reader.problems == []


@pytest.fixture
def desktop(browser, origin):
    yield from window(browser, origin, 1440)


@pytest.fixture
def phone(browser, origin):
    yield from window(browser, origin, 390, has_touch=True)
