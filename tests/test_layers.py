"""Imports run one way, as docs/architecture.md draws them."""

import ast
from pathlib import Path

import linmod

PACKAGE = Path(linmod.__file__).parent
LAYERS = [
    "algebra arrays inputs language linear losses palette separation training",
    "bounds datasets fisher fisher_axes geometry least_squares logistic "
    "multiclass perceptron ranking scatter sgd svm uncertainty",
    "_fast",
    "estimators exercises claims own_data plots",
]
HEIGHT = {name: n for n, names in enumerate(LAYERS) for name in names.split()}


def imports():
    """Yield each top-level module, with the parts of an imported name."""
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                source = getattr(node, "module", None)
                for alias in node.names:
                    name = f"{source}.{alias.name}" if source else alias.name
                    yield own, name.split(".")


def test_no_module_imports_from_a_layer_above():
    estimators = HEIGHT["estimators"]
    upward = [
        (own, name)
        for own, name in imports()
        if name[0] == "linmod"
        and HEIGHT.get(name[1], estimators) > HEIGHT[own]
    ]
    assert upward == []


def test_only_the_estimators_use_the_fast_code():
    users = {own for own, name in imports() if name[:2] == ["linmod", "_fast"]}
    assert users == {"_fast", "estimators"}


def test_the_mathematics_knows_nothing_of_threads_or_compilers():
    used = {
        name[0] for own, name in imports() if HEIGHT[own] < HEIGHT["_fast"]
    }
    assert "numpy" in used
    assert not used & {
        *("concurrent", "joblib", "numba", "scipy"),
        *("threading", "threadpoolctl"),
    }
