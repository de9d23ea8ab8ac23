"""Numbers, dates and other apps' sentences, in the language that a report is being written in."""

import re
from datetime import date
from functools import cache

from django.utils import dateformat, formats
from django.utils.translation import gettext

from records.wording import language_spoken
from reports.language.borrowed import SENTENCES

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def decimal(value: float, places: int = 1) -> str:
    return f"{value:.{places}f}".replace(".", formats.get_format("DECIMAL_SEPARATOR"))


def percent(share: float | None) -> str:
    if share is None:
        return gettext("not known")
    return gettext("%(number)s%%") % {"number": f"{100 * share:.0f}"}


def day(when: date) -> str:
    return dateformat.format(when, gettext("j F Y"))


def named(name: str) -> str:
    """One of the product's names, translated. A name that somebody typed stays as it is."""
    return _translated(name) or name


def explained(reason: str) -> str:
    """A reason that another app worded, perhaps long ago. It never stays in English."""
    if not reason or language_spoken() == "en":
        return reason
    return _translated(reason) or gettext("(the reason is in the case record)")


def _translated(text: str) -> str | None:
    if not text or language_spoken() == "en":
        return text
    if _NUMBER.fullmatch(text):
        return text.replace(".", formats.get_format("DECIMAL_SEPARATOR"))
    if (whole := gettext(text)) != text:
        return whole
    for sentence in SENTENCES:
        if found := _pattern(sentence).fullmatch(text):
            parts = {
                name: part if name == "typed" else _translated(part)
                for name, part in found.groupdict().items()
            }
            if None not in parts.values():
                return gettext(sentence) % parts
    return None


@cache
def _pattern(sentence: str) -> re.Pattern[str]:
    pieces = re.split(r"%\((\w+)\)s", sentence)
    return re.compile(
        "".join(
            f"(?P<{piece}>.*?)" if place % 2 else re.escape(piece.replace("%%", "%"))
            for place, piece in enumerate(pieces)
        )
    )
