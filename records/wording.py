"""What a family reads, in its own language. The words are TOML beside the code that uses them."""

import tomllib
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.http import HttpRequest
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header


class Language(models.TextChoices):
    ENGLISH = "en", "English"
    SPANISH = "es", "Spanish"


LANGUAGES = {"en": "English", "es": "Español"}
IN_ENGLISH = dict(Language.choices)  # as staff choose among them


def first_worded(*wanted: str | None) -> str:
    """The first of these languages that there are words for, or English."""
    codes = (code.partition("-")[0] for code in wanted if code)
    return next((code for code in codes if code in LANGUAGES), "en")


def speaking(*wanted: str | None) -> translation.override:
    """Within this, words, dates and Django's own messages are in the first possible language."""
    code = first_worded(*wanted)
    return translation.override(settings.LANGUAGE_CODE if code == "en" else code)


def language_spoken() -> str:
    return first_worded(translation.get_language())


def asked_for(request: HttpRequest, *known: str) -> list[str]:
    """The language in the address, then those that we know the reader has, then the browser's."""
    accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    return [request.GET.get("lang", ""), *known, *(code for code, _ in accepted)]


class Wording:
    """A file with a table for each language. Looking a key up gives the language being spoken."""

    def __init__(self, path: Path) -> None:
        self.tables: dict[str, dict[str, Any]] = tomllib.loads(path.read_text("utf-8"))

    def __getitem__(self, key: str) -> Any:
        return self.now()[key]

    def now(self) -> dict[str, Any]:
        return self.tables[language_spoken()]
