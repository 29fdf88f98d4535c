"""Sync twin notebooks: ``python -m book.authoring [page ...]``."""

import argparse
from pathlib import Path

from book.authoring import references
from book.authoring.notebooks import page_names
from book.authoring.sync import UnknownCellError, sync


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Bring the twins of each page up to date."
    )
    parser.add_argument("pages", nargs="*", help="such as 04-sgd; default all")
    parser.add_argument(
        "--translated",
        action="extend",
        nargs="+",
        default=[],
        metavar="CELL",
        help="ids of the cells whose Chinese now follows the English; "
        "the sync lists those that are stale",
    )
    parser.add_argument(
        "--no-run", action="store_true", help="keep the stored outputs"
    )
    options = parser.parse_args()
    names = [Path(page).stem for page in options.pages]
    if unknown := set(names) - set(page_names()):
        parser.error(f"no page is called {', '.join(sorted(unknown))}")
    if options.translated and len(names) != 1:
        parser.error("name one page, then its cells: 04-sgd --translated c05")
    for name in names or page_names():
        print(name, flush=True)
        try:
            stale = sync(
                name, run=not options.no_run, translated=options.translated
            )
        except UnknownCellError as error:
            parser.error(str(error))
        if stale:
            print("  still to translate:", *stale)
    for complaint in references.update():
        print(complaint)


if __name__ == "__main__":
    main()
