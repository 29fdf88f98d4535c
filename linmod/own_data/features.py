"""From a table's text to what a classifier takes."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from linmod.language import tr
from linmod.own_data import leaks
from linmod.own_data.categories import (
    check_categories,
    check_category_count,
    read_labels,
)
from linmod.own_data.columns import Column, texts_of
from linmod.own_data.complaints import each_column, warn
from linmod.own_data.gaps import check_gap_codes, declared_gaps, real_codes
from linmod.own_data.layout import read_table
from linmod.own_data.numerals import (
    Notation,
    check_marks,
    check_measurements,
    has_digits,
    numerals,
)
from linmod.own_data.prepared import Prepared
from linmod.own_data.rules import (
    Rule,
    attach,
    category_rule,
    number_rule,
    without_gaps,
)

# The pipeline holds the one-hot columns as floats: 2 GB of them.
MAX_ENCODED_CELLS = 250_000_000


def prepare(
    cells: Any,
    label: str,
    *,
    groups: str | None = None,
    ignore: Iterable[str] = (),
    numbers: Iterable[str] = (),
    categories: Iterable[str] = (),
    missing: Iterable[str | tuple[str, str]] = (),
    literal: Iterable[str] = (),
    skip: Iterable[int] = (),
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    sheet: str | None = None,
) -> Prepared:
    """Read each column of a file as numbers or as categories.

    Start with the file and the label alone: a message names any option that
    is needed. Spaces round a cell are dropped, and so is a currency or per
    cent sign that all the numbers of a column share. An empty cell is a
    gap, and so is a mark such as ``NA`` among numbers.

    Parameters
    ----------
    cells : path, open file or DataFrame
        A CSV, TSV or xlsx file. A DataFrame holds the file's text, header
        included, as ``read_csv`` gives it with ``header=None, dtype=str,
        keep_default_na=False, engine="python"``. Its rows count from 1,
        without the lines that pandas skipped.
    label : str
        The name of the column to predict.
    groups : str, optional
        The column that names the patient, or whatever else several rows
        share. It is no feature, and `Prepared.folds` keeps a group together.
    ignore, numbers, categories : lists of column names
        Columns to leave out, and columns whose kind you vouch for.
    missing : list of values, or of pairs (column name, value)
        Values that stand for a gap: in any column, or in the named one.
    literal : list of values
        Values that mean what they say, although they look like a gap or a
        misspelling.
    skip : list of int
        Rows to leave out, numbered as in a spreadsheet.
    decimal, thousands, encoding, sep, sheet : str, optional
        How the file is written, where it does not show this by itself.

    Raises
    ------
    ValueError
        If the table is malformed or ambiguous; a line for each column.

    Warns
    -----
    DataWarning
        Of copied rows, likely groups, and a column that tells the label.

    Examples
    --------
    >>> from io import StringIO
    >>> rows = (f"{n},5;{'ab'[n % 2]} \\n" for n in range(3, 13))
    >>> data = prepare(StringIO("mass;bird\\n" + "".join(rows)), "bird")
    >>> data.X["mass"][:2].tolist(), data.y[:2].tolist()
    ([3.5, 4.5], ['b', 'a'])
    """
    (label,), literal = texts_of([label]), texts_of(literal)
    lists = ignore, numbers, categories, [] if groups is None else [groups]
    options = list(map(texts_of, lists))
    decimal = check_marks(decimal, thousands)
    table = read_table(
        cells,
        [label],
        [name for names in options for name in names],
        skip,
        encoding=encoding,
        sep=sep,
        sheet=sheet,
        decimal=decimal,
    )
    ignored, measured, coded, grouping = (
        {column.name: column for name in names for column in table.find(name)}
        for names in options
    )
    label = table.column(label).name
    if label in grouping:
        raise ValueError(tr("groups= and label= must be different columns."))
    used = [
        table.column(c.name)
        for c in table.columns
        if c.name not in ignored or c.name in (label, *grouping)
    ]
    gaps = declared_gaps(missing, used, table.column)
    columns = {c.name: without_gaps(c, {}, gaps[c.name]) for c in used}
    labels = columns.pop(label)
    labelled = labels.filled
    y = read_labels(labels, literal)[labels.codes[labelled]]
    members = None
    for name in grouping:
        members = leaks.read_groups(columns.pop(name), labelled, literal)
        leaks.check_spread(y, members)
    columns = {
        name: column
        for name, column in columns.items()
        if column.filled[labelled].any()
    }
    if not columns:
        raise ValueError(tr("No column is left to predict the label from."))

    parsed = {n: numerals(c) for n, c in columns.items() if n not in coded}
    numeric = {
        n: p for n, p in parsed.items() if n in measured or has_digits(p)
    }
    notation = Notation.of(numeric.values(), table, decimal, thousands)

    def read(name: str) -> tuple[Any, Rule]:
        if name not in numeric:
            if name not in coded:
                check_category_count(parsed[name].column)
            check_categories(columns[name], literal)
            known = _rows(columns[name], labelled)
            return columns[name].cells(), category_rule(known, literal)
        column = numeric[name].column
        values, mark = notation.read(numeric[name], name in measured)
        check_gap_codes(column, values, real_codes(literal))
        if name not in measured:
            check_measurements(column, values)
        rule: Rule = {"unit": numeric[name].unit, "decimal": mark}
        return column.spread(values), rule | number_rule(values)

    features = each_column(read, columns)
    rules = {n: r | {"missing": gaps[n]} for n, (_, r) in features.items()}
    _check_encoded_size(rules, len(y))
    index = pd.Index(table.rows, name="row")
    whole = pd.DataFrame({n: v for n, (v, _) in features.items()}, index)
    X, unlabelled = whole[labelled].reset_index(drop=True), whole[~labelled]
    rows = table.rows[labelled]
    audit = leaks.audit(X, y, rows)
    notes = audit.notes
    if members is None:
        notes += leaks.likely_groups(ignored.values(), labelled)
    for note in notes:
        warn(note)
    attach(X, rules)
    return Prepared(
        X,
        y,
        unlabelled,
        label=label,
        rows=rows,
        groups=members,
        originals=audit.originals,
        copied=audit.copied,
        notes=notes,
        origin=table.origin
        | {"header": table.header_row, "skipped": table.skipped},
    )


def _rows(column: Column, chosen: Any) -> Column:
    if chosen.all():
        return column
    return Column.of(column.name, column.rows[chosen], column.cells()[chosen])


def _check_encoded_size(rules: dict[str, Rule], rows: int) -> None:
    sizes = {n: len(r.get("categories", [0])) for n, r in rules.items()}
    if rows * sum(sizes.values()) > MAX_ENCODED_CELLS:
        name = max(sizes, key=sizes.__getitem__)
        raise ValueError(
            tr(
                "The categories would not fit in memory, with a column for "
                "each. Column {name!r} has {count}; list it in ignore=.",
                name=name,
                count=sizes[name],
            )
        )
