"""How a column was read in training, and new rows read in the same way."""

import json
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import Any, TypedDict

import numpy as np

from linmod.arrays import Floats
from linmod.language import tr
from linmod.own_data.categories import FOLDS, like_ids, spelling_key
from linmod.own_data.columns import Column
from linmod.own_data.complaints import complaint_about, short, some
from linmod.own_data.gaps import GAP, GAP_CODES, same_gaps
from linmod.own_data.numerals import Numerals

# The category of the rare values in a column of very many.
OTHER = "…"


class Rule(TypedDict, total=False):
    """Plain values, since a model is pickled with them."""

    missing: list[str]
    # For numbers: the decimal mark if the file showed it, and codes such as
    # 999 that lie within the range of real values.
    unit: str
    decimal: str | None
    real: list[float]
    # For text: the one category that stands for a gap, None for an empty
    # cell; absent if there was no gap.
    categories: list[str]
    gap: str | None
    pooled: bool


def attach(X: Any, rules: dict[str, Rule]) -> None:
    """Let the rules travel with a frame, and any rows taken from it."""
    # As one string, which pandas does not copy at every operation.
    X.attrs["linmod"] = json.dumps(rules)


def attached(X: Any) -> dict[str, Rule]:
    return json.loads(X.attrs.get("linmod", "{}"))


def number_rule(values: Floats) -> Rule:
    low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
    return {"real": [code for code in GAP_CODES if low <= code <= high]}


def category_rule(column: Column, literal: Collection[str] = ()) -> Rule:
    """Of a column like IDs, remember only the values that many rows share."""
    rule: Rule = {"categories": column.texts, "pooled": like_ids(column)}
    if rule["pooled"]:
        common = column.counts() >= FOLDS
        rule["categories"] = np.array(column.texts, object)[common].tolist()
    rule["categories"] = sorted(rule["categories"])
    if not column.filled.all():
        rule["gap"] = None
    else:
        # Not "-" or "None", which may be a test's result or no treatment.
        for mark in filter(GAP.fullmatch, rule["categories"]):
            if mark not in literal:
                rule["gap"] = mark
    return rule


def without_gaps(column: Column, rule: Rule, more: Any = ()) -> Column:
    gaps = [*rule.get("missing", ()), *more]
    return column.without(same_gaps(gaps, column.texts)) if gaps else column


def check_unit(numbers: Numerals, rule: Rule) -> None:
    """Refuse another currency, or 0.5 where 50% was learnt."""
    units = {numbers.unit, learnt := rule.get("unit", "")}
    if numbers.plain and len(units) > 1 and ("%" in units or all(units)):
        raise complaint_about(
            numbers.column,
            numbers.column.texts[0],
            tr(
                "In training, the numbers of this column were written like "
                "{example!r}. Write them so here; a workbook stores 50% as "
                "0.5, so save both files in one format.",
                example="50" + learnt,
            ),
        )


def known_categories(column: Column, rule: Rule) -> tuple[Any, str | None]:
    """Spell each cell as in training; also return a word on the new ones."""
    known = set(rule["categories"])
    gap = rule.get("gap") or np.nan
    alike = _by_key(known) if not known.issuperset(column.texts) else {}
    spelt: list[Any] = []
    new = []
    for text in column.texts:
        if text in known:
            spelt.append(text)
        elif match := alike.get(spelling_key(text)) or alike.get(_value(text)):
            spelt.append(match)
        elif GAP.fullmatch(text) and "gap" in rule:
            spelt.append(gap)
        else:
            spelt.append(OTHER if rule["pooled"] else text)
            new.append(text)
    cells = column.spread(np.array(spelt, object), np.array([gap], object))
    unseen = column.without(set(new)).filled != column.filled
    if "gap" not in rule and not column.filled.all():
        new, unseen = [*new, ""], unseen | ~column.filled
    if not new or rule["pooled"]:
        return cells, None
    return cells, tr(
        "Column {name!r} has categories that were not in training: {values} "
        "(rows: {rows}). The model has no weight for them.",
        name=column.name,
        values=some(repr(short(text)) for text in new),
        rows=some(column.rows[unseen][:6]),
    )


def _by_key(categories: Collection[str]) -> dict[Any, str]:
    """Index by spelling, and by value since pandas reads the code 01 as 1."""
    pairs = [
        (f(text), text) for text in categories for f in (spelling_key, _value)
    ]
    counts = Counter(key for key, _ in pairs)
    return {key: text for key, text in pairs if key != "" and counts[key] == 1}


def _value(text: str) -> float | str:
    with suppress(ValueError):
        return float(text.replace(",", ".") if text[-4:-3] != "," else text)
    return ""
