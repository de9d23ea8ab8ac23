"""A playable test's items, as the page on which a diagnostician approves them shows them."""

from dataclasses import dataclass
from typing import Any

from screening.content import Item, Part, Section
from screening.content.exercises import EXERCISES
from screening.content.media import shown_clip
from screening.content.passages import CONFIRM, FIRST
from screening.models import ItemFlag, TestVersion


@dataclass(frozen=True)
class ItemView:
    name: str
    item: Item
    flags: list[ItemFlag]

    @property
    def shown(self) -> dict[str, Any]:
        return self.item.shown()

    @property
    def feedback_clip(self) -> str:
        return shown_clip(self.item.feedback)

    @property
    def clips(self) -> list[tuple[str, str]]:
        """The words and the public name of each recording that the item plays."""
        return [(words, shown_clip(words)) for words in self.item.speech()]


@dataclass(frozen=True)
class PartView:
    part: Part
    practice: list[ItemView]
    items: list[ItemView]

    @property
    def instructions_clip(self) -> str:
        return shown_clip(self.part.instructions)


def heading_of(section: Section) -> str:
    """What staff call a section. Its title is for examinees."""
    exercises = (f"{each.number}. {each.title}" for each in EXERCISES if each.name == section.name)
    rounds = {FIRST: "First round", CONFIRM: "Confirming round"}
    return next(exercises, rounds.get(section.name, section.name.capitalize()))


def section_view(test: TestVersion, section: Section) -> list[PartView]:
    flags = list(test.open_flags().select_related("raised_by"))

    def views(items: tuple[Item, ...]) -> list[ItemView]:
        named = ((f"{section.name}.{item.id}", item) for item in items)
        return [ItemView(name, item, [f for f in flags if f.item == name]) for name, item in named]

    return [PartView(part, views(part.practice), views(part.items)) for part in section.parts]
