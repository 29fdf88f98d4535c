"""Code saved for an exercise that the book has replaced still opens."""

import json
import tomllib

from playwright.sync_api import expect

from book.site.progress import RETIRED
from linmod.exercises.registry import retired
from tests.browser.benches import (
    bench_of,
    code_in,
    earlier_in,
    plant,
    skip_formulas,
    stored,
    submit,
)
from tests.browser.test_saved_work import MARKUP, import_file

SCATTER = f"{MARKUP}\ndef within_scatter(X, y):\n    return X.T @ X"
DIRECTION = """from linmod.exercises.solved import within_scatter


def fisher_direction(X, y):
    delta = X[y == 1].mean(0) - X[y == -1].mean(0)
    return np.linalg.solve(within_scatter(X, y), delta)


check(fisher_direction)"""
# Commit dff87d2 stored the code alone, and an empty text after Reset.
BY_DFF87D2 = {
    "linmod:exercise:within_scatter": SCATTER,
    "linmod:exercise:one_hot_weights": "",
}
BY_0627784 = {
    "linmod:exercise:fisher_direction": DIRECTION,
    "linmod:passed:fisher_direction": DIRECTION,
    "linmod:earlier:fisher_direction": '["first try"]',
}


def test_each_retired_exercise_has_a_page():
    assert tomllib.loads(RETIRED.read_text("utf-8")).keys() == retired().keys()


def test_saved_and_imported_code_opens_and_counts_for_nothing(phone):
    page = skip_formulas(phone).open("notation")
    current = page.evaluate("EXERCISES['09-fisher']")
    passed = {
        f"linmod:{key}:{current[-1]}": "right"
        for key in ("exercise", "passed")
    }
    plant(page, old := BY_DFF87D2 | BY_0627784 | passed)

    phone.open("09-fisher", "zh")
    expect(page.get_by_text("旧版练习")).to_have_count(2)
    assert code_in(bench_of(page, "within_scatter")) == SCATTER
    bench = bench_of(page, "fisher_direction")
    assert (code_in(bench), earlier_in(bench)) == (DIRECTION, ["first try"])
    expect(bench.locator(".pass")).to_be_visible()
    assert stored(page) == old
    submit(bench, edited := f"# edited\n{DIRECTION}", "passed")
    assert stored(page)["linmod:passed:fisher_direction"] == edited
    for place, tally in {
        ".book-nav a.current": f"1/{len(current)}",
        ".page-nav [href='#exercises']": "1/2",
    }.items():
        expect(page.locator(f"{place} .tally")).to_have_text(tally)

    phone.open("08-least-squares")
    expect(page.get_by_text("A former exercise")).to_have_count(0)
    work = {"one_hot_weights": {"code": "", "passed": "", "earlier": [MARKUP]}}
    file = {"format": "linmod-work", "version": 1, "exercises": work}
    outcome = import_file(page, json.dumps(file))
    expect(outcome).to_have_text("Exercises imported from work.json: 1.")
    expect(page.get_by_text("A former exercise")).to_have_count(1)
    bench = bench_of(page, "one_hot_weights")
    assert code_in(bench).startswith("def one_hot_weights(X, y, K):")
    assert earlier_in(bench) == [MARKUP]
