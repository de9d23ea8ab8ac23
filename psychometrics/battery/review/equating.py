"""What equating added to a calibration."""

from typing import Any, TypedDict

import msgspec

from psychometrics.engine.battery.evidence.schema import Reproducibility
from psychometrics.engine.figures import Interval
from psychometrics.plots.numbers import count, decimal, percent, signed
from psychometrics.review.tables import estimate, table


class Comparison(Reproducibility):
    shift: float | None
    shift_interval: Interval


class Comparisons(TypedDict):
    with_new_items: Comparison
    new_items_only: Comparison


class LeftOut(TypedDict):
    name: str
    reason: str


class Equating(TypedDict):
    new_items: list[str]
    people: int
    set_aside: list[LeftOut]
    held_out: Comparisons


def equating_of(stored: object) -> dict[str, Any] | None:
    """None if the model was not equated. Nothing has checked this part of an imported file."""
    if stored is None:
        return None
    try:
        equating = msgspec.convert(stored, Equating)
    except msgspec.ValidationError:
        return {"damaged": True}
    comparisons = {
        "Old and new items": equating["held_out"]["with_new_items"],
        "New items alone": equating["held_out"]["new_items_only"],
    }
    return {
        "new_items": equating["new_items"],
        "people": count(equating["people"]),
        "set_aside": equating["set_aside"],
        "table": table(
            "Against scores from the old items alone",
            ["Scored from", "People", "r", "Typical difference", "Same range", "Shift"],
            (
                (
                    name,
                    count(found["people"]),
                    estimate(found["r"], found["r_interval"]),
                    decimal(found["rmse"]),
                    percent(found["same_range"]),
                    estimate(found["shift"], found["shift_interval"], signed),
                )
                for name, found in comparisons.items()
            ),
        ),
    }
