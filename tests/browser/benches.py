"""What a reader does at an exercise's editor."""

from playwright.sync_api import expect


def skip_formulas(reader):
    """Spare the typesetting, which is most of a chapter's time to load."""
    ready = "MathJax.startup.promise = Promise.resolve()"
    reader.page.context.route(
        "**/mathjax/*.js*",
        lambda route: route.fulfill(
            body=ready, content_type="text/javascript"
        ),
    )
    return reader


def bench_of(page, name="pla_update"):
    return page.locator(f".workbench:has([aria-label$=' {name}'])")


def write(bench, source):
    bench.get_by_role("textbox").press("ControlOrMeta+a")
    bench.page.keyboard.insert_text(source)


def verdict_in(bench):
    """Wait for it: while it is hidden, expect() would describe the page."""
    verdict = bench.locator(".verdict:not(:empty)")
    verdict.wait_for()
    return verdict


def submit(bench, source, status):
    write(bench, source)
    bench.page.keyboard.press("Shift+Enter")
    verdict = verdict_in(bench)
    expect(verdict).to_have_attribute("data-status", status)
    return verdict.text_content()


def code_in(bench):
    return "\n".join(bench.locator(".cm-line").all_text_contents())


def earlier_in(bench):
    return bench.locator(".earlier pre").all_text_contents()


def stored(page):
    return page.evaluate("({ ...localStorage })")


def plant(page, items):
    """Fill the storage without the page's hearing of it."""
    page.evaluate("items => { Object.assign(localStorage, items) }", items)
