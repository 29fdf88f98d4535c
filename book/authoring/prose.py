"""Read a Markdown cell, and fill in the parts that come from the code."""

import ast
import inspect
import re
from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from textwrap import dedent

from linmod.exercises import exercises, listings

QUOTE = re.compile(r'<data value="(\w+)">(.*?)</data>')
LISTING = re.compile(r"<!-- source: ([\w.]+) -->(\n```python\n.*?```)?", re.S)
CODE = re.compile(r"```.*?```|`[^`\n]+`", re.S)
FORMULA = re.compile(r"(?<!\\)(?:\$\$.+?\$\$|\$[^$]+\$)", re.S)
LINK = re.compile(r"\[[^\]\n]*\]\(([^)\s]+)\)")
TAG = re.compile(r"</?[a-z][^<>\n]*>")

KINDS = {
    "Definition": "定义",
    "Example": "例",
    "Exercise": "练习",
    "Explorer": "交互图",
    "Figure": "图",
    "Question": "问题",
    "Theorem": "定理",
}
KIND = "|".join([*KINDS, *KINDS.values()])
NUMBER = r"(?:\?|\d+\.\d+)"
BOX = re.compile(rf"^\*\*(?P<kind>{KIND}) (?P<number>{NUMBER})", re.M)
LABEL = re.compile(r' id="(?P<label>[\w-]+)"')
SECTION_LABEL = re.compile(rf"<div{LABEL.pattern}></div>")
REFERENCE = re.compile(
    r"\[(?P<text>[^\[\]\n]*)\]"
    r"\((?P<address>(?:(?P<page>[\w-]+)\.ipynb)?#(?P<label>[^)\s]+))\)"
)
# Not the question mark that ends a word, nor a number inside a formula.
NUMBER_IN_LINK = re.compile(rf"(?<![^\s§]){NUMBER}(?!\S)")


def fill(text: str, quotes: Mapping[str, str]) -> str:
    """Write the current numbers and source listings into the text."""

    def number(match: re.Match[str]) -> str:
        if match[1] not in quotes:
            raise ValueError(f"No cell calls quote({match[1]}=...).")
        return f'<data value="{match[1]}">{quotes[match[1]]}</data>'

    def code(match: re.Match[str]) -> str:
        return (
            f"<!-- source: {match[1]} -->\n```python\n{listing(match[1])}```"
        )

    return LISTING.sub(code, QUOTE.sub(number, text))


def without_generated(text: str) -> str:
    """Reduce quoted numbers, listings and references to what was typed."""
    text = BOX.sub(r"**\g<kind> ?", text)
    text = REFERENCE.sub(
        lambda link: f"[{NUMBER_IN_LINK.sub('?', link[1])}]({link[2]})", text
    )
    return LISTING.sub(r"{\1}", QUOTE.sub(r"{\1}", text))


def outside_code(
    pattern: re.Pattern[str], change: Callable[[re.Match[str]], str], text: str
) -> str:
    """Substitute everywhere but in code."""
    code = [range(*match.span()) for match in CODE.finditer(text)]

    def visit(match: re.Match[str]) -> str:
        inside = any(match.start() in span for span in code)
        return match[0] if inside else change(match)

    return pattern.sub(visit, text)


def listing(name: str) -> str:
    """Return a function's source without its decorators and docstring.

    The solution of an exercise comes as a whole cell, ready to paste.
    """
    listed = resolve_name(name)
    if any(listed is exercise.solution for exercise in exercises().values()):
        return listings.cell(listed)
    source = dedent(inspect.getsource(listed))
    (function,) = ast.parse(source).body
    assert isinstance(function, ast.FunctionDef), f"{name} is no function."
    lines = source.splitlines(keepends=True)
    if ast.get_docstring(function):
        docstring = function.body[0]
        del lines[docstring.lineno - 1 : docstring.end_lineno]
    return "".join(lines[function.lineno - 1 :])


def formulas(text: str) -> set[str]:
    """Return the formulas, less spacing, end punctuation and their words."""
    found = FORMULA.findall(CODE.sub("", text))
    bare = (re.sub(r"\\text\{[^}]*\}|[\s$]", "", tex) for tex in found)
    return {re.sub(r"[.,;](?=$|\\end|\\\\)", "", tex) for tex in bare}


def outline(text: str) -> list[str]:
    """Return the heading marks, boxes and listings, in order."""
    pattern = r"^#+(?= )|<(?:div|details)[^>]*>|<!-- source: \S+"
    return re.findall(pattern, CODE.sub("", text), re.M)


def references(text: str) -> set[str]:
    """Return the names of the quoted numbers, and the links' targets."""
    text = FORMULA.sub("", CODE.sub("", text))
    return {name for name, _ in QUOTE.findall(text)} | set(LINK.findall(text))


def words(text: str) -> str:
    """Return the text without code, formulas, quotes, links and tags."""
    for pattern in (LISTING, CODE, FORMULA, QUOTE, LINK, TAG):
        text = pattern.sub("□", text)
    return text
