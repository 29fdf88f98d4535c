"""Find the labels and messages in source, to hold against the catalogue."""

import ast
import re
from collections.abc import Iterator

_MARKERS = {"tr", "translatable"}
_KEYWORDS = {"caption", "label", "text", "title", "xlabel", "ylabel"}
_WRITERS = re.compile(
    r"annotate|print|text|sup(title|[xy]label)|set_(title|[xy]?label)"
    r"|Explorer|Frame|Panel"
)
_RAISERS = re.compile(r"warn|\w*(Error|Exception|Warning)")


def marked(source: str) -> Iterator[str]:
    """Yield the text given to ``tr`` or ``translatable``."""
    for call in _calls(source):
        if _name(call) in _MARKERS and isinstance(call.args[0], ast.Constant):
            yield str(call.args[0].value)


def unmarked(source: str) -> Iterator[str]:
    """Yield English that would be shown without passing through ``tr``."""
    for call in _calls(source):
        if _name(call) in _MARKERS | {"quote"}:
            continue
        shown = [key.value for key in call.keywords if key.arg in _KEYWORDS]
        if _WRITERS.fullmatch(_name(call)):
            shown += call.args
        if _name(call) == "Table" and isinstance(call.args[0], ast.Dict):
            shown += filter(None, call.args[0].keys)
        for node in shown:
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            text = "".join(
                str(part.value)
                for part in parts
                if isinstance(part, ast.Constant)
                and isinstance(part.value, str)
            )
            if re.search("[a-z]{3}", re.sub(r"\$.*?\$", "", text)):
                yield text


def untranslated_messages(source: str) -> Iterator[str]:
    """Yield what an error or a warning would say without ``tr``.

    A module's ``__getattr__`` is exempt: it speaks for Python itself.
    """
    tree = ast.parse(source)
    constants = {
        ast.unparse(node.targets[0])
        for node in tree.body
        if isinstance(node, ast.Assign)
        and any(marked(ast.unparse(node.value)))
    }
    for node in _walk(tree, {"__getattr__"}):
        call = node.exc if isinstance(node, ast.Raise) else node
        if not isinstance(call, ast.Call):
            continue
        if call is node and not _RAISERS.fullmatch(_name(call)):
            continue
        # The estimators' own warn translates what it is given.
        late = ast.unparse(call.func) == "warn"
        for part in _walk(call, _MARKERS if late else {"tr"}):
            if re.search("[a-z]{3} | [a-z]{3}", text := _text(part)):
                yield text
            elif not late and isinstance(part, ast.Name):
                yield from {part.id} & constants


def unmarked_sentences(source: str) -> Iterator[str]:
    """Yield English sentences, which may reach a message by any route."""
    for node in _walk(ast.parse(source), _MARKERS | {"__getattr__"}):
        if re.search(r"([a-z]{2,}[,.:;]? ){3}", text := _text(node)):
            yield text


def _walk(node: ast.AST, skipped: set[str]) -> Iterator[ast.AST]:
    """Walk a tree, less docstrings and the calls and functions named."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.FunctionDef() if node.name in skipped:
            return
        case ast.Call() if _name(node) in skipped:
            return
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _walk(child, skipped)


def _text(node: ast.AST) -> str:
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, str) else ""


def _calls(source: str) -> Iterator[ast.Call]:
    nodes = ast.walk(ast.parse(source))
    return (node for node in nodes if isinstance(node, ast.Call))


def _name(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]
