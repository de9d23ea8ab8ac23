"""The items: their fit and drift, those set aside, and what a lead may do with each."""

from dataclasses import dataclass
from typing import Any

from psychometrics.engine.battery.evidence.schema import Evidence, Item
from psychometrics.plots.numbers import count, decimal, known, signed
from psychometrics.plots.spreads import histogram, scatter_plot
from psychometrics.review.tables import Table, table


@dataclass(frozen=True)
class Choice:
    """A tick box that puts an item on one of the next calibration's lists."""

    label: str
    field: str
    ticked: bool = False


@dataclass(frozen=True)
class Noted:
    """An item that deserves a look."""

    name: str
    why: str
    choice: Choice | None


def bank_of(evidence: Evidence, settings: dict[str, Any]) -> dict[str, Any]:
    items, drift = evidence["items"], evidence["drift"]
    drop, keep = _names(settings.get("drop_items")), _names(settings.get("keep_items"))
    noted = [
        Noted(item["name"], why, _choice(item, drop, keep))
        for item in items
        if (why := _why(item, keep))
    ]
    offered = {(note.choice.field, note.name) for note in noted if note.choice}
    lists = [("drop_items", name) for name in drop] + [("keep_items", name) for name in keep]
    return {
        "facts": [
            ("Banked", count(evidence["sample"]["items"])),
            ("Set aside", count(sum(bool(item["set_aside"]) for item in items))),
            ("Compared between ages", count(drift["items_compared"])),
            ("Drifting", count(len(drift["drifting"]))),
        ],
        "fit": scatter_plot(
            {
                "In use": [_fit(item) for item in items if not item["set_aside"]],
                "Set aside": [_fit(item) for item in items if item["set_aside"]],
            },
            "Discrimination",
            "Infit",
            guide=1,
        ),
        "drift": histogram(
            (item["drift"] for item in items),
            "Widest gap between age groups",
            "Items",
            limit=drift["limit"],
        ),
        "noted": noted,
        "noted_names": {note.name for note in noted},
        "table": _every_item(items),
        "carried": _carried(settings) + [entry for entry in lists if entry not in offered],
    }


def _fit(item: Item) -> tuple[float | None, float | None]:
    return item["discrimination"], item["infit"]


def _names(listed: object) -> list[str]:
    if not isinstance(listed, list | tuple):
        return []
    return [name for name in listed if isinstance(name, str)]


def _carried(settings: dict[str, Any]) -> list[tuple[str, str]]:
    """The settings that the next calibration starts from, as the fields of its form."""
    fields = [
        (name, str(settings[name]))
        for name in ("youngest", "oldest", "seed")
        if isinstance(settings.get(name), int)
    ]
    cuts = settings.get("cuts")
    if isinstance(cuts, list | tuple) and cuts and all(map(known, cuts)):
        fields.append(("cuts", " ".join(str(cut).removesuffix(".0") for cut in cuts)))
    return fields


def _why(item: Item, keep: list[str]) -> str:
    notes = []
    if item["set_aside"]:
        notes.append(f"Set aside. {item['set_aside']}")
    elif item["name"] in keep:
        notes.append("Kept by choice, whatever its fit.")
    if item["drifts"]:
        shifts = "; ".join(f"{signed(by)} at {age}" for age, by in item["drift_by_age"].items())
        notes.append(
            f"Drifts with age. Easier than expected by {shifts}." if shifts else "Drifts with age."
        )
    return " ".join(notes)


def _choice(item: Item, drop: list[str], keep: list[str]) -> Choice | None:
    # Dropping wins over keeping, so a dropped item comes back only by leaving that list.
    if item["name"] in drop:
        return Choice("Drop", "drop_items", ticked=True)
    if item["name"] in keep:
        return Choice("Keep", "keep_items", ticked=True)
    if item["set_aside"] and item["restorable"]:
        return Choice("Restore", "keep_items")
    return Choice("Drop", "drop_items") if item["banked"] else None


def _every_item(items: list[Item]) -> Table | None:
    heads = ["Difficulty", "Discrimination", "Guessing", "Infit", "Outfit", "Drift"]
    return table(
        "Every item",
        ["Item", "Answers", "Mean score", "Median seconds", *heads],
        (
            (
                item["name"],
                count(item["answers"]),
                decimal(item["accuracy"]),
                decimal(item["median_seconds"]),
                decimal(item["difficulty"]),
                decimal(item["discrimination"]),
                decimal(item["guessing"]),
                decimal(item["infit"]),
                decimal(item["outfit"]),
                decimal(item["drift"]),
            )
            for item in items
        ),
    )
