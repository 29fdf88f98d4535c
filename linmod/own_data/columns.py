"""A column of text, held so that each different text is looked at once."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self
from unicodedata import normalize

import numpy as np
import pandas as pd

from linmod.arrays import Ints

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]")


@dataclass(frozen=True, eq=False)
class Column:
    """Row ``rows[n]`` holds ``texts[codes[n]]``, or a gap if the code is -1.

    The texts are in the order in which they first appear.
    """

    name: str
    rows: Any
    codes: Ints
    texts: list[str]

    @classmethod
    def of(cls, name: str, rows: Any, cells: Any) -> Self:
        """Tidy an array of cells; an empty one is a gap."""
        codes, distinct = pd.factorize(cells)
        texts = distinct.tolist()
        if set(map(type, texts)) != {str}:
            texts = list(map(as_text, texts))
        whole = "".join(texts)
        if not (whole.isascii() and whole.isprintable() and " " not in whole):
            tidied = np.array(list(map(tidy, texts)), object)
            merged, distinct = pd.factorize(tidied)
            codes, texts = np.append(merged, -1)[codes], distinct.tolist()
        return cls(name, rows, codes, texts).without({""})

    def without(self, gaps: Container[str]) -> Self:
        """Turn these texts into gaps."""
        dropped = np.fromiter(map(gaps.__contains__, self.texts), bool)
        if not dropped.any():
            return self
        codes = self.spread(np.where(dropped, -1, (~dropped).cumsum() - 1), -1)
        texts = np.array(self.texts, object)[~dropped].tolist()
        return replace(self, codes=codes, texts=texts)

    def spread(self, values: Any, gap: Any = np.nan) -> Any:
        """Given an array with a value for each text, give each row its own."""
        return np.append(values, gap)[self.codes]

    def cells(self) -> Any:
        return self.spread(np.array(self.texts, object))

    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def first_row(self, text: str) -> Any:
        return self.rows[np.argmax(self.codes == self.texts.index(text))]

    @property
    def filled(self) -> Any:
        return self.codes >= 0


def tidy(text: str) -> str:
    """Compose accents, and drop the spaces that do not part words.

    >>> tidy(" Ade\\u0301lie \\xa0penguin\\u200b") == "Ad\\xe9lie penguin"
    True
    """
    if not text.isascii():
        text = normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def as_text(value: Any) -> str:
    """Write a value as a spreadsheet shows it.

    >>> as_text(3.0), as_text(0.1 + 0.2), as_text(True)
    ('3', '0.3', 'TRUE')
    """
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
    return str(value)


def listed(items: Any) -> list[Any]:
    """Take one value for a list of one."""
    return [items] if np.isscalar(items) else list(items)


def texts_of(items: Iterable[Any]) -> list[str]:
    return [tidy(as_text(item)) for item in listed(items)]
