"""What must hold of stored notebooks. Each check yields its complaints."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from book.authoring import prose
from book.authoring.figures import compact
from book.authoring.notebooks import (
    alternative_text,
    cells,
    chinese_code,
    is_stale,
    outputs,
    quotes,
    tags,
)

TAGS = {"exercise", "hide-cell", "hide-input", "remove-cell"}
EXPLORER_BYTES = 150_000
CHINESE = "[\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]"
_NUMBER = re.compile(r"(?<![A-Za-z\d_.])\d+(?:,\d{3})*(?:\.\d+)?%?")
_NOT_MEASURED = re.compile(
    rf"(?:{prose.KIND}|[Ss]ection|§)s? ?\d+(?:\.\d+)+"
    r"|\d+ (?:minutes|分钟)"
)
_CHOICE = (
    r'<details class="(right|wrong)"><summary>[^\n]+</summary>'
    r"\n\n\*\*(\w+)\.?\*\*[^\n]{10}"
)
_VERDICTS = {"right": ("Yes", "对"), "wrong": ("No", "不对")}


def execution(notebook: NotebookNode) -> Iterator[str]:
    """All cells ran, in order, cleanly, and nbval will compare each."""
    for count, cell in enumerate(cells(notebook, "code"), start=1):
        if cell.execution_count != count:
            yield f"{cell.id}: not executed in order"
        if set(tags(cell)) - TAGS or re.search("NBVAL_|PYTEST_", cell.source):
            yield f"{cell.id}: has an unknown tag or an nbval marker"
        for output in cell.outputs:
            if output.output_type == "error" or output.get("name") == "stderr":
                yield f"{cell.id}: stores a warning or an error"
        if len(cell.source.splitlines()) >= 20:
            yield f"{cell.id}: is 20 lines or longer"


def figures(notebook: NotebookNode) -> Iterator[str]:
    """Figures have alternative text and a caption, and are small."""
    shown = [c for c in notebook.cells if "remove-cell" not in tags(c)]
    for cell, following in zip(shown, [*shown[1:], None], strict=True):
        pages = outputs(cell, "text/html")
        explorers = [page for page in pages if "linmod-explorer" in page]
        pictures = outputs(cell, "image/png")
        if any(len(page.encode()) >= EXPLORER_BYTES for page in explorers):
            yield f"{cell.id}: the explorer is too large"
        if any(compact(png) != png for png in pictures):
            yield f"{cell.id}: the figure is not compact; sync the page"
        if pictures and not alternative_text(cell):
            yield f"{cell.id}: the figure has no alternative text"
        captioned = following and 'class="caption"' in following.source
        if (pictures or explorers) and not (
            captioned or "hide-cell" in tags(cell)
        ):
            yield f"{cell.id}: no caption follows"


def generated_text(notebook: NotebookNode) -> Iterator[str]:
    """Quoted numbers and source listings are those of the code."""
    recorded = quotes(notebook)
    for cell in cells(notebook, "markdown"):
        if prose.fill(cell.source, recorded) != cell.source:
            yield f"{cell.id}: a quoted number or a listing is out of date"


def loose_numbers(notebook: NotebookNode) -> Iterator[str]:
    """No measurement is typed into the prose by hand.

    A decimal, a percentage or an integer above 20 in the text, and a
    number with two or more decimals in a formula, must be quoted, or be a
    setting that stands in the code.
    """
    code = " ".join(cell.source for cell in cells(notebook, "code"))
    settings = set(map(float, re.findall(r"\d[\d_]*\d\.?\d*|\d\.?\d*", code)))
    for cell in cells(notebook, "markdown"):
        typed = _NUMBER.findall(
            _NOT_MEASURED.sub("", prose.words(cell.source))
        )
        for formula in prose.FORMULA.findall(prose.CODE.sub("", cell.source)):
            typed += re.findall(r"\d+\.\d\d+", formula)
        for text in typed:
            value = float(text.replace(",", "").replace("%", "e-2"))
            small = text.isdigit() and value <= 20
            if not (small or value in settings or text == "100%"):
                yield f"{cell.id}: {text} is neither quoted nor in the code"


def typed_references(notebook: NotebookNode) -> Iterator[str]:
    """Whatever names a numbered thing is a link to its label.

    A line that cites another work may name that work's sections.
    """
    for cell in cells(notebook, "markdown"):
        text = prose.REFERENCE.sub(r"\g<address>", cell.source)
        for line in prose.BOX.sub("", prose.CODE.sub("", text)).splitlines():
            names = rf"(?:{prose.KIND})s?"
            if "bibliography.ipynb" not in line:
                names += r"|[Ss]ections?|§|第"
            for typed in re.findall(rf"(?:{names}) ?{prose.NUMBER}", line):
                yield f"{cell.id}: {typed} is no link to a label"
            if "](bibliography.ipynb)" in line and re.search(r"\d{4}", line):
                yield f"{cell.id}: a citation has no label"


def section_labels(notebook: NotebookNode) -> Iterator[str]:
    """Each section has a label, which JupyterLab needs to find it."""
    for cell in cells(notebook, "markdown"):
        text = prose.CODE.sub("", cell.source)
        text = re.sub(rf"{prose.SECTION_LABEL.pattern}\n\n##", "", text)
        for heading in re.findall(r"^##+ (.*)", text, re.M):
            yield f"{cell.id}: the section {heading} has no label"


def questions(notebook: NotebookNode) -> Iterator[str]:
    """A question has one right choice of three or more, each explained."""
    for cell in cells(notebook, "markdown"):
        for quiz in re.findall(r' quiz".*?</div>', cell.source, re.S):
            choices = re.findall(_CHOICE, quiz)
            if len(choices) < max(3, quiz.count("<details")):
                yield f"{cell.id}: a question lacks a choice or a verdict"
            if [kind for kind, _ in choices].count("right") != 1:
                yield f"{cell.id}: a question needs just one right choice"
            for kind, verdict in choices:
                if verdict not in _VERDICTS[kind]:
                    yield f"{cell.id}: a {kind} choice says {verdict}"


def chinese_typography(notebook: NotebookNode) -> Iterator[str]:
    """Chinese prose avoids what Markdown would show wrongly."""
    for cell in cells(notebook, "markdown"):
        text = prose.words(cell.source)
        if re.search(rf"{CHINESE}\n(?:{CHINESE}|[A-Za-z])", text):
            yield f"{cell.id}: a line break in a paragraph shows as a space"
        if re.search(r"[\u4e00-\u9fff][,;:?!]", re.sub(r"\|.*", "", text)):
            yield f"{cell.id}: half-width punctuation"


def bold(notebook: NotebookNode) -> Iterator[str]:
    """Every pair of asterisks parses as bold type."""
    for cell in cells(notebook, "markdown"):
        text = prose.FORMULA.sub("$x$", prose.CODE.sub("`x`", cell.source))
        if "**" in MarkdownIt().render(text):
            yield f"{cell.id}: ** shows as typed"


def twins(english: NotebookNode, chinese: NotebookNode) -> Iterator[str]:
    """The Chinese edition has the same substance, and a current text."""
    shapes = [
        [(cell.id, cell.cell_type, tags(cell)) for cell in notebook.cells]
        for notebook in (english, chinese)
    ]
    if shapes[0] != shapes[1]:
        yield "the twins have different cells"
        return
    if quotes(english) != quotes(chinese):
        yield "the twins measured different numbers"
    for source, twin in zip(english.cells, chinese.cells, strict=True):
        if is_stale(source, twin):
            yield f"{source.id}: the English changed after its translation"
        if source.cell_type == "code":
            if chinese_code(source.source) != twin.source:
                yield f"{source.id}: the code differs"
            original, text = alternative_text(source), alternative_text(twin)
        else:
            original, text = prose.words(source.source), twin.source
            for part in (prose.outline, prose.formulas, prose.references):
                ours, theirs = part(source.source), part(twin.source)
                if ours != theirs:
                    odd = sorted(set(ours) ^ set(theirs))
                    yield f"{source.id}: {part.__name__} differ: {odd}"
        if re.search("[a-z]{3}", original) and not re.search(CHINESE, text):
            yield f"{source.id}: not translated"
