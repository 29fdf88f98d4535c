"""Code exercises, edited and checked in the page."""

from playwright.sync_api import expect

from linmod.exercises import exercises
from tests.exercises.shown import solutions_of, stubs_of
from tests.site.built import CHAPTERS

CHECK = "\ncheck(pla_update)"
RIGHT = solutions_of(CHAPTERS[0], "en")["pla_update"].replace(CHECK, "")

# Straight to the worker: a page each would start Python eleven times.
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


def bench_of(page, name="pla_update"):
    return page.locator(f".workbench:has([aria-label$=' {name}'])")


def write(bench, source):
    bench.get_by_role("textbox").press("ControlOrMeta+a")
    bench.page.keyboard.insert_text(source)


def submit(bench, source, status):
    write(bench, source)
    bench.page.keyboard.press("Shift+Enter")
    verdict = bench.locator(".verdict")
    expect(verdict).to_have_attribute("data-status", status)
    expect(verdict).not_to_be_empty()
    return verdict.text_content()


def test_a_reader_works_through_an_exercise(desktop):
    page = desktop.open(CHAPTERS[0], "zh")
    bench = bench_of(page)
    assert not desktop.asked_for_python()
    bench.locator(".check").click()
    expect(bench.locator("progress")).to_be_visible()
    expect(bench.locator(".verdict")).to_contain_text("○ pla_update")

    wrong = RIGHT.replace("b + y", "b")
    assert "偏置" in submit(bench, wrong + CHECK, "failed")
    text = submit(bench, "raise ValueError('<b>as typed</b>')", "error")
    assert "ValueError: <b>as typed</b>" in text
    assert "check(pla_update)" in submit(bench, RIGHT, "unchecked")

    write(bench, "while True: print('again')")
    bench.locator(".check").click()
    status = bench.locator(".python-status")
    expect(status).to_have_attribute("data-state", "running")
    bench.locator(".stop").click()
    expect(status).to_have_text("已停止。")
    assert "✓" in submit(bench, RIGHT + CHECK, "passed")


def test_code_survives_a_reload_until_it_is_reset(desktop):
    page = desktop.open(CHAPTERS[0])
    bench = bench_of(page)
    editor = bench.get_by_role("textbox")
    write(bench, "mine = 1")
    page.reload()
    expect(editor).to_have_text("mine = 1")
    page.once("dialog", lambda question: question.accept())
    bench.locator(".reset").click()
    page.reload()
    expect(editor).to_contain_text("NotImplementedError")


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
    for result in page.evaluate(RUN_ALL, list(stubs.items())):
        assert result["status"] == "not attempted", result["text"]
    results = page.evaluate(RUN_ALL, list(solutions.items()))
    for name, result in zip(solutions, results, strict=True):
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
