"""Age as an anchored dimension: a smooth curve in log age."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psychometrics.engine.ages import FEWEST_KNOWN_AGES
from psychometrics.engine.arrays import Flags, Floats

PEOPLE_PER_KNOT = 50
MOST_KNOTS = 4
GUESSES = 10


@dataclass(frozen=True)
class AgeCurve:
    """A natural cubic spline in log age, with terms that are orthonormal in the sample.

    `bounds` are the log ages beyond which the curve is held level. `guesses` are evenly spaced
    quantiles of the sample's ages, tried in turn when an age is unknown. A sample whose ages
    are mostly unknown, or all the same, has no knots, and its only term is the constant.
    """

    knots: Floats
    bounds: Floats
    rotation: Floats
    guesses: Floats

    def terms(self, ages: Floats) -> Floats:
        """A row an age, starting with the constant."""
        return _spline(np.clip(np.log(ages), *self.bounds), self.knots) @ self.rotation

    def terms_or_average(self, ages: Floats) -> Floats:
        """As `terms`, with the sample's average for an unknown age."""
        terms = self.terms(ages)
        terms[np.isnan(ages), 1:] = 0
        terms[:, 0] = 1
        return terms

    def is_settled(self, ages: Floats) -> Flags:
        """Whose terms are known: those with an age, or everyone if the curve is level."""
        return ~np.isnan(ages) | (self.knots.size == 0)

    @cached_property
    def guess_terms(self) -> Floats:
        """The terms at each of the guesses."""
        return self.terms(self.guesses)


def fit_age_curve(ages: Floats) -> AgeCurve:
    """Place as many knots as the known ages can bear."""
    logs = np.log(ages[~np.isnan(ages)])
    if logs.size < max(FEWEST_KNOWN_AGES, ages.size / 2) or np.ptp(logs) < 0.01:
        return AgeCurve(np.empty(0), np.zeros(2), np.ones((1, 1)), np.ones(1))
    # A year or two of age needs no more than a line.
    count = min(2 + logs.size // PEOPLE_PER_KNOT, 2 + int(np.ptp(logs) / 0.5), MOST_KNOTS)
    knots = np.unique(np.quantile(logs, np.linspace(0.03, 0.97, count), method="nearest"))
    if knots.size < 2:
        knots = np.array([logs.min(), logs.max()])
    spline = _spline(logs, knots)
    root = np.linalg.cholesky(spline.T @ spline / logs.size + 1e-12 * np.eye(knots.size))
    guesses = np.exp(np.quantile(logs, (np.arange(GUESSES) + 0.5) / GUESSES))
    youngest, oldest = np.nanmin(ages), np.nanmax(ages)
    bounds = np.log([np.floor(youngest) or youngest, np.floor(oldest) + 1])
    return AgeCurve(knots, bounds, np.linalg.inv(root).T, guesses)


def _spline(logs: Floats, knots: Floats) -> Floats:
    """The truncated-power basis (Hastie, Tibshirani and Friedman, 2009, section 5.2.1)."""
    if knots.size == 0:
        return np.ones((logs.size, 1))
    cubes = np.maximum(logs[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(logs.size), logs - knots[0], bends[:, :-1] - bends[:, -1:]])
