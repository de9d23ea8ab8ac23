"""The few figures that a reader who is no statistician needs, in natural frequencies."""

from typing import Any

from psychometrics.engine.battery.evidence.schema import Evidence, HeldOut
from psychometrics.plots.numbers import bounds, count, decimal, known
from psychometrics.review.frequencies import crowd_of, in_a_hundred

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
