"""The floors that a battery calibration must pass, on held-out people, for clinical use."""

from typing import Any

from psychometrics.floors import at_least, sample_floors
from psychometrics.methods import Check

LOWEST_R = 0.70
LOWEST_RELIABILITY = 0.85


def floors(summary: dict[str, Any]) -> list[Check]:
    sample, held_out = summary["sample"], summary["held_out"]
    return [
        at_least("Correlation with the ratings", held_out["r"], LOWEST_R),
        at_least(*reliability_of(held_out), LOWEST_RELIABILITY),
        *sample_floors(sample, "rated", "rated as positive"),
    ]


def reliability_of(held_out: dict[str, Any]) -> tuple[str, float | None]:
    """Without double ratings, a rater's own noise would count against the test."""
    if held_out["error_includes_raters"]:
        return "Split-half reliability", held_out["split_half"]
    return "Reliability", held_out["reliability"]
