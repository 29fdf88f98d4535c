"""The language of labels and messages: English or Simplified Chinese.

The English text is the key; the files in ``zh/`` give its Chinese form.

>>> set_language("zh")
>>> tr("class {k}", k=2)
'类别 2'
>>> set_language("en")
"""

import tomllib
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.resources import files

LANGUAGES = ("en", "zh")
_language = "en"


def set_language(language: str) -> None:
    """Choose ``"en"`` or ``"zh"`` for all later labels and messages."""
    global _language
    _check(language)
    _language = language
    if language != "en":
        import_module("linmod.language.relayed").retell_warnings()


def get_language() -> str:
    """Return the language of labels and messages, ``"en"`` or ``"zh"``."""
    return _language


@cache
def catalogue() -> dict[str, str]:
    """Return the Chinese form of every English label."""
    names = sorted(part.name for part in (files(__name__) / "zh").iterdir())
    return {
        english: chinese
        for name in names
        for english, chinese in catalogue_part(name).items()
    }


def catalogue_part(name: str) -> dict[str, str]:
    """Return the part of the `catalogue` that one file in ``zh/`` holds."""
    return tomllib.loads((files(__name__) / "zh" / name).read_text("utf-8"))


def translate(language: str, text: str) -> str:
    """Return a label in ``language``; raise KeyError if it has no such form.

    >>> translate("zh", "accuracy")
    '准确率'
    """
    _check(language)
    return text if language == "en" else catalogue()[text]


def tr(text: str, /, **fields: object) -> str:
    """Translate a label, then fill its ``{fields}`` if any are given.

    Text that the catalogue lacks comes back as typed.
    """
    with suppress(KeyError):
        text = translate(_language, text)
    return text.format(**fields) if fields else text


def translatable(text: str) -> str:
    """Mark a constant that is passed to :func:`tr` later, when shown."""
    return text


def _check(language: str) -> None:
    if language not in LANGUAGES:
        raise ValueError(
            tr(
                "language must be one of {choices}, not {language!r}.",
                choices=LANGUAGES,
                language=language,
            )
        )
