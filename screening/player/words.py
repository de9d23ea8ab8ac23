"""The examinee's side in the language being spoken. Each has a file in `languages`."""

import tomllib
from pathlib import Path
from typing import Any

from django.urls import reverse

from records.wording import language_spoken

LANGUAGES = {
    file.stem: tomllib.loads(file.read_text("utf-8"))
    for file in sorted(Path(__file__).with_name("languages").glob("*.toml"))
}


def start_url() -> str:
    """The page that takes a code, in this language."""
    return reverse("start", query={"lang": language_spoken()})


def words(table: str) -> dict[str, Any]:
    found: dict[str, Any] = LANGUAGES[language_spoken()].get(table, {})
    return found


def word(name: str) -> str:
    return str((words("player") | words("pages"))[name])
