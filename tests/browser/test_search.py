"""Search finds what people type."""

import pytest
from playwright.sync_api import expect

from tests.site.built import EDITIONS

TERMS = {
    "en": ["perceptron", "mistake bound", "Cross-Entropy", "scatter", "PLA"],
    "zh": [
        "感知机",
        "口袋算法",
        "交叉熵",
        "类内散度矩阵",
        "随机梯度下降",
        "掩蔽",
    ],
}


@pytest.mark.parametrize("language", EDITIONS)
def test_search_leads_to_a_section_that_holds_the_term(desktop, language):
    for term in TERMS[language]:
        page = desktop.open("search", language, f"?q={term}")
        first = page.locator("#search-results li").first
        assert first.locator("mark").count(), term
    first.locator("a").click()
    expect(page.locator(":target")).to_contain_text(term)


def test_search_follows_typing_and_takes_the_query_as_text(desktop):
    page = desktop.open("search", as_file=True)
    page.fill("[name=q]", "mistake_bound")
    expect(page.locator("#search-results")).to_contain_text(
        "linmod.perceptron.mistake_bound"
    )
    page.fill("[name=q]", "<img src=x> (* [")
    expect(page.get_by_role("status")).to_contain_text("Nothing found")
    assert page.locator("#search-results :is(li, img)").count() == 0
