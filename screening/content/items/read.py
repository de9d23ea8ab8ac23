from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta

from screening.content.fields import Strict, Words
from screening.content.items.base import BaseItem, Chance, pick
from screening.content.media import Json

Edge = Annotated[int, Meta(ge=-100_000, le=100_000)]
Length = Annotated[int, Meta(gt=0, le=100_000)]


class Showing(Strict, frozen=True):
    """When a passage appeared, in the device's Unix milliseconds, and where, in screen pixels."""

    at: Annotated[int, Meta(ge=0, le=10**13)]
    screen: tuple[Length, Length]
    boxes: tuple[tuple[Edge, Edge, Edge, Edge], ...]  # each word's left, top, right and bottom


class ReadResponse(Strict, frozen=True):
    made: Annotated[int, Meta(ge=0)]  # the option's index
    colour: Annotated[str, Meta(max_length=30)] = ""
    showing: Showing | None = None


class Read(BaseItem, frozen=True, kw_only=True, tag="read"):
    """Read a passage, and answer a question once it has gone. The time is that of the reading."""

    text: Annotated[str, Meta(pattern=r"\S", max_length=300)]
    ask: Words
    options: Annotated[tuple[Words, ...], Meta(min_length=4, max_length=4)]
    answer: Words

    def __post_init__(self) -> None:
        if self.answer not in self.options:
            raise ValueError(f'the answer "{self.answer}" is not one of the options')

    def shown(self) -> Json:
        return {
            "type": "read",
            "id": self.id,
            "words": self.text.split(),
            "passage": self.text,
            "text": self.ask,
            "options_are": "written",
            "options": [{"text": option} for option in self.options],
        }

    def mark(self, response: object) -> float:
        return float(self.describe(response) == self.answer)

    def describe(self, response: object) -> str:
        try:
            given = msgspec.convert(response, ReadResponse)
        except msgspec.ValidationError as error:
            raise ValueError(str(error)) from None
        if given.made >= len(self.options):
            raise ValueError(f"expected an option's index, from 0 to {len(self.options) - 1}")
        if given.showing and len(given.showing.boxes) != len(self.text.split()):
            raise ValueError("expected a box for each word")
        return self.options[given.made]

    def question(self) -> str:
        return self.ask

    def right_response(self) -> Json:
        return {"made": self.options.index(self.answer)}

    def wrong_response(self, rng: Chance) -> Json:
        wrong = [index for index, option in enumerate(self.options) if option != self.answer]
        return {"made": pick(rng, wrong)}

    def faults(self) -> Iterator[str]:
        if len({option.strip().casefold() for option in self.options}) < len(self.options):
            yield "two options are the same"
