"""What may be shown to an instructor or an invigilator.

Letters have no place for a note, a reason, a document or a result. The few texts that they do
hold (names, titles and the catalogue's wording) must each pass this module, both when they are
typed and when they are shown.
"""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

from django.core.exceptions import ValidationError

_STEMS = tomllib.loads(Path(__file__).with_name("discretion.toml").read_text("utf-8"))
_LOOKALIKES = str.maketrans(_STEMS["lookalikes"])
# "Dyslexia" counts inside a longer word, and with its letters spaced out.
_DYSLEXIA = r"d[yi]sl[ei][xck]|\bd\W*[yi]\W*s\W*l\W*e\W*[xck]"


def _pattern(stems: list[str]) -> re.Pattern[str]:
    return re.compile(rf"{_DYSLEXIA}|\b(?:{'|'.join(stems)})")


_IN_A_NAME = _pattern(_STEMS["conditions"])
_IN_WORDING = _pattern(_STEMS["conditions"] + _STEMS["hints"])


def _found(pattern: re.Pattern[str], text: str) -> bool:
    letters = unicodedata.normalize("NFKD", text).casefold().replace("_", " ")
    plain = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return bool(pattern.search(plain) or pattern.search(plain.translate(_LOOKALIKES)))


def reveals(text: str) -> bool:
    """Whether a name or title names a condition."""
    return _found(_IN_A_NAME, text)


def discreet(text: str) -> str:
    """The name or title, or nothing if it names a condition."""
    return "" if reveals(text) else text


def check_name(text: str) -> None:
    if reveals(text):
        raise ValidationError("Instructors see this, so it must not name a condition.")


@lru_cache(maxsize=1024)  # a term's thousands of letters share a few dozen wordings
def check_wording(text: str) -> None:
    """Wording may hold no figure of its own, so it cannot carry a score."""
    if _found(_IN_WORDING, text):
        raise ValidationError(
            "Instructors read this, so it must not name a condition, a test or a result. "
            "Say only what to do."
        )
    if any(letter.isnumeric() for letter in text):
        raise ValidationError("Write {amount} in place of a figure. Each plan gives its own.")
