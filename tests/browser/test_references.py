"""A followed reference shows its target, once the formulas have their size."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("language", "start", "words", "label"),
    [
        ("en", "summary", "Theorem 9.2", "least-squares-and-fisher"),
        ("zh", "welcome", "§8.4", "masking"),
        ("en", "01-linear-models", "Figure 1.1", "guessed-rule"),
        ("zh", "01-linear-models", "Rosenblatt", "rosenblatt-1958"),
    ],
)
def test_the_target_comes_into_view(phone, language, start, words, label):
    page = phone.open(start, language)
    page.locator("article").get_by_role("link", name=words).first.click()
    page.wait_for_url(f"**#{label}")
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready)")
    page.wait_for_function(
        """label => {
            const { top } = document.getElementById(label)
                .getBoundingClientRect();
            const bar = document.querySelector(".masthead").offsetHeight;
            return bar <= top && top < bar + 60;
        }""",
        arg=label,
        timeout=10_000,
    )


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_question_answers_by_keyboard_and_on_paper(desktop, language):
    page = desktop.open("01-linear-models", language)
    quiz = page.locator(".quiz:has(summary mjx-container)").first
    choices, answers = quiz.locator("summary"), quiz.locator("details > p")
    choices.first.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(answers.nth(1)).to_be_visible()
    expect(answers.first).to_be_hidden()

    page.emulate_media(media="print")
    last_choice = choices.last.bounding_box()
    for answer in answers.all():
        box = answer.bounding_box()
        assert box["y"] >= last_choice["y"] + last_choice["height"]
