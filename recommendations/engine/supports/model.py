"""Predicting the ratings that a student has not given, by Gaussian conditioning on the rest."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.logistic import logistic
from recommendations.engine.supports.answers import ROWS_AT_ONCE, by_count
from recommendations.engine.supports.items import (
    DIFFICULTY_COLUMNS,
    RATINGS,
    SUPPORT_COLUMNS,
    SUPPORTS,
    USEFUL_FROM,
)

LEAST_DOUBT = 1e-4  # 0 and 1 are kept for a student's own ratings
LEAST_VARIANCE = 0.01
STYLE_FEATURES = 3 + 2 * 3 * len(RATINGS)
# A habit seen in few answers is counted as if this many more had been typical.
TYPICAL_ANSWERS = 4

_erfc = np.frompyfunc(math.erfc, 1, 1)


@dataclass(frozen=True)
class Style:
    """A correction of the log odds for how a student uses the scale, shared by all supports."""

    frequencies: Floats  # of each rating of each item
    weights: Floats  # of `style_features`


@dataclass(frozen=True)
class SupportsModel:
    """The items' means, SDs and correlations, and the share who find each support useful."""

    means: Floats
    sds: Floats
    correlations: Floats
    shares: Floats
    style: Style | None = None

    @cached_property
    def margins(self) -> Floats:
        """How far above "useful" the average student is on each support, in SDs."""
        return np.array([NormalDist().inv_cdf(share) for share in self.shares])

    def standardised(self, answers: Floats) -> Floats:
        return np.nan_to_num((answers - self.means) / self.sds)


@dataclass(frozen=True)
class Conditioned:
    """What students' ratings say of each support. Only unrated supports' columns mean anything."""

    weights: Floats  # student, item, support: of the standardised ratings
    spread: Floats  # the SD that remains
    log_odds: Floats


def condition(model: SupportsModel, answers: Floats) -> Conditioned:
    with_supports = model.correlations[:, SUPPORT_COLUMNS]
    weights = np.zeros((len(answers), *with_supports.shape))
    for rows, known in by_count(np.isfinite(answers)):
        among = model.correlations[known[:, :, None], known[:, None, :]]
        weights[rows[:, None], known] = np.linalg.solve(among, with_supports[known])
    expected = np.einsum("ni,nis->ns", model.standardised(answers), weights)
    spread = np.sqrt(
        np.maximum(1 - np.einsum("nis,is->ns", weights, with_supports), LEAST_VARIANCE)
    )
    # The threshold comes from the share and not from the mean, as ratings are skewed.
    # Over all students, the probabilities then average to the share.
    margin = np.clip((model.margins + expected) / spread, -7, 7)
    chance = np.asarray(_erfc(-margin / math.sqrt(2)), dtype=float) / 2
    return Conditioned(weights, spread, np.log(chance) - np.log1p(-chance))


def style_features(
    model: SupportsModel, frequencies: Floats, answers: Floats, found: Conditioned
) -> Floats:
    """For each student and support, what a straight line through the ratings leaves out.

    Of two students with one mean, the one who keeps to 0 and 5 is likelier to rate a popular
    support below 3. And the steps of the scale need not be equal.
    """
    rated = np.isfinite(answers)
    excess = ((answers[:, :, None] == np.array(RATINGS)) - frequencies) * rated[:, :, None]
    ones = np.ones((*found.log_odds.shape, 1))
    margins = ones * model.margins[:, None]
    features = [ones, margins, found.log_odds[:, :, None]]
    for part in (DIFFICULTY_COLUMNS, SUPPORT_COLUMNS):
        count = rated[:, part].sum(axis=1, keepdims=True) + TYPICAL_ANSWERS
        habit = (excess[:, part].sum(axis=1) / count)[:, None, :]
        steps = found.weights[:, part].swapaxes(1, 2) @ (excess / model.sds[:, None])[:, part]
        features += [habit * ones, habit * margins, steps / found.spread[:, :, None]]
    return np.concatenate(features, axis=2)


def probabilities(model: SupportsModel, answers: Floats) -> Floats:
    """Each student's chance of rating each support 3 or more. It is 1 or 0 where they have."""
    chances = np.empty((len(answers), len(SUPPORTS)))
    for start in range(0, len(answers), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        found = condition(model, answers[rows])
        log_odds = found.log_odds
        if style := model.style:
            features = style_features(model, style.frequencies, answers[rows], found)
            log_odds = log_odds + features @ style.weights
        chances[rows] = np.clip(logistic(log_odds), LEAST_DOUBT, 1 - LEAST_DOUBT)
    own = answers[:, SUPPORT_COLUMNS]
    return np.where(np.isfinite(own), own >= USEFUL_FROM, chances)
