"""Write a solution as a cell that passes when it is pasted alone."""

import ast
import inspect
import re
import sys
from collections.abc import Iterator
from functools import cache

from linmod.exercises.grading import Function
from linmod.exercises.registry import exercises


def cell(solution: Function) -> str:
    """Return the imports, the helpers, the solution and its check.

    >>> print(cell(exercises()["count_dichotomies"].solution), end="")
    from math import comb
    <BLANKLINE>
    <BLANKLINE>
    def count_dichotomies(N, d):
        return 2 * sum(comb(N - 1, i) for i in range(d + 1))
    <BLANKLINE>
    <BLANKLINE>
    check(count_dichotomies)
    """
    module = sys.modules[solution.__module__]
    statements = _import_statements(inspect.getsource(module))
    functions, imports = [solution], set()
    for function in functions:
        for name in sorted(_globals_of(function)):
            value = vars(module)[name]
            if name in exercises() and value is exercises()[name].solution:
                imports.add(f"from linmod.exercises.solved import {name}")
            elif name in statements:
                imports.add(statements[name])
            elif not inspect.isfunction(value):
                raise ValueError(
                    f"{solution.__name__} uses the constant {name}, which "
                    "its reader would not see. Make it an argument."
                )
            elif value not in functions:
                functions.append(value)
    ordered = sorted(imports, key=lambda line: ("linmod" in line, line))
    parts = ["\n".join(ordered), *map(_plain, reversed(functions))]
    parts.append(f"check({solution.__name__})")
    return "\n\n\n".join(filter(None, parts)) + "\n"


@cache
def _import_statements(source: str) -> dict[str, str]:
    return dict(_imports(ast.parse(source)))


def _imports(module: ast.Module) -> Iterator[tuple[str, str]]:
    """Yield each imported name, with a statement that imports it alone."""
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            origin = f"from {node.module} " if hasattr(node, "module") else ""
            for alias in node.names:
                statement = f"{origin}import {ast.unparse(alias)}"
                yield alias.asname or alias.name, statement


def _globals_of(function: Function) -> set[str]:
    nodes = list(ast.walk(ast.parse(_plain(function))))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    code = function.__code__
    own = {*code.co_varnames, *code.co_cellvars, function.__name__}
    return (used - own) & function.__globals__.keys()


def _plain(function: Function) -> str:
    """Return the source without its docstring and signature's types."""
    source = inspect.getsource(function)
    (node,) = ast.parse(source).body
    assert isinstance(node, ast.FunctionDef)
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    lines = source.splitlines()
    first = node.body[0].lineno - 1
    while lines[first - 1].lstrip().startswith("#"):
        first -= 1
    if ast.get_docstring(node):
        first = node.body[0].end_lineno or first
    body = re.sub(r"  # type: ignore.*", "", "\n".join(lines[first:]))
    return f"def {node.name}({ast.unparse(node.args)}):\n{body}"
