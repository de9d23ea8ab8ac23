"""What equating added to a calibration."""

from typing import Any

from psychometrics.engine.battery.evidence.schema import Equating
from psychometrics.plots.numbers import count, decimal, percent, signed
from psychometrics.review.tables import estimate, table


def equating_of(equating: Equating | None) -> dict[str, Any] | None:
    if equating is None:
        return None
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
