"""The few figures that a reader who is no statistician needs, in natural frequencies."""

from typing import Any

from psychometrics.battery.review.tables import Cell, estimate
from psychometrics.engine.battery.evidence.schema import Evidence, HeldOut
from psychometrics.plots.numbers import bounds, count, decimal, is_share, known, percent

CROWD = 1000
CLOSE = 0.03


def summary_of(evidence: Evidence) -> dict[str, Any]:
    held_out = evidence["held_out"]
    span = bounds(held_out["r_interval"])
    return {
        "people": count(held_out["people"]),
        "predicts": bool(span and span[0] > 0),
        "miss": f"{held_out['rmse']:.1f}" if known(held_out["rmse"]) else "",
        "found": in_a_hundred(held_out["sensitivity"], held_out["sensitivity_interval"]),
        "cleared": in_a_hundred(held_out["specificity"], held_out["specificity_interval"]),
        "misfit": in_a_hundred(held_out["misfit_share"], held_out["misfit_share_interval"]),
        "against_raters": _against_raters(held_out),
        "crowd": crowd_of(
            held_out["sensitivity"],
            held_out["specificity"],
            evidence["predictive_value"]["prevalence"],
        ),
        "warnings": evidence["warnings"],
    }


def in_a_hundred(share: float | None, interval: list[float] | None) -> Cell | None:
    def write(value: float | None) -> str:
        return percent(value).removesuffix("%")

    return estimate(share, interval, write) if is_share(share) else None


def _against_raters(held_out: HeldOut) -> dict[str, Any] | None:
    """One rater at a time on both sides: a mean of ratings is easier to agree with."""
    own, theirs = held_out["r_single"], held_out["expert_r"]
    if not (known(own) and known(theirs)):
        return None
    low, high = bounds(held_out["expert_r_interval"]) or (theirs, theirs)
    if own > max(high, theirs + CLOSE):
        verdict = "more closely than"
    elif own < min(low, theirs - CLOSE):
        verdict = "less closely than"
    else:
        verdict = "about as closely as"
    return {"verdict": verdict, "own": decimal(own), "theirs": decimal(theirs)}


def crowd_of(
    sensitivity: float | None, specificity: float | None, prevalence: float
) -> dict[str, int] | None:
    """What would happen to a thousand people."""
    if not (is_share(sensitivity) and is_share(specificity) and is_share(prevalence)):
        return None
    affected = round(CROWD * prevalence)
    found, alarms = round(affected * sensitivity), round((CROWD - affected) * (1 - specificity))
    return {
        "size": CROWD,
        "affected": affected,
        "positive": found + alarms,
        "found": found,
        "alarms": alarms,
        "missed": affected - found,
    }
