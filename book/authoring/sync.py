"""Copy the English code to the Chinese twin, run both, fill in the prose."""

from collections.abc import Collection
from copy import deepcopy
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from book.authoring import figures, notebooks, prose
from book.authoring.notebooks import CHAPTERS, is_stale

_METADATA = {
    "kernelspec": {
        "display_name": "Python 3",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_FOLDS = {
    "hide-cell": {"outputs_hidden": True, "source_hidden": True},
    "hide-input": {"source_hidden": True},
    "remove-cell": {"source_hidden": True},
}


class UnknownCellError(ValueError):
    """A cell was named that the page does not have."""


def sync(
    name: str,
    *,
    run: bool,
    translated: Collection[str] = (),
    root: Path = CHAPTERS,
) -> list[str]:
    """Bring a page's twins up to date; write neither if anything fails.

    Record that the cells with the ids in ``translated`` follow the English,
    and return the ids of those that still do not.
    """
    english = notebooks.read(name, "en", root)
    if unknown := set(translated) - {cell.id for cell in english.cells}:
        raise UnknownCellError(
            f"{name} has no cell with the id {', '.join(sorted(unknown))}"
        )
    exists = (root / "zh" / f"{name}.ipynb").exists()
    old = notebooks.read(name, "zh", root).cells if exists else []
    chinese = nbformat.v4.new_notebook(cells=_twin_cells(english.cells, old))
    pairs = list(zip(english.cells, chinese.cells, strict=True))
    for source, twin in pairs:
        if source.id in translated:
            twin.metadata["translates"] = notebooks.fingerprint(source)
    editions = {"en": english, "zh": chinese}
    for notebook in editions.values():
        notebook.metadata = nbformat.from_dict(_METADATA)
        if run and notebooks.cells(notebook, "code"):
            NotebookClient(
                notebook, record_timing=False, coalesce_streams=True
            ).execute(cwd=root / "en")
            notebook.metadata = nbformat.from_dict(_METADATA)
        _finish(notebook)
    for language, notebook in editions.items():
        nbformat.write(notebook, root / language / f"{name}.ipynb")
    return [source.id for source, twin in pairs if is_stale(source, twin)]


def _twin_cells(
    english: list[NotebookNode], chinese: list[NotebookNode]
) -> list[NotebookNode]:
    by_id = {cell.id: cell for cell in chinese}
    twins = []
    for cell in english:
        twin = by_id.pop(cell.id, None) or deepcopy(cell)
        if twin.cell_type != cell.cell_type:
            raise ValueError(f"Cell {cell.id} differs in type between twins.")
        if cell.cell_type == "code":
            twin.source = notebooks.chinese_code(cell.source)
        twin.metadata["tags"] = notebooks.tags(cell)
        twins.append(twin)
    if lost := [key for key in by_id if by_id[key].cell_type == "markdown"]:
        raise ValueError(
            f"The Chinese cells {lost} have no English twin. Delete them, "
            "or add the English cells first and sync before translating."
        )
    return twins


def _finish(notebook: NotebookNode) -> None:
    quotes = notebooks.quotes(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = prose.fill(cell.source, quotes)
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).get("image/png"):
                output.data["image/png"] = figures.compact(png)
        kept = {
            key: cell.metadata[key]
            for key in ("mystnb", "tags", "translates")
            if cell.metadata.get(key)
        }
        for tag in _FOLDS.keys() & notebooks.tags(cell):
            kept["jupyter"] = _FOLDS[tag]
        cell.metadata = nbformat.from_dict(kept)
