"""From traits and factor coordinates to measures on the raters' scales, with their errors."""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.placement import Placement
from psychometrics.engine.logistic import logistic
from psychometrics.engine.metrics import Z95

TOP = 10.0
NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(9)
NODE_WEIGHTS = _WEIGHTS / _WEIGHTS.sum()


@dataclass(frozen=True)
class Predictors:
    """What the link is given: age terms and traits, then factor coordinates."""

    placement: Placement
    coordinates: Floats
    coordinate_covariance: Floats

    @property
    def means(self) -> Floats:
        """People by predictors."""
        return np.hstack([self.placement.means, self.coordinates])

    def variances(self, weights: Floats) -> Floats:
        """People by scales: how unsure the weighted sum is, given the answers that there are."""
        return variances_of(weights, self.placement.covariance, self.coordinate_covariance)


def variances_of(weights: Floats, of_traits: Floats, of_coordinates: Floats) -> Floats:
    """The variance of each scale's weighted sum, from the covariances of its two parts.

    Both parts come from the same answers, so their errors are taken to add in full.
    """
    parts = np.split(weights, [of_traits.shape[-1]])
    first, second = (
        np.sqrt(np.maximum(np.sum(covariance @ part * part, axis=-2), 0))
        for covariance, part in zip((of_traits, of_coordinates), parts, strict=True)
    )
    variances: Floats = (first + second) ** 2
    return variances


def through_curve(logits: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """The mean and variance, in points, of a measure whose logit is normal."""
    possible = TOP * logistic(logits[..., None] + np.sqrt(variances)[..., None] * NODES)
    means = possible @ NODE_WEIGHTS
    return means, (possible - means[..., None]) ** 2 @ NODE_WEIGHTS


def steepening(variances: Floats) -> Floats:
    """How much averaging over its error flattens the curve (MacKay, 1992)."""
    return np.sqrt(1 + np.pi / 8 * variances)


@dataclass(frozen=True)
class Measures:
    """People by scales: the measure, its standard error and its 95% interval."""

    values: Floats
    errors: Floats
    lows: Floats
    highs: Floats


@dataclass(frozen=True)
class Link:
    """A logistic link for each scale: `weights` is predictors by scales.

    Error has three parts. The first is what the answers leave unsure, and differs by person.
    `residuals` is the variance, in logits, of what raters agree on and the test misses.
    `scatters` is a variance in points: the raters' own noise, when too few people were rated
    twice to tell it apart from the model's error. Otherwise it is 0.
    """

    weights: Floats
    residuals: Floats
    scatters: Floats

    def measure(self, means: Floats, variances: Floats) -> Measures:
        """Average the curve over what the logit could be."""
        logits, unsure = means @ self.weights, variances + self.residuals
        values, squared_errors = through_curve(logits, unsure)
        errors, spreads = np.sqrt(squared_errors + self.scatters), np.sqrt(unsure)
        below, above = (
            np.sqrt((TOP * logistic(logits + z * spreads) - values) ** 2 + Z95**2 * self.scatters)
            for z in (-Z95, Z95)
        )
        return Measures(
            values, errors, np.maximum(values - below, 0), np.minimum(values + above, TOP)
        )
