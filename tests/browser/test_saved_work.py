"""A reader's code outlasts other tabs, Reset, imports and new versions."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from book.site import chromium
from book.site.assets import MODULES
from tests.browser.benches import (
    bench_of,
    code_in,
    earlier_in,
    plant,
    skip_formulas,
    stored,
    write,
)
from tests.browser.conftest import Reader
from tests.browser.test_every_page import SERIOUS_FINDINGS
from tests.site.built import CHAPTERS

MARKUP = "# 偏置 <img src=x onerror=alert(1)> {n} $&"
# Readers have these files: every later version must import this one.
VERSION_1 = """{
  "format": "linmod-work",
  "version": 1,
  "exercises": {
    "mean_gradient": {
      "code": "# 偏置 <img src=x onerror=alert(1)> {n} $&",
      "passed": "",
      "earlier": []
    },
    "pla_update": {
      "code": "a = 1\\nb = 2",
      "passed": "a = 1\\nb = 2",
      "earlier": [
        "# 偏置 <img src=x onerror=alert(1)> {n} $&"
      ]
    },
    "withdrawn": {
      "code": "c = 3",
      "passed": "",
      "earlier": []
    }
  }
}
"""
FILL_STORAGE = """() => {
  for (let size = 2 ** 23, key = 0; size >= 1; key++) {
    try { localStorage.setItem(key, "x".repeat(size)) } catch { size /= 2 }
  }
}"""


@pytest.fixture
def desktop(desktop):
    return skip_formulas(desktop)


def import_file(page, content, name="work.json"):
    content = content.encode() if isinstance(content, str) else content
    with page.expect_file_chooser() as choosing:
        page.locator(".import").click()
    file = {"name": name, "mimeType": "application/json", "buffer": content}
    choosing.value.set_files(file)
    expect(page.locator(".outcome")).not_to_be_empty()
    return page.locator(".outcome")


def export(page):
    with page.expect_download() as saving:
        page.locator(".export").click()
    name = saving.value.suggested_filename
    assert re.fullmatch(r"linmod-work-\d{4}-\d\d-\d\d\.json", name)
    return Path(saving.value.path()).read_text("utf-8")


def test_code_saved_by_the_first_release_opens(desktop):
    code = "def pla_update(w, b, x, y):\n    # 更新\n    return w, b\n\n\n"
    code += "check(pla_update)"
    old = {
        "linmod:exercise:pla_update": code,
        "linmod:exercise:mean_gradient": "",
        "linmod:theme": "dark",
    }
    plant(desktop.open("notation"), old)
    page = desktop.open(CHAPTERS[0], "zh")
    assert code_in(bench_of(page)) == code
    assert "NotImplementedError" in code_in(bench_of(page, "mean_gradient"))
    assert json.loads(export(page))["exercises"] == {
        "pla_update": {"code": code, "passed": "", "earlier": []}
    }
    assert stored(page) == old


def test_an_older_tab_never_overwrites_newer_code(desktop):
    older = bench_of(desktop.open(CHAPTERS[0]))
    write(older, "old")
    desktop.page = older.page.context.new_page()
    newer = bench_of(desktop.open(CHAPTERS[0], "zh"))
    write(newer, "new")
    editor = older.get_by_role("textbox")
    expect(editor).to_have_text("new")
    for key in "ControlOrMeta+z", "End", "1":
        editor.press(key)
    expect(newer.get_by_role("textbox")).to_have_text("new1")

    plant(older.page, {"linmod:exercise:pla_update": "unheard of"})
    older.page.keyboard.press("2")
    assert code_in(older) == "unheard of"
    assert earlier_in(older) == ["new12"]


def test_a_page_that_back_restores_shows_the_newer_code(browser, origin):
    # Playwright turns off the cache that keeps a page alive for Back.
    with browser.browser_type.launch(
        executable_path=chromium.find(),
        ignore_default_args=["--disable-back-forward-cache"],
    ) as caching:
        reader = skip_formulas(Reader(caching.new_context(), origin))
        page = reader.open(CHAPTERS[0])
        write(bench_of(page), "old")
        page.evaluate("window.kept = true")
        write(bench_of(reader.open(CHAPTERS[0], "zh")), "new")
        page.go_back(wait_until="commit")
        # Its own handles do not outlive that cache.
        session = page.context.new_cdp_session(page)
        ask = (
            "kept && document.querySelector('[aria-label$=_update]').innerText"
        )
        answer = session.send("Runtime.evaluate", {"expression": ask})
        assert answer["result"]["value"] == "new"


def test_reset_keeps_what_it_replaces(desktop):
    page = desktop.open(CHAPTERS[0])
    bench = bench_of(page)
    stub = code_in(bench)
    write(bench, "first")
    bench.locator(".reset").click()
    expect(bench.locator(".note")).to_contain_text("Earlier versions")
    bench.get_by_role("textbox").press("ControlOrMeta+z")
    assert code_in(bench) == "first"
    write(bench, MARKUP)
    bench.locator(".reset").dblclick()
    page.reload()
    assert (code_in(bench), earlier_in(bench)) == (stub, [MARKUP, "first"])

    write(bench, "third")
    bench.locator("summary").click()
    bench.get_by_role("button", name="Restore this version").last.click()
    expect(bench.get_by_role("textbox")).to_be_focused()
    page.reload()
    assert (code_in(bench), earlier_in(bench)) == ("first", ["third", MARKUP])


def test_a_file_comes_back_as_it_went_in(phone):
    page = phone.open(CHAPTERS[0], "zh")
    page.tap(".export")
    expect(page.locator(".outcome")).to_contain_text("还没有")
    # As Notepad might save it, and imported twice.
    for text in "\ufeff" + VERSION_1.replace("\n", "\r\n"), VERSION_1:
        outcome = import_file(page, text, "<b>{n}.json")
        expect(outcome).to_contain_text("已从 <b>{n}.json 导入 3 道题")
        expect(outcome).to_contain_text("1 道题不在本书中")
        assert export(page) == VERSION_1
    assert code_in(bench_of(page, "mean_gradient")) == MARKUP
    assert earlier_in(bench_of(page)) == [MARKUP]
    expect(bench_of(page).locator(".actions .pass")).to_be_visible()

    bench_of(page).locator("summary").tap()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.tap(".menu")
    page.add_script_tag(path=MODULES / "axe-core" / "axe.min.js")
    assert page.evaluate(SERIOUS_FINDINGS) == []


def test_an_import_keeps_what_it_replaces_and_can_be_undone(desktop):
    mine = {
        "linmod:exercise:pla_update": "mine",
        "linmod:passed:pla_update": "mine",
        "linmod:exercise:train_pla": "not in the file",
    }
    plant(desktop.open("notation"), mine)
    page = desktop.open(CHAPTERS[0])
    bench = bench_of(page)
    outcome = import_file(page, VERSION_1)
    expect(outcome).to_contain_text("replaced other code: 1.")
    assert code_in(bench) == "a = 1\nb = 2"
    assert earlier_in(bench) == ["mine", MARKUP]
    page.get_by_role("button", name="Put my code back").click()
    assert mine.items() <= stored(page).items()
    assert earlier_in(bench) == ["a = 1\nb = 2", MARKUP]


def test_a_bad_file_is_named_and_changes_nothing(desktop):
    page = desktop.open("welcome")
    plant(page, mine := {"linmod:exercise:pla_update": "mine"})
    head = '{"format": "linmod-work", "version": 1'
    files = {
        "is not a file of work": [
            "",
            "null",
            b"\x89PNG\r\n\x1a\n",
            '{"cells": [], "nbformat": 4}',
        ],
        "is damaged": [
            VERSION_1[:-40],
            VERSION_1.encode("gbk"),
            VERSION_1.replace('"c = 3"', "3"),
            VERSION_1.replace("[]", "[null]"),
            VERSION_1.replace("withdrawn", "with drawn"),
            VERSION_1.replace('"version": 1,', ""),
            head + "}",
            head + ', "exercises": []}',
            head + ', "exercises": {"pla_update": null}}',
        ],
        "comes from a newer": [VERSION_1.replace(": 1,", ": 2,")],
    }
    for words, contents in files.items():
        for n, content in enumerate(contents):
            outcome = import_file(page, content, f"<i>{n}")
            expect(outcome).to_contain_text(f"<i>{n} {words}")
            expect(outcome).to_contain_text("Nothing was imported")
            assert stored(page) == mine

    # Its first exercises fit, and its last does not.
    import_file(page, VERSION_1.replace("c = 3", "c" * 6_000_000))
    expect(outcome).to_contain_text("storage is full")
    assert stored(page) == mine


def test_code_that_cannot_be_saved_says_so_and_can_be_exported(desktop):
    page = desktop.open(CHAPTERS[0])
    bench = bench_of(page)
    write(bench, "saved")
    page.evaluate(FILL_STORAGE)
    bench.locator(".reset").click()
    assert stored(page)["linmod:exercise:pla_update"] == "saved"
    write(bench, "too long to be saved")
    expect(bench.get_by_role("alert")).to_contain_text("not saved")
    work = json.loads(export(page))["exercises"]["pla_update"]
    assert work["code"] == "too long to be saved"
    assert work["earlier"] == ["saved"]

    page.evaluate("localStorage.clear()")
    write(bench, "room again")
    expect(bench.locator(".at-risk")).to_be_empty()
    page.reload()
    assert (code_in(bench), earlier_in(bench)) == ("room again", ["saved"])
