"""From bytes to text."""

import re
from collections.abc import Collection
from itertools import filterfalse, islice

from charset_normalizer import from_bytes

from linmod.language import tr

# gb18030 contains GBK, and cp950 is Big5 as Windows writes it.
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]

# Readings this close, in charset-normalizer's measure of mess, are a tie.
_TIE = 0.05

# Beyond this, the file is in none of the encodings, or in several.
_GARBLED = 0.5

_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,9}[\x80-\xff][0-9@-\xff]*")

# °C, µg, €, £, ±, ² and ³ in cp1252, which the library takes for a mess.
_SIGN = re.compile(
    rb"(?<![\x80-\xff])"
    rb"(?:\xb0[CF]?|\xb5[gm]|[\x80\xa3\xb1-\xb3])(?![@-\xff])"
)


def decoded(
    content: bytes, encoding: str | None, expected: Collection[str]
) -> tuple[str, str]:
    """Return the text and its encoding.

    A few bytes make sense in several encodings, so the reading that has
    most of the ``expected`` names and categories wins.
    """
    encoding = encoding or _encoding(content, expected)
    try:
        return content.decode(encoding).lstrip("\ufeff"), encoding
    except (UnicodeError, LookupError):
        raise wrong_encoding() from None


def _encoding(content: bytes, expected: Collection[str]) -> str:
    if content.isascii() and b"\0" not in content:
        return "utf_8"
    sample = _evidence(content)
    if b"\0" not in sample and _SIGN.sub(b"", sample).isascii():
        return "cp1252"
    telling = [word.casefold() for word in expected if not word.isascii()]
    readings = sorted(
        (
            reading.encoding != "utf_8",
            -sum(word in text for word in telling),
            reading.chaos,
            reading.encoding,
            " ".join(list(dict.fromkeys(str(reading).split()))[:3]),
        )
        for reading in from_bytes(sample, cp_isolation=ENCODINGS, threshold=99)
        for text in [str(reading).casefold()]
    )
    if not readings:
        raise wrong_encoding()
    best = readings[0]
    legacy, known, mess, *_ = best
    if legacy and not known and mess > _GARBLED:
        raise wrong_encoding()
    rivals = [
        f"{words!r} (encoding={encoding!r})"
        for *rank, mess, encoding, words in readings
        if tuple(rank) == best[:2] and mess < best[2] + _TIE
    ]
    if len(rivals) > 1:
        raise ValueError(
            tr(
                "The file has too few words to show its encoding. They may "
                "read {readings}. Give the right one, or save the file as "
                "CSV UTF-8.",
                readings=" / ".join(rivals),
            )
        )
    return best[3]


def _evidence(content: bytes) -> bytes:
    """Leave out the ASCII, which reads alike and would drown the rest."""
    if b"\0" in content[:1000]:
        return content
    lines = islice(filterfalse(bytes.isascii, content.splitlines()), 1000)
    words = dict.fromkeys(_FOREIGN_WORD.findall(b" ".join(lines)))
    # The library does not judge a text of a few letters.
    return b" ".join([*words] * (1 + 16 // (len(words) + 1)))


def wrong_encoding() -> ValueError:
    return ValueError(
        tr(
            "The file is in another encoding. Set encoding= as it was saved: "
            "Excel writes 'gb18030' in China, 'cp1252' in western Europe, "
            "and 'utf-16' for Unicode text. Or save it as CSV UTF-8."
        )
    )
