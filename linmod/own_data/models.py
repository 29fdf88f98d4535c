"""Train on a prepared file, and answer for a new one."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from linmod.language import tr
from linmod.own_data.answers import check_destination, write_answers
from linmod.own_data.columns import texts_of
from linmod.own_data.complaints import each_column, some, warn
from linmod.own_data.gaps import check_gap_codes, declared_gaps, real_codes
from linmod.own_data.layout import Table, positions, read_table
from linmod.own_data.numerals import Notation, check_marks, numerals
from linmod.own_data.prepared import Prepared
from linmod.own_data.reader import Reader, frame
from linmod.own_data.rules import check_unit, known_categories, without_gaps


def pipeline(classifier: Any) -> Pipeline:
    """Fill gaps, standardise numbers and one-hot encode text, then classify.

    The result takes a DataFrame, which its `Reader` reads as it read the
    training rows. A gap in a column of text is a category.

    >>> from linmod import LogisticRegression
    >>> X = pd.DataFrame({"mass": [1, 2, None, 9], "sex": list("ffmm")})
    >>> pipeline(LogisticRegression(alpha=1)).fit(X, [0, 0, 1, 1]).predict(X)
    array([0, 0, 1, 1])
    """
    fill = SimpleImputer(strategy="median", keep_empty_features=True)
    numbers = make_column_selector(dtype_include="number")
    columns = make_column_transformer(
        (make_pipeline(fill, StandardScaler()), numbers),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(Reader(), columns, classifier)


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted `pipeline` that also reads files; `train` returns one.

    It can be pickled, and holds no training rows unless its classifier does.

    Attributes
    ----------
    pipeline : Pipeline
        It takes DataFrames; its last step is the fitted classifier.
    sep : str or None
        The separator of the training file.
    """

    pipeline: Pipeline
    sep: str | None = None

    def predict(self, X: pd.DataFrame) -> Any:
        """Return the class of each row of a DataFrame."""
        return self.pipeline.predict(X)

    def predict_proba(self, X: pd.DataFrame) -> Any:
        """Return the probability of each of `classes_`, for each row."""
        return self.pipeline.predict_proba(X)

    @property
    def classes_(self) -> Any:
        return self.pipeline.classes_

    def predict_file(
        self,
        file: Any,
        to: str | Path | None = None,
        *,
        keep: Iterable[str] = (),
        missing: Iterable[str | tuple[str, str]] = (),
        literal: Iterable[str] = (),
        skip: Iterable[int] = (),
        decimal: str | None = None,
        thousands: str | None = None,
        encoding: str | None = None,
        sep: str | None = None,
        sheet: str | None = None,
    ) -> pd.DataFrame:
        """Predict every row of a CSV, TSV or xlsx file.

        The features are found by name, and other columns are passed over.

        Parameters
        ----------
        file : path or open file
        to : path, optional
            Write the answers to this ``.csv``, ``.tsv`` or ``.xlsx`` file.
        keep : list of column names
            Columns to copy into the answers, such as an ID.
        missing, literal, skip, decimal, thousands, encoding, sep, sheet
            As for `prepare`, for what the training file did not settle.

        Returns
        -------
        DataFrame
            Indexed by the row that a spreadsheet shows. After ``prediction``
            comes ``P(class)`` for each class, if the classifier has
            probabilities.

        Warns
        -----
        DataWarning
            Of new categories, and of rows in which every feature is a gap.
        """
        if to is not None:
            check_destination(to, file)
        rules, keep = self.pipeline[0].rules_, texts_of(keep)
        decimal = check_marks(decimal, thousands)
        table = read_table(
            file,
            list(rules),
            [c for rule in rules.values() for c in rule.get("categories", ())],
            skip,
            encoding=encoding,
            sep=sep,
            sheet=sheet,
            decimal=decimal,
        )
        kept = {c.name: c.cells() for c in map(table.column, keep)}
        X, notes = self._read(table, missing, literal, decimal, thousands)
        for note in notes:
            warn(note)
        answers = pd.concat(
            [pd.DataFrame(kept, X.index), self._answers(X)], axis=1
        )
        if to is not None:
            write_answers(answers, to)
        return answers

    def _read(
        self, table: Table, missing: Any, literal: Any, *marks: str | None
    ) -> tuple[pd.DataFrame, list[str]]:
        rules = self.pipeline[0].rules_
        places = positions(rules, table.names)
        found = {name: table.columns[k] for name, k in places.items()}
        if not len(table.rows):
            raise ValueError(tr("The file has no row below its header."))
        gaps = declared_gaps(missing, list(found.values()), table.column)
        columns = {
            name: without_gaps(column, rules[name], gaps[column.name])
            for name, column in found.items()
        }
        numeric = {
            name: numerals(column)
            for name, column in columns.items()
            if "categories" not in rules[name]
        }
        notation = Notation.of(numeric.values(), table, *marks)
        # A file of another make may have other marks.
        alike = "sheet" not in table.origin and (
            table.origin.get("sep") == self.sep or len(table.columns) == 1
        )
        vouched = real_codes(texts_of(literal))
        notes: list[str] = []

        def read(name: str) -> Any:
            rule = rules[name]
            if name not in numeric:
                cells, news = known_categories(columns[name], rule)
                notes.extend(filter(None, [news]))
                return cells
            check_unit(numbers := numeric[name], rule)
            habit = rule.get("decimal") if alike else None
            values, _ = notation.read(numbers, habit=habit)
            check_gap_codes(numbers.column, values, rule["real"] + vouched)
            return numbers.column.spread(values)

        X = frame(each_column(read, rules), pd.Index(table.rows, name="row"))
        filled = [
            (numeric[name].column if name in numeric else column).filled
            for name, column in columns.items()
        ]
        if len(blank := table.rows[~np.any(filled, axis=0)]):
            notes.append(
                tr(
                    "Every feature is a gap in these rows, so their answers "
                    "mean little: {rows}. skip= leaves rows out.",
                    rows=some(blank[:6]),
                )
            )
        return X, notes

    def _answers(self, X: pd.DataFrame) -> pd.DataFrame:
        Z, classifier = self.pipeline[1].transform(X), self.pipeline[-1]
        answers = {"prediction": classifier.predict(Z)}
        if hasattr(classifier, "predict_proba"):
            names = (f"P({name})" for name in self.classes_)
            answers |= zip(names, classifier.predict_proba(Z).T, strict=True)
        return pd.DataFrame(answers, X.index)


def train(data: Prepared, classifier: Any) -> Model:
    """Fit a copy of the classifier, in a `pipeline`, to every example."""
    fitted = pipeline(clone(classifier)).fit(data.X, data.y)
    return Model(fitted, data.origin.get("sep"))
