"""What each field of each model is. `inventory.toml` says, and explains the classes."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec
from django.apps import apps
from django.db import models

from records.rights.models import Side

PERSONAL = ("names", "personal", "withheld", "mentions", "uploads", "shared")
CLASSES = (*PERSONAL, "staff", "plain")


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    about: str = ""
    side: Side = Side.NEITHER
    activity: str = ""
    names: str = ""
    personal: str = ""
    withheld: str = ""
    mentions: str = ""
    uploads: str = ""
    shared: str = ""
    staff: str = ""
    plain: str = ""

    def fields(self, *classes: str) -> list[str]:
        return [path.partition(".")[0] for name in classes for path in getattr(self, name).split()]

    @property
    def copied(self) -> list[str]:
        return f"{self.names} {self.personal}".split()


@cache
def inventory() -> dict[type[models.Model], Entry]:
    """In the order in which a copy shows them."""
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {apps.get_model(label): msgspec.convert(each, Entry) for label, each in listed.items()}
