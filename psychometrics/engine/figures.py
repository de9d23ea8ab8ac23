"""Numbers as strict JSON: rounded, and None where there is none."""

import math
from typing import SupportsFloat, TypeAlias

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.metrics import Estimate, share_of

Interval: TypeAlias = list[float] | None

DIGITS = 4
# No figure is given for fewer people: it would mean little, and could point to one of them.
FEWEST_REPORTED = 5


def rounded(value: SupportsFloat) -> float:
    """A number that is known to be finite."""
    return round(float(value), DIGITS)


def figure(value: float | Estimate | None) -> float | None:
    """A number, or an estimate's value."""
    if isinstance(value, Estimate):
        value = value.value
    return rounded(value) if value is not None and math.isfinite(value) else None


def interval(estimate: Estimate | None) -> Interval:
    """An estimate's bounds."""
    return [rounded(estimate.low), rounded(estimate.high)] if estimate else None


def share(flags: Flags) -> Estimate | None:
    """The share that is true, of enough flags."""
    return share_of(flags) if flags.size >= FEWEST_REPORTED else None


def mean(values: Floats) -> float | None:
    """The mean of enough values."""
    return figure(float(values.mean())) if values.size >= FEWEST_REPORTED else None


def root_mean_square(values: Floats) -> float | None:
    """The root mean square of enough values."""
    return figure(math.sqrt(np.mean(values**2))) if values.size >= FEWEST_REPORTED else None
