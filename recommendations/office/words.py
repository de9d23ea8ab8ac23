"""What the office says to students and instructors, which is data in `wording`."""

import tomllib
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils import translation


@cache
def words(language: str) -> dict[str, dict[str, str]]:
    path = Path(__file__).with_name("wording") / f"{language}.toml"
    return tomllib.loads(path.read_text("utf-8"))


def speaking(language: str) -> AbstractContextManager[None]:
    """Write dates, and Django's own messages, in the language."""
    return translation.override(settings.LANGUAGE_CODE if language == "en" else language)
