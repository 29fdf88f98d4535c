import tomllib
from collections import Counter
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest

from book.authoring import labels, notebooks
from book.site.editions import describe_edition
from linmod.language import catalogue, catalogue_part, set_language, tr

ROOT = notebooks.CHAPTERS.parent
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in ("linmod/**/*.py", "book/teaching/*.py")
    for path in sorted(ROOT.glob(pattern))
} | {
    name: "\n".join(
        cell.source
        for cell in notebooks.cells(notebooks.read(name, "en"), "code")
    )
    for name in notebooks.page_names()
}

MODULES = [name for name in SOURCES if name.startswith("linmod/")]
# The checker catches the first four; only an author meets the rest.
UNSEEN = {
    "A polygon has a row of two numbers for each corner.",
    "Each input needs one row.",
    "Each step needs a bias and two weights.",
    "The answer is too large to draw.",
    " repeats the name ",
    " uses the constant ",
    ", which its reader would not see. Make it an argument.",
}


@pytest.mark.parametrize("name", MODULES)
def test_every_error_and_warning_is_translated(name):
    bare = set(labels.untranslated_messages(SOURCES[name]))
    bare |= set(labels.unmarked_sentences(SOURCES[name]))
    assert bare - UNSEEN - catalogue_part("relayed.toml").keys() == set()


@pytest.mark.parametrize(
    "source",
    [
        'raise ValueError("too big")',
        'raise Collinear(f"{n} rows")',
        'raise ValueError(tr("size") + " exceeded")',
        'def slip(): return ValueError("too big")',
        'warnings.warn("too big")',
        'warn("too big")',
        'BIG = translatable("too big")\nraise ValueError(BIG)',
        'message = "the step is too big"',
    ],
)
def test_an_english_message_is_found(source):
    assert [
        *labels.untranslated_messages(source),
        *labels.unmarked_sentences(source),
    ]


@pytest.mark.parametrize("name", SOURCES)
def test_every_label_has_a_chinese_form(name):
    assert set(labels.marked(SOURCES[name])) - catalogue().keys() == set()
    assert list(labels.unmarked(SOURCES[name])) == []


def test_translations_keep_their_fields():
    def fields(text):
        return {part[1:3] for part in Formatter().parse(text) if part[1]}

    plain = {k: v for k, v in catalogue().items() if "$" not in k}
    assert [k for k, v in plain.items() if fields(k) != fields(v)] == []


def test_each_label_is_translated_once():
    counts = Counter(
        label.casefold()
        for part in Path(ROOT, "linmod/language/zh").glob("*.toml")
        for label in tomllib.loads(part.read_text("utf-8"))
    )
    assert [label for label, count in counts.items() if count > 1] == []


def test_a_missing_label_stops_the_site_but_not_the_library():
    app = SimpleNamespace(config=SimpleNamespace(language="zh_CN"))
    describe_edition(app, "welcome", "page.html", context := {}, None)
    set_language("zh")
    for translate in tr, context["tr"]:
        assert translate("Search") == "搜索"
        assert translate("accuracy") == "准确率"
    assert tr("no such label") == "no such label"
    with pytest.raises(KeyError, match="no such label"):
        context["tr"]("no such label")


def test_bare_english_is_found():
    source = 'ax.set(xlabel="time", ylabel=tr("size"), title=r"$\\eta$")'
    assert list(labels.unmarked(source)) == ["time"]
    assert list(labels.marked(source)) == ["size"]
