"""A text's layout as it is stored: the screen's size, and each word with its box, in pixels."""

from typing import Annotated, Any

import msgspec

from eyetracking.engine.layout import Layout, Word

MOST_WORDS = 1500

Edge = Annotated[float, msgspec.Meta(ge=-1e5, le=1e5)]
Length = Annotated[float, msgspec.Meta(gt=0, le=1e5)]
Text = Annotated[str, msgspec.Meta(min_length=1, max_length=100, pattern=r"^[^\x00]+\Z")]


class Stored(msgspec.Struct, forbid_unknown_fields=True):
    """Words are in reading order, each with its left, top, right and bottom."""

    screen: tuple[Length, Length]
    words: Annotated[
        list[tuple[Text, Edge, Edge, Edge, Edge]],
        msgspec.Meta(min_length=1, max_length=MOST_WORDS),
    ]


def checked(layout: Any) -> dict[str, Any]:
    """The layout, fit to store. Raises ValueError."""
    try:
        stored = msgspec.convert(layout, Stored)
    except msgspec.ValidationError as error:
        raise ValueError(f"The words' positions cannot be used. {error}") from None
    if any(right <= left or bottom <= top for _, left, top, right, bottom in stored.words):
        raise ValueError("A word's box has no width or no height.")
    return {"screen": list(stored.screen), "words": [list(word) for word in stored.words]}


def words_of(layout: dict[str, Any] | None) -> Layout:
    """The words by line. A line holds the words whose middles are level with its first."""
    boxes = sorted(layout["words"] if layout else (), key=lambda box: box[2] + box[4])
    words: list[Word] = []
    line, floor = -1, float("-inf")
    for text, left, top, right, bottom in boxes:
        if (top + bottom) / 2 > floor:
            line, floor = line + 1, bottom
        words.append(Word(text, line, left, top, right, bottom))
    return tuple(sorted(words, key=lambda word: (word.line, word.left)))


def stored_form(words: Layout, screen: tuple[float, float]) -> dict[str, Any]:
    boxes = [[word.text, word.left, word.top, word.right, word.bottom] for word in words]
    return checked({"screen": screen, "words": boxes})
