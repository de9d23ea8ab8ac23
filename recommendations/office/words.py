"""What the office says to students and instructors, which is data in `wording`."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def words(language: str) -> dict[str, dict[str, str]]:
    path = Path(__file__).with_name("wording") / f"{language}.toml"
    return tomllib.loads(path.read_text("utf-8"))
