"""The ages that a sample covers, and the age groups in which its people are counted."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from psychometrics.engine.arrays import Floats, Integers

Span: TypeAlias = tuple[float, float | None]

FEWEST_KNOWN_AGES = 20
# A year counts as covered when this many people are that age or further out, but close to it.
FEWEST_AT_AN_END = 3
PLENTY_OF_ADULTS = ((18, 30), (30, 15), (50, 5))
AGE_STARTS = (7, 10, 16)


def covered_ages(ages: Floats) -> Span:
    """The first and last whole years that a sample covers; None is no upper limit.

    A stray person far from the rest does not stretch the scope. With too few known ages to
    tell, there is no limit either way.
    """
    years = np.sort(np.floor(ages[~np.isnan(ages)]))
    if years.size < FEWEST_KNOWN_AGES:
        return 0.0, None
    reach = FEWEST_AT_AN_END - 1
    close = np.flatnonzero(years[reach:] - years[:-reach] <= np.ceil(0.1 * years[reach:]))
    first, last = (close[0], close[-1] + reach) if close.size else (0, -1)
    if all((years >= age).sum() >= people for age, people in PLENTY_OF_ADULTS):
        return float(years[first]), None
    return float(years[first]), float(years[last])


def is_covered(age: float, scope: Span) -> bool:
    """Whether an age is in scope: the last year counts until the next birthday."""
    lowest, highest = scope
    return age > 0 and lowest <= age < (math.inf if highest is None else highest + 1)


def group_names(starts: Sequence[int] = AGE_STARTS) -> tuple[str, ...]:
    between = (f"{first}-{after - 1}" for first, after in pairwise(starts))
    return (f"under {starts[0]}", *between, f"{starts[-1]} up")


def age_groups(ages: Floats, starts: Sequence[int] = AGE_STARTS) -> Integers:
    """Each age's place among the `group_names`, or -1 when it is unknown."""
    return np.where(np.isnan(ages), -1, np.searchsorted(starts, ages, side="right"))


GROUPS = group_names()


def count_covered(ages: Floats, scope: Span) -> dict[str, int]:
    """How many of these ages are in scope, for every group that the scope reaches into."""
    groups = age_groups(np.array([age for age in ages if is_covered(age, scope)]))
    lowest, highest = scope
    first, last = age_groups(np.array([lowest, math.inf if highest is None else highest]))
    return {GROUPS[group]: int((groups == group).sum()) for group in range(first, last + 1)}
