"""Search finds what people type, and what teaches it comes first."""

import re

import pytest
from playwright.sync_api import expect

from book.site import glossary
from tests.browser.conftest import window
from tests.site.built import CHAPTERS, EDITIONS, ROOT, read

# The label that comes first, and the queries that ask for it.
FIRST = {
    "en": {
        "the-perceptron-learning-algorithm": [
            "perceptrons",
            "PLA",
            "percepton",
            "preceptron",
            "感知机",
        ],
        "where-to-cut": ["Fisher's discriminant", "fishers discriminant"],
        "a-penalty-on-the-weights": ["regularization", "weight decay"],
        "from-likelihood-to-error": ["Cross Entropy", "crossentropy", "MLE"],
        "one-example-one-step": ["ＳＧＤ"],
        "the-next-penguin": ["what is overfitting?", "generalization error"],
        "three-species-three-questions": ["OvR", "one versus rest"],
        "the-tournament": ["1 vs 1"],
        "multinomial-logistic-regression": ["softmax"],
        "the-normal-equations": ["the least-squares method"],
        "linmod.FisherDiscriminant": ["FisherDiscriminant"],
        "linmod.losses.softmax": ["softmax()", "losses.softmax"],
        "linmod.perceptron.mistake_bound": ["mistake_bound"],
    },
    "zh": {
        "the-perceptron-learning-algorithm": ["感知器", "感知器算法"],
        "where-to-cut": ["Fisher判别", "fisher 判别法", "LDA"],
        "the-vc-bound": ["VC界", "ｖｃ　界"],
        "one-example-one-step": ["随机梯度下降法"],
        "the-next-penguin": ["泛化误差", "什么是过拟合？", "overfitting"],
        "one-score-three-hypotheses": ["经验风险"],
        "logistic-regression": ["对率回归", "logistic回归"],
        "a-penalty-on-the-weights": ["权重衰减", "regularization"],
        "three-species-three-questions": ["OvR"],
        "the-normal-equations": ["最小二乘"],
        "linmod.FisherDiscriminant": ["FisherDiscriminant"],
    },
}
# The ways to type the number that each label has today.
NUMBERED = {
    ("02-error-bounds", "vc-theorem"): ["theorem {}", "Thm. {}", "定理{}"],
    ("06-one-vs-one", "cycle"): ["Figure {}", "fig{}", "图 {}"],
    ("09-fisher", "where-to-cut"): ["{}", "§{}", "section {}", "第{}节"],
    ("09-fisher", "fisher-s-discriminant"): ["chapter {}", "第{}章"],
}
FULL_WIDTH = str.maketrans("0123456789.", "０１２３４５６７８９．")
RESULTS = "#search-results li"
# Type each query, less the pause, and collect the addresses found.
ASK = """queries => queries.map(query => {
    const form = document.querySelector("form[role=search]");
    // A new address would have the last results laid out first.
    document.querySelector("#search-results ul").replaceChildren();
    form.q.value = query;
    form.requestSubmit();
    return [...document.querySelectorAll("#search-results a")]
        .map(link => link.getAttribute("href"));
})"""


@pytest.fixture(scope="module")
def reader(browser, origin):
    yield from window(browser, origin, 1440)


@pytest.fixture(scope="module")
def search(reader):
    """Each edition's search page, which indexes the book as it loads."""
    pages = {"en": reader.open("search")}
    reader.page = reader.page.context.new_page()
    return pages | {"zh": reader.open("search", "zh")}


def ask(page, queries):
    """Map each query to the labels that it finds, best first."""
    found = page.evaluate(ASK, list(queries))
    return {
        query: [address.split("#")[1] for address in addresses]
        for query, addresses in zip(queries, found, strict=True)
    }


def assert_first(page, wanted):
    first = {query: found[:1] for query, found in ask(page, wanted).items()}
    assert first == {query: [label] for query, label in wanted.items()}


@pytest.mark.parametrize("language", EDITIONS)
def test_what_teaches_a_term_comes_first(search, language):
    labels = FIRST[language]
    wanted = {query: label for label in labels for query in labels[label]}
    assert_first(search[language], wanted)


@pytest.mark.parametrize("language", EDITIONS)
def test_every_name_in_either_glossary_finds_its_lesson(search, language):
    terms = glossary.terms(ROOT / "chapters", language)
    names = {name: row for row in terms for name in terms[row].names}
    found = ask(search[language], names)
    astray = [
        name
        for name, row in names.items()
        if terms[row].label not in found[name][:1] or row not in found[name]
    ]
    assert astray == []


@pytest.mark.parametrize("language", EDITIONS)
def test_a_number_finds_the_thing_that_bears_it(search, language):
    wanted = {}
    for (name, label), forms in NUMBERED.items():
        target = read(language, name).find(id=label)
        title = target.find_next(["strong", "h1", "h2"]).get_text()
        number = re.search(r"\d+(\.\d+)?", title)[0]
        for digits in number, number.translate(FULL_WIDTH):
            wanted |= {form.format(digits): label for form in forms}
    assert_first(search[language], wanted)


def test_dashes_and_word_order_do_not_matter(search):
    queries = ["Cauchy-Schwarz", "Cauchy–Schwarz", "schwarz cauchy"]
    for found in ask(search["en"], queries).values():
        assert "why-pla-must-stop" in found


def test_a_synonym_works_among_other_words(search):
    found = ask(search["en"], ["OvO ties"])
    assert "the-tie-rule" in found["OvO ties"][:5]


def test_tex_commands_are_not_found(search):
    found = ask(search["en"], ["mathbf", "operatorname", "lVert"])
    assert not any(found.values())


def longest_run(paragraph):
    """Return its longest stretch of plain words."""
    texts = paragraph.find_all(string=True, recursive=False)
    return max(re.findall(r"\w[\w ]*\w", "|".join(texts)), key=len)


def test_a_wrong_choice_is_never_offered(search):
    replies = [
        longest_run(reply)
        for name in CHAPTERS
        for reply in read("en", name).select("details.wrong > p")
    ]
    searched = search["en"].evaluate(
        "Object.values(book.pages).flat().flatMap(e => e.text).join(' ')"
    )
    (question, *_) = read("en", CHAPTERS[0]).select(".quiz > p")
    assert longest_run(question) in searched
    assert max(replies, key=len) not in searched


def test_code_is_shown_as_code(desktop):
    page = desktop.open("search", query="?q=np.linalg.lstsq")
    expect(page.locator(f"{RESULTS} p code mark").first).to_be_visible()


def test_a_partial_answer_says_so(desktop):
    page = desktop.open("search", query="?q=perceptron+xylophone")
    expect(page.get_by_role("status")).to_contain_text("No section has all")
    expect(page.locator(f"{RESULTS} mark").first).to_be_visible()


@pytest.mark.parametrize("language", EDITIONS)
def test_a_glossary_hit_lands_on_a_row_that_fits_a_phone(phone, language):
    phone.page.set_viewport_size({"width": 360, "height": 640})
    page = phone.open("search", language, "?q=OvR")
    page.locator(f"{RESULTS} a[href^=glossary]").first.tap()
    row = page.locator("tr:target")
    expect(row).to_contain_text(
        "one-vs-rest" if language == "en" else "一对多"
    )
    expect(row).to_be_in_viewport(ratio=1)
    table = page.locator(".table-scroll")
    assert table.evaluate("box => box.scrollWidth <= box.clientWidth")


@pytest.mark.parametrize("language", EDITIONS)
def test_search_follows_typing_from_disk(desktop, language):
    page = desktop.open("search", language, as_file=True)
    page.fill("[name=q]", "maskin")
    page.locator(f"{RESULTS} a").first.click()
    page.wait_for_url("**#masking")
    page.go_back()
    expect(page.locator("[name=q]")).to_have_value("maskin")
    expect(page.locator(f"{RESULTS} mark").first).to_be_visible()


def test_the_query_stays_text(desktop):
    page = desktop.open("search")
    page.fill("[name=q]", "<img src=x> (* [")
    expect(page.get_by_role("status")).to_contain_text("Nothing found")
    assert page.locator("#search-results :is(li, img)").count() == 0
