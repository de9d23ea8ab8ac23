"""Standardising within age: where a measure falls among children of the same age."""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers
from psychometrics.engine.game.plays import Plays, mean_given

QUANTILES = 25
FEWEST_PEERS = 50
FEWEST_GIVEN = 10


@dataclass(frozen=True)
class Reference:
    """Quantiles of each measure at each year of age, so that one child can be ranked alone.

    They are years by exercises by measures by quantiles, and NaN where too few took an exercise.
    """

    youngest: int
    quantiles: Floats

    @property
    def oldest(self) -> int:
        return self.youngest + len(self.quantiles) - 1

    def ranks(self, plays: Plays) -> Floats:
        """From -0.5 to 0.5, with ties counting half. NaN is not given, or has no reference."""
        measures = plays.measures()
        ranks = np.full_like(measures, np.nan)
        years = plays.years
        for year, quantiles in enumerate(self.quantiles, self.youngest):
            if (who := years == year).any():
                ranks[who] = np.sign(measures[who, ..., None] - quantiles).mean(axis=-1) / 2
        return ranks


def fit_reference(plays: Plays, youngest: int, oldest: int) -> Reference:
    measures = plays.measures()
    tables = [
        _quantiles(measures[peers_of(year, plays.years, FEWEST_PEERS)])
        for year in range(youngest, oldest + 1)
    ]
    return Reference(youngest, np.stack(tables))


def peers_of(year: float, years: Floats, fewest: int) -> Flags:
    """Those of this age, with neighbouring ages until there are enough or nobody is left."""
    apart = np.abs(years - year)
    peers: Flags = apart <= np.sort(apart)[:fewest][-1]
    return peers


def fill_gaps(ranks: Floats) -> Floats:
    """A missing rank becomes the child's own mean on that measure.

    A middling rank in its place would pull a weak player who missed exercises towards safety.
    """
    own = np.nan_to_num(mean_given(ranks, axis=1))
    return np.where(np.isnan(ranks), own[:, None], ranks)


def count_ranked(ranks: Floats) -> Integers:
    """How many exercises each child has a rank in."""
    counts: Integers = (~np.isnan(ranks[..., 0])).sum(axis=1)
    return counts


def _quantiles(measures: Floats) -> Floats:
    """Each is a value that occurred, so a count that equals it is a tie. None is an extreme."""
    ordered, known = np.sort(measures, axis=0), (~np.isnan(measures)).sum(axis=0)
    shares = (np.arange(QUANTILES)[:, None, None] + 0.5) / QUANTILES
    places = np.minimum(np.maximum(shares * known, 1), np.maximum(known - 2, 0)).astype(int)
    picked = np.where(known >= FEWEST_GIVEN, np.take_along_axis(ordered, places, axis=0), np.nan)
    return np.moveaxis(picked, 0, -1).copy()
