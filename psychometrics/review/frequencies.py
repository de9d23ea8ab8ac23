"""Shares as natural frequencies, for a reader who is no statistician."""

from psychometrics.plots.numbers import is_share, percent
from psychometrics.review.tables import Cell, estimate

CROWD = 1000


def in_a_hundred(share: float | None, interval: list[float] | None) -> Cell | None:
    def write(value: float | None) -> str:
        return percent(value).removesuffix("%")

    return estimate(share, interval, write) if is_share(share) else None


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
