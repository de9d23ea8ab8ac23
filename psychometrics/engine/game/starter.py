"""`starter-game`: an order of follow-up within a class, for a school that has no calibration."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.game.plays import ACCURACY, HITS, Plays, too_few
from psychometrics.engine.game.ranks import FEWEST_GIVEN, count_ranked, fill_gaps, peers_of
from psychometrics.engine.logistic import logistic

YOUNGEST, OLDEST = 7, 17
FEWEST_CHILDREN = 20
INVERSE_PENALTY = 0.003
MEASURES = {"hits": HITS, "accuracy": ACCURACY}


class FollowUp(NamedTuple):
    """A rank from 0 to 100, where higher is sooner, or else the reason that there is none."""

    rank: float | None = None
    reason: str = ""


def follow_up(plays: Plays) -> list[FollowUp]:
    """Order a whole class that played one game on one kind of device."""
    notes = plays.notes(YOUNGEST, OLDEST)
    rows = np.flatnonzero([not note for note in notes])
    ranks = ranks_within_age(plays[rows])
    if rows.size >= FEWEST_CHILDREN:
        for row, exercises in zip(rows, count_ranked(ranks), strict=True):
            notes[row] = too_few(exercises)
    kept = np.flatnonzero([not notes[row] for row in rows])
    if kept.size < FEWEST_CHILDREN:
        few = (
            f"A rank needs at least {FEWEST_CHILDREN} children who played the same game on the "
            f"same kind of device, and this group has {kept.size}."
        )
        return [FollowUp(reason=note or few) for note in notes]
    # A weighted mean of the ranks that a child has, so that a shorter form is not a milder score.
    weights = shipped_weights() * ~np.isnan(ranks[kept])
    scores = np.nansum(ranks[kept] * weights, axis=(1, 2)) / np.abs(weights).sum(axis=(1, 2))
    shares = (_places(scores) - 0.5) / (kept.size - 1)
    found = dict(zip(rows[kept].tolist(), (100 * shares).tolist(), strict=True))
    return [FollowUp(found.get(row), note) for row, note in enumerate(notes)]


def ranks_within_age(plays: Plays) -> Floats:
    """Children by exercises by `MEASURES`, from -0.5 to 0.5, among the class itself.

    A child is ranked in an exercise only among those who took it, so forms can be mixed.
    """
    given = plays.given
    values, years = plays.measures()[..., list(MEASURES.values())], plays.years
    ranks = np.full(values.shape, np.nan)
    for year in np.unique(years):
        peers = peers_of(year, years, FEWEST_CHILDREN)
        for exercise, took_it in enumerate(given.T):
            if (among := np.flatnonzero(peers & took_it)).size >= FEWEST_GIVEN:
                own = years[among] == year
                places = np.apply_along_axis(_places, 0, values[among, exercise])
                ranks[among[own], exercise] = places[own] / among.size - 0.5
    return ranks


def fit_weights(plays: Plays, positive: Flags) -> Floats:
    """A ridge logistic regression in which doing better can never raise the score.

    A weight of the other sign may be a quirk of the published stimuli, which ours do not share.
    """
    from scipy.optimize import minimize

    ranks = fill_gaps(ranks_within_age(plays))
    design = np.column_stack([ranks.reshape(len(plays), -1), np.ones(len(plays))])
    penalty = np.append(np.full(ranks[0].size, 1 / INVERSE_PENALTY), 0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = design @ weights
        value = np.sum(np.logaddexp(0, odds) - positive * odds) + penalty @ weights**2 / 2
        return float(value), (logistic(odds) - positive) @ design + penalty * weights

    limits = [(-np.inf, 0.0)] * ranks[0].size + [(-np.inf, np.inf)]
    best = minimize(loss, np.zeros(penalty.size), jac=True, bounds=limits, tol=1e-12)
    return best.x[:-1].reshape(ranks.shape[1:])


@cache
def shipped_weights() -> Floats:
    stored = tomllib.loads(files(__package__).joinpath("starter.toml").read_text("utf-8"))
    return np.array([[own[name] for name in MEASURES] for own in stored["weights"].values()])


def _places(values: Floats) -> Floats:
    """How many values are below each, with its ties and itself counting half."""
    ordered = np.sort(values)
    return (
        np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    ) / 2
