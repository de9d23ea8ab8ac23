"""A conclusion's figures as the case page and the report show them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.translation import gettext

from psychometrics.engine.ranges import RANGES, range_of
from psychometrics.scores.wording import RANGE_NAMES
from recommendations.engine import Findings, Measure
from reports.language.words import decimal, named
from screening.ratings.scales import TOP, Scale, in_order


@dataclass(frozen=True)
class Band:
    name: str
    start: float
    end: float
    is_given: bool

    @property
    def title(self) -> str:
        return named(RANGE_NAMES[self.name])

    @property
    def width(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


@dataclass(frozen=True)
class Figure:
    """A measure on the scale from 0 to 10."""

    measure: Measure
    cuts: Sequence[float]
    override: str | None = None  # the range that is given, if it is not the measure's own

    @property
    def range(self) -> str:
        return range_of(self.measure.value, self.cuts)

    @property
    def range_name(self) -> str:
        return named(RANGE_NAMES[self.range])

    @property
    def given(self) -> str:
        return self.override or self.range

    @property
    def given_name(self) -> str:
        return named(RANGE_NAMES[self.given])

    @property
    def value(self) -> str:
        """To one decimal, but never rounded into another range than its own."""
        value = self.measure.value
        roundings = (round(value, 1), math.floor(value * 10) / 10, math.ceil(value * 10) / 10)
        shown = next((v for v in roundings if range_of(v, self.cuts) == self.range), value)
        whole_rating = self.measure.low is None and shown == int(shown)
        return decimal(shown, 0 if whole_rating else 1)

    @property
    def interval(self) -> str:
        """Rounded outwards, so that it claims no more precision than there is."""
        if self.measure.low is None or self.measure.high is None:
            return ""
        low, high = math.floor(self.measure.low * 10) / 10, math.ceil(self.measure.high * 10) / 10
        return gettext("%(low)s to %(high)s") % {"low": decimal(low), "high": decimal(high)}

    @property
    def other_ranges(self) -> list[str]:
        """The ranges, besides its own, into which the interval reaches."""
        if self.measure.low is None or self.measure.high is None:
            return []
        first, last = (
            RANGES.index(range_of(end, self.cuts)) for end in (self.measure.low, self.measure.high)
        )
        return [RANGE_NAMES[name] for name in RANGES[first : last + 1] if name != self.range]

    @property
    def bands(self) -> list[Band]:
        edges = pairwise([0, *self.cuts, TOP])
        return [
            Band(name, start, end, name == self.given)
            for name, (start, end) in zip(RANGES, edges, strict=True)
        ]


@dataclass(frozen=True)
class ProfileRow:
    scale: Scale
    figure: Figure
    reading: str  # "difficulty", "strength", or nothing when the measure supports neither


def overall_figure(findings: Findings) -> Figure | None:
    return Figure(findings.overall, findings.cuts, findings.range) if findings.overall else None


def profile_rows(findings: Findings) -> list[ProfileRow]:
    readings = dict.fromkeys(findings.strengths, "strength")
    readings |= dict.fromkeys(findings.difficulties, "difficulty")
    return [
        ProfileRow(
            scale,
            Figure(findings.subscales[scale.name], findings.cuts),
            readings.get(scale.name, ""),
        )
        for scale in in_order(findings.subscales)
    ]
