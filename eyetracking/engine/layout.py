"""Where a text's words were shown."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Word:
    """A word's box, in the gaze's own units. Lines are numbered downwards from 0."""

    text: str
    line: int
    left: float
    top: float
    right: float
    bottom: float


Layout: TypeAlias = tuple[Word, ...]  # in reading order
