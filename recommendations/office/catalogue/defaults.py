"""The catalogue that an office starts with, and what a report's advice means in its terms."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def default_entries() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("defaults.toml").read_text("utf-8"))


def amounts_advised_by(rule: str) -> dict[str, int | None]:
    """The codes of the entries that an advice rule recommends, each with its amount."""
    return {
        code: entry.get("amount")
        for code, entry in default_entries().items()
        if rule in entry.get("advised_by", ())
    }
