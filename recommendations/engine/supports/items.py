"""The questionnaire's items and answers. An array of answers has a column for each of `ITEMS`."""

from typing import TypeAlias

DIFFICULTIES = tuple(f"P{number}" for number in range(1, 13))
TOOLS = tuple(f"T{number}" for number in range(1, 18))
STRATEGIES = tuple(f"S{number}" for number in range(1, 23))
SUPPORTS = TOOLS + STRATEGIES
ITEMS = DIFFICULTIES + SUPPORTS

DIFFICULTY_COLUMNS = slice(0, len(DIFFICULTIES))
SUPPORT_COLUMNS = slice(len(DIFFICULTIES), len(ITEMS))

RATINGS = range(6)
USEFUL_FROM = 3
NEVER_TRIED, DONT_KNOW = "never_tried", "dont_know"

Answer: TypeAlias = int | str  # one of `RATINGS`, `NEVER_TRIED` or `DONT_KNOW`
