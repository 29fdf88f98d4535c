"""Code exercises, edited and checked in the page."""

import pytest
from playwright.sync_api import expect

from linmod.exercises import exercises
from tests.browser.benches import (
    bench_of,
    code_in,
    skip_formulas,
    stored,
    submit,
    verdict_in,
    write,
)
from tests.exercises.shown import solutions_of, stubs_of
from tests.site.built import CHAPTERS

CHECK = "\ncheck(pla_update)"
RIGHT = solutions_of(CHAPTERS[0], "en")["pla_update"].replace(CHECK, "")

# Straight to the worker: a page each would start Python for every chapter.
RUN_ALL = """async sources => {
  const worker = new Worker("_assets/worker.js", { type: "module" });
  const results = [];
  for (const [name, source] of sources) {
    worker.postMessage({ name: "exercise:run", args: [source, "en", name] });
    results.push(await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => {
        if (data.failure) reject(data.failure);
        if (data.result) resolve(data.result);
      };
    }));
  }
  return results;
}"""


@pytest.fixture
def desktop(desktop):
    return skip_formulas(desktop)


def test_a_reader_works_through_an_exercise(desktop):
    page = desktop.open(CHAPTERS[0], "zh")
    bench = bench_of(page)
    assert not desktop.asked_for_python()
    bench.locator(".check").click()
    expect(bench.locator("progress")).to_be_visible()
    expect(verdict_in(bench)).to_contain_text("○ pla_update")

    wrong = RIGHT.replace("b + y", "b")
    assert "偏置" in submit(bench, wrong + CHECK, "failed")
    text = submit(bench, "raise ValueError('<b>as typed</b>')", "error")
    assert "ValueError: <b>as typed</b>" in text
    assert "check(pla_update)" in submit(bench, RIGHT, "unchecked")

    inside = RIGHT.replace(":\n", ":\n    w[99]\n", 1)
    line = inside.splitlines().index("    w[99]") + 1
    for source in inside + CHECK, inside.replace("w[99]", "w = (1，2)"):
        write(bench, source)
        bench.locator(".check").click()
        expect(verdict_in(bench)).to_contain_text(f"第 {line} 行")

    # Check is pressed at the very foot of the window.
    write(bench, RIGHT.replace(":\n", ":\n    print('x\\n' * 9999)\n", 1))
    page.keyboard.insert_text(CHECK)
    bench.locator(".check").evaluate("button => button.scrollIntoView(false)")
    bench.locator(".check").click()
    expect(verdict_in(bench)).to_contain_text("✓")
    expect(bench.locator(".verdict")).to_be_in_viewport(ratio=1)
    assert bench.locator(".printed").bounding_box()["height"] < 600


def test_a_pass_is_marked_everywhere_until_the_code_changes(desktop):
    twin = desktop.open(CHAPTERS[0], "zh")
    desktop.page = twin.context.new_page()
    page = desktop.open(CHAPTERS[0])
    bench, total = bench_of(page), len(stubs_of(CHAPTERS[0], "en"))
    marks = [tab.locator(".pass:visible") for tab in (page, twin)]
    tallies = [
        tab.locator(".book-nav .current .tally") for tab in (page, twin)
    ]

    def expect_a_pass(passed):
        for mark, tally in zip(marks, tallies, strict=True):
            expect(mark).to_have_count(2 * passed)
            expect(tally.first).to_have_text(f"1/{total}" * passed)

    submit(bench, RIGHT + CHECK, "passed")
    expect_a_pass(True)
    expect(page.locator("#exercise-1-2 .pass")).to_have_text("✓ Passed")
    expect(page.locator(".page-nav .tally:visible")).to_have_count(1)
    link = twin.get_by_role("link", name=f"已通过 1 题，共 {total} 题")
    expect(link).to_contain_text("1 线性")

    page.keyboard.type("#")
    expect_a_pass(False)
    expect(bench.locator(".verdict")).to_be_empty()
    expect(bench.locator(".note")).to_contain_text("has changed")
    page.keyboard.press("Backspace")
    expect_a_pass(True)

    submit(bench, "1 / 0", "error")
    page.keyboard.type("0")
    expect(verdict_in(bench)).to_contain_text("ZeroDivisionError")
    bench.get_by_text("Earlier versions").click()
    bench.get_by_role("button", name="Restore this version").click()
    expect(marks[1]).to_have_count(2)

    desktop.open("notation")
    link = page.get_by_role("link", name=f"1 of {total} passed")
    expect(link).to_have_attribute("href", f"{CHAPTERS[0]}.html")
    page.get_by_role("link", name="Your work").click()
    score = f"1 of {len(exercises())} passed"
    expect(page.locator("#your-work .total")).to_have_text(score)


def test_checks_take_turns_and_judge_only_the_code_they_were_given(desktop):
    page = desktop.open(CHAPTERS[0])
    first, second = bench_of(page), bench_of(page, "mean_gradient")
    third, held = bench_of(page, "train_pla"), []
    page.route("**/worker.js*", lambda route: held.append(route))
    write(first, RIGHT + CHECK)
    first.locator(".check").click()
    write(first, "edited = 'meanwhile'")
    for bench in second, third:
        bench.locator(".check").click()
        expect(bench.locator(".note")).to_contain_text("Waiting")
    third.locator(".stop").click()
    expect(third.locator(".note")).to_be_empty()

    held[0].continue_()
    expect(verdict_in(second)).to_contain_text("○ mean_gradient")
    expect(first.locator(".note")).to_contain_text("has changed")
    expect(page.locator(".verdict:not(:empty)")).to_have_count(1)
    expect(page.locator(":is(.pass, .tally):visible")).to_have_count(0)
    assert len(held) == 1
    write(first, RIGHT + CHECK)
    expect(first.locator(".actions .pass")).to_be_visible()


def test_an_endless_loop_is_shown_and_holds_up_nothing(desktop):
    page = desktop.open(CHAPTERS[0])
    page.clock.install()
    bench, other = bench_of(page), bench_of(page, "mean_gradient")
    status, note = bench.locator(".python-status"), bench.locator(".note")

    def loop():
        write(bench, "while True: print('again')")
        bench.locator(".check").click()
        expect(status).to_have_text("Running your code…")
        expect(note).to_be_empty()
        expect(bench.locator(".check")).to_be_disabled()

    loop()
    page.clock.fast_forward(5000)
    expect(note).to_contain_text("endless loop: press Stop")
    bench.locator(".stop").click()
    expect(status).to_have_text("Stopped.")
    expect(note).to_contain_text("Look at each loop")
    expect(bench.locator(".check")).to_be_focused()

    loop()
    other.locator(".check").click()
    page.clock.fast_forward(5000)
    expect(note).to_contain_text("gave way to the next check")
    expect(verdict_in(other)).to_contain_text("○ mean_gradient")

    loop()
    page.clock.fast_forward(5000)
    submit(bench, RIGHT + CHECK, "passed")
    expect(note).to_be_empty()


def test_tab_passes_through_every_editor_and_changes_nothing(desktop):
    page = desktop.open(CHAPTERS[0])
    editors = page.locator(".cm-content")
    stubs = editors.all_text_contents()
    for editor in editors.all():
        editor.focus()
        for away, back in ("Tab", "Shift+Tab"), ("Shift+Tab", "Tab"):
            page.keyboard.press(away)
            expect(editor).not_to_be_focused()
            page.keyboard.press(back)
            expect(editor).to_be_focused()
    assert editors.all_text_contents() == stubs
    assert stored(page) == {}


def test_tab_indents_for_a_reader_who_is_editing(desktop):
    page = desktop.open(CHAPTERS[0])
    bench = bench_of(page)
    write(bench, "x")
    for keys, code in [
        ("Tab Tab Shift+Tab", "    x"),
        ("Escape Tab Shift+Tab Tab Shift+Tab", "    x"),
        ("End Tab", "        x"),
    ]:
        for key in keys.split():
            page.keyboard.press(key)
        assert code_in(bench) == code
        expect(bench.get_by_role("textbox")).to_be_focused()
    bench.locator(".check").focus()
    bench.get_by_role("textbox").click()
    page.keyboard.press("Shift+Tab")
    assert code_in(bench) == "    x"


def test_from_a_file_the_page_says_how_to_serve_the_book(desktop):
    bench = bench_of(desktop.open(CHAPTERS[0], as_file=True))
    bench.locator(".check").click()
    expect(bench.locator(".python-status")).to_contain_text("make serve")


def test_a_failed_download_is_reported(desktop):
    bench = bench_of(desktop.open(CHAPTERS[0]))
    bench.page.context.route("**/*.wasm*", lambda route: route.abort())
    bench.locator(".check").click()
    expect(bench.locator(".python-status")).to_contain_text("Try again")
    expect(bench.locator(".stop")).to_be_hidden()
    desktop.problems.clear()


def test_every_stub_and_pasted_solution_gets_its_verdict(desktop):
    stubs, solutions = {}, {}
    for chapter in CHAPTERS:
        stubs |= stubs_of(chapter, "en")
        solutions |= solutions_of(chapter, "en")
    assert sorted(stubs) == sorted(solutions) == sorted(exercises())
    page = desktop.open("welcome")
    results = page.evaluate(RUN_ALL, [*stubs.items(), *solutions.items()])
    for result in results[: len(stubs)]:
        assert result["status"] == "not attempted", result["text"]
    for name, result in zip(solutions, results[len(stubs) :], strict=True):
        assert result["passed"], result["text"]
        assert bool(result["pictures"]) == bool(exercises()[name].view)
        assert "nothing that can be drawn" not in result["pictures"]


def test_a_lab_shows_on_a_phone_where_a_wrong_answer_goes_astray(phone):
    page = phone.open(CHAPTERS[0], "zh")
    bench = bench_of(page, "train_pla")
    right = solutions_of(CHAPTERS[0], "zh")["train_pla"]
    submit(bench, right.replace("> 0", ">= 0"), "failed")
    reading = bench.locator(".reading span:visible")
    expect(reading).to_contain_text("第 1 步：从这一步起出现不同")
    bench.get_by_role("button", name="上一步").tap()
    expect(reading).to_contain_text("第 0 步")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    assert "只有 NumPy" in submit(bench, "import scipy\n" + right, "error")
    expect(bench.locator(".linmod-explorer")).to_have_count(0)
    submit(bench, "print('<b>\\n' * 9999)\n" + right, "passed")
    expect(bench.locator(".printed")).to_contain_text("<b>")
    assert bench.locator(".printed").bounding_box()["height"] < 600
