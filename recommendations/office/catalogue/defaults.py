"""The catalogue that an office starts with, and what a report's advice means in its terms."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from recommendations.engine.supports.items import SUPPORTS
from recommendations.office.catalogue.models import Accommodation
from recommendations.questionnaire.words import item_name
from records.models import Organisation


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


def install_catalogue(organisation: Organisation) -> None:
    linked = {entry.get("support") for entry in default_entries().values()}
    entries = default_entries() | {
        code: {"kind": Accommodation.Kind.STUDY, "support": code}
        for code in SUPPORTS
        if code not in linked
    }
    Accommodation.objects.bulk_create(
        _accommodation(organisation, position, code, entry)
        for position, (code, entry) in enumerate(entries.items())
    )


def _accommodation(
    organisation: Organisation, position: int, code: str, entry: dict[str, Any]
) -> Accommodation:
    name_en, name_es = entry.get("name") or (item_name(entry["support"], at) for at in ("en", "es"))
    wording_en, wording_es = entry.get("wording", ("", ""))
    return Accommodation(
        organisation=organisation,
        position=position,
        code=code,
        kind=entry["kind"],
        name_en=name_en,
        name_es=name_es,
        wording_en=wording_en,
        wording_es=wording_es,
        unit=entry.get("unit", ""),
        usual_amount=entry.get("amount"),
        support=entry.get("support", ""),
    )
