"""The floors that a classifier must pass, on held-out people, for clinical use."""

from typing import Any

from psychometrics.floors import at_least, sample_floors
from psychometrics.methods import Check

LOWEST_AUC = 0.75


def summary(evidence: dict[str, Any]) -> dict[str, Any]:
    """The few figures that lists, reports and `floors` read."""
    return {key: evidence[key] for key in ("sample", "held_out", "threshold")}


def floors(summary: dict[str, Any]) -> list[Check]:
    sample = summary["sample"]
    return [
        at_least("AUC", summary["held_out"]["auc"], LOWEST_AUC),
        *sample_floors(sample, "assessed", "diagnosed as dyslexic"),
    ]
