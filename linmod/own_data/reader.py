"""The first step of a pipeline."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from linmod.arrays import Floats
from linmod.own_data.columns import Column
from linmod.own_data.complaints import each_column, warn
from linmod.own_data.gaps import plain_value
from linmod.own_data.layout import positions
from linmod.own_data.numerals import Notation, numerals
from linmod.own_data.rules import (
    Rule,
    attached,
    category_rule,
    check_unit,
    known_categories,
    number_rule,
    without_gaps,
)


class Reader(TransformerMixin, BaseEstimator):
    """Read the rows of a DataFrame as the training rows were read.

    Columns are found by name. Spaces, capitals, marks for gaps and numbers
    written as text make no difference, and a new category raises a
    `DataWarning`. Fitted on rows of ``prepare(...).X``, it also knows the
    options that `prepare` was given.

    Attributes
    ----------
    rules_ : dict
        For each column, how it is read, in plain values.

    Examples
    --------
    >>> old = pd.DataFrame({"mass": [1.5, 2.5], "sex": ["f", "m"]})
    >>> new = pd.DataFrame({"Sex": [" M", "f"], "mass": ["NA", "3,5"]})
    >>> Reader().fit(old).transform(new)
       mass sex
    0   NaN   m
    1   3.5   f
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        X = pd.DataFrame(X) if not isinstance(X, pd.DataFrame) else X
        given = attached(X)
        self.rules_ = {
            str(name): _rule(cells, given.get(str(name), {}))
            for name, cells in X.items()
        }
        self.n_features_in_ = X.shape[1]
        self.feature_names_in_ = np.array(list(self.rules_), object)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        X = pd.DataFrame(X) if not isinstance(X, pd.DataFrame) else X
        places = positions(self.rules_, list(map(str, X.columns)))
        given = [cells for _, cells in X.items()]

        def read(name: str) -> Any:
            rule = self.rules_[name]
            cells = given[places[name]]
            if "categories" not in rule:
                return _numbers(cells, rule)
            if "gap" not in rule and "None" in rule["categories"]:
                rule = rule | {"gap": "None"}  # pandas reads it as NaN
            column = without_gaps(_column(cells), rule)
            spelt, news = known_categories(column, rule)
            if news:
                warn(news)
            return spelt

        return frame(each_column(read, self.rules_), X.index)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return self.feature_names_in_


def frame(columns: dict[str, Any], index: Any) -> pd.DataFrame:
    """Keep text as objects, whose gaps every step of a pipeline accepts."""
    series = {
        name: pd.Series(values, index, values.dtype)
        for name, values in columns.items()
    }
    return pd.DataFrame(series, copy=False)


def _column(cells: Any) -> Column:
    return Column.of(str(cells.name), cells.index, cells.to_numpy(object))


def _is_numeric(cells: Any) -> bool:
    return cells.dtype.kind in "iuf"


def _rule(cells: Any, given: Rule) -> Rule:
    """Follow `prepare`, as far as the column has not been changed since."""
    if _is_numeric(cells):
        values = cells.to_numpy(float, na_value=np.nan)
        rule = number_rule(values[~np.isnan(values)])
        if "categories" in given:
            return rule
        gaps = given.get("missing", [])
        gaps = [gap for gap in gaps if plain_value(gap) not in values]
        return rule | given | {"missing": gaps}
    column = _column(cells)
    rule = category_rule(column)
    if "categories" not in given:
        return rule
    # A category that one fold lacks is not news to the reader.
    if given["pooled"] or set(column.texts) <= set(given["categories"]):
        return given
    gaps = [gap for gap in given["missing"] if gap not in column.texts]
    return rule | {"missing": gaps}


def _numbers(cells: Any, rule: Rule) -> Floats:
    if _is_numeric(cells):
        values = cells.to_numpy(float, na_value=np.nan)
        gaps = list(map(plain_value, rule.get("missing", ())))
        return np.where(np.isin(values, gaps), np.nan, values)
    numbers = numerals(without_gaps(_column(cells), rule))
    if numbers.unit:
        check_unit(numbers, rule)
    values, _ = Notation().read(numbers, habit=rule.get("decimal"))
    return numbers.column.spread(values)
