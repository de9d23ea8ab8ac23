"""A test is sections; a section is parts; a part is one task, with its instructions and items."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, structs

from screening.content.fields import Name, Seconds, Strict, Words
from screening.content.items import Choice, Item
from screening.content.media import (
    Json,
    clip_file,
    is_picture,
    picture_file,
    public_name,
    shown_message,
)

FULL_FORM = "full"


class Form(Strict, frozen=True):
    """The ages, in whole years and inclusive, that take one selection of the items."""

    name: Annotated[str, Meta(min_length=1, max_length=20)]
    from_age: Annotated[int, Meta(ge=0)]
    to_age: int | None = None

    @property
    def by_age(self) -> bool:
        """The full form is given only when staff ask for it."""
        return self.name != FULL_FORM

    @property
    def label(self) -> str:
        return f"ages {self.name}" if self.name[0].isdigit() else f"the {self.name} form"

    def covers(self, age: float) -> bool:
        return self.from_age <= age and (self.to_age is None or age < self.to_age + 1)


class Wording(Strict, frozen=True, kw_only=True):
    """What is written and said between the tasks."""

    welcome: Words
    sound_check: Words
    practice_right: Words
    start: Words
    time_up: Words | None = None
    pause: Words
    end: Words
    sample_welcome: Words
    sample_end: Words
    cheers: tuple[Words, ...] = ()  # a game says one after each exercise, however it went

    def said(self) -> list[str]:
        return [*self._messages().values(), *self.cheers]

    def shown(self) -> Json:
        messages = {name: shown_message(words) for name, words in self._messages().items()}
        return messages | {"cheers": [shown_message(words) for words in self.cheers]}

    def _messages(self) -> dict[str, str]:
        return {name: each for name, each in structs.asdict(self).items() if isinstance(each, str)}


class Part(Strict, frozen=True, kw_only=True):
    instructions: Words
    timed: bool
    item_seconds: Seconds
    part_seconds: Seconds | None = None
    replay: bool = False
    practice: tuple[Item, ...] = ()
    sample: tuple[Item, ...] = ()
    items: Annotated[tuple[Item, ...], Meta(min_length=1)]

    @property
    def all_items(self) -> tuple[Item, ...]:
        return self.practice + self.sample + self.items

    def items_in(self, form: str) -> tuple[Item, ...]:
        return tuple(item for item in self.items if form in item.forms)

    def shown(self, form: str) -> Json:
        return self._shown(self.practice, self.items_in(form))

    def shown_sample(self) -> Json:
        return self._shown((), self.sample)

    def _shown(self, practice: tuple[Item, ...], items: tuple[Item, ...]) -> Json:
        return {
            "instructions": shown_message(self.instructions),
            "timed": self.timed,
            "item_seconds": self.item_seconds,
            "part_seconds": self.part_seconds,
            "replay": self.replay,
            "practice": [
                item.shown()
                | {"right": item.right_response(), "feedback": shown_message(item.feedback)}
                for item in practice
            ],
            "items": [item.shown() for item in items],
        }


class Section(Strict, frozen=True):
    name: Name
    title: Words
    parts: Annotated[tuple[Part, ...], Meta(min_length=1)]

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(item for part in self.parts for item in part.items)


class Outline(Strict, frozen=True, kw_only=True):
    """What `test.toml` holds."""

    test: Literal["battery", "game", "colour"]
    title: Words
    language: Annotated[str, Meta(pattern=r"^[a-z]{2,3}(-[a-z]{2,4})?\Z")]
    version: Annotated[str, Meta(pattern=r"^[\w.-]{1,20}\Z")]
    forms: Annotated[tuple[Form, ...], Meta(min_length=1)]
    order: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=100)]
    breaks_after: tuple[Name, ...] = ()
    wording: Wording
    sound_check: tuple[Choice, ...] = ()


class Content(Outline, frozen=True, kw_only=True):
    sections: tuple[Section, ...]

    def form_for(self, age: float, asked: str = "") -> Form | None:
        """The form that was asked for by name, or else the first that goes by age, if it fits."""
        offered = (form for form in self.forms if (form.name == asked if asked else form.by_age))
        return next((form for form in offered if form.covers(age)), None)

    def columns(self, form: str | None = None) -> dict[str, Item]:
        """The scored items of a form, or of all forms, in order, by `<section>.<id>`."""
        return {
            f"{section.name}.{item.id}": item
            for section in self.sections
            for item in section.items
            if form is None or form in item.forms
        }

    def shown(self, form: str) -> Json:
        """All that the browser needs to give a form."""
        return self._shown(
            [[part.shown(form) for part in section.parts] for section in self.sections],
            self.breaks_after,
        )

    def shown_sample(self) -> Json:
        """The same shape as `shown`, with the sample's items, and no practice or breaks."""
        return self._shown(
            [[part.shown_sample() for part in section.parts] for section in self.sections], ()
        )

    def said(self) -> list[str]:
        said = self.wording.said()
        said += [part.instructions for section in self.sections for part in section.parts]
        for item in self._all_items():
            said += [*item.speech(), item.feedback]
        return [words for words in said if words]

    def speech(self) -> dict[str, str]:
        """Each recording's file and its words."""
        return {clip_file(words): words for words in self.said()}

    def pictures(self) -> list[str]:
        symbols = {symbol for item in self._all_items() for symbol in item.symbols()}
        return sorted(picture_file(symbol) for symbol in symbols if is_picture(symbol))

    def media(self) -> dict[str, str]:
        """Each name that the browser is given, and its file within the test's folder."""
        return {public_name(file): file for file in [*self.speech(), *self.pictures()]}

    def _all_items(self) -> Iterator[Item]:
        yield from self.sound_check
        for section in self.sections:
            for part in section.parts:
                yield from part.all_items

    def _shown(self, parts: list[list[Json]], breaks_after: tuple[str, ...]) -> Json:
        sections = [
            {
                "name": section.name,
                "title": section.title,
                "break_after": section.name in breaks_after,
                "parts": given,
            }
            for section, its_parts in zip(self.sections, parts, strict=True)
            if (given := [part for part in its_parts if part["items"]])
        ]
        return {
            "test": self.test,
            "title": self.title,
            "language": self.language,
            "wording": self.wording.shown(),
            "sound_check": [
                item.shown() | {"right": item.right_response()} for item in self.sound_check
            ],
            "sections": sections,
        }
