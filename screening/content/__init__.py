"""The tests' items, wording and recordings, and the checks on them. See docs/content.md."""

from screening.content.archive import unpack
from screening.content.checks import faults
from screening.content.errors import ContentError
from screening.content.items import Choice, Find, Item, Read, Round, Typed
from screening.content.loading import built_in_folders, load
from screening.content.structure import Content, Form, Part, Section

__all__ = [
    "Choice",
    "Content",
    "ContentError",
    "Find",
    "Form",
    "Item",
    "Part",
    "Read",
    "Round",
    "Section",
    "Typed",
    "built_in_folders",
    "faults",
    "load",
    "unpack",
]
