"""A sample's means and correlations, starting from the starter figures."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from psychometrics.engine.arrays import Floats
from recommendations.engine.supports.answers import by_count
from recommendations.engine.supports.evidence import Smoothing
from recommendations.engine.supports.items import ITEMS, SUPPORT_COLUMNS, USEFUL_FROM
from recommendations.engine.supports.model import SupportsModel

# The starter figures count as this many students. How popular a support is differs between places
# more than which supports go together, and takes fewer students to learn. These are not left to
# cross-validation, which would favour the starter in a sample that overlaps the starter's own.
LEVELS_WEIGHT = 30
CORRELATIONS_WEIGHT = 200

MOST_STEPS = 50
SETTLED = 2e-3
FACTOR_STEPS = 30
LEAST_UNIQUENESS = 0.02
CLEAR_ERRORS = 1.5


def update(starter: SupportsModel, answers: Floats) -> SupportsModel:
    """The posterior mode, by EM (Dempster, Laird and Rubin, 1977), so no rating is made up."""
    students, rated = len(answers), np.isfinite(answers)
    scores = starter.standardised(answers)
    gaps = list(by_count(~rated))
    mean, covariance = (
        scores.sum(axis=0) / (rated.sum(axis=0) + LEVELS_WEIGHT),
        starter.correlations,
    )
    for _ in range(MOST_STEPS):
        precision = np.linalg.inv(covariance)
        filled = np.where(rated, scores - mean, 0)
        pulls, doubt = filled @ precision, np.zeros(covariance.size)
        for rows, missing in gaps:
            cells = missing[:, :, None] * len(ITEMS) + missing[:, None, :]
            left = np.linalg.inv(precision.ravel()[cells])
            filled[rows[:, None], missing] = -np.einsum(
                "nij,nj->ni", left, pulls[rows[:, None], missing]
            )
            doubt += np.bincount(cells.ravel(), left.ravel(), covariance.size)
        filled += mean
        before = mean, covariance
        mean = filled.sum(axis=0) / (students + LEVELS_WEIGHT)
        scatter = (filled - mean).T @ (filled - mean) + doubt.reshape(covariance.shape)
        covariance = ((scatter + scatter.T) / 2 + CORRELATIONS_WEIGHT * starter.correlations) / (
            students + CORRELATIONS_WEIGHT
        )
        if max(np.abs(mean - before[0]).max(), np.abs(covariance - before[1]).max()) < SETTLED:
            break
    sds = np.sqrt(covariance.diagonal())
    return SupportsModel(
        starter.means + mean * starter.sds,
        sds * starter.sds,
        covariance / np.outer(sds, sds),
        _shares(answers[:, SUPPORT_COLUMNS], starter.margins + mean[SUPPORT_COLUMNS]),
    )


def _shares(ratings: Floats, margins: Floats) -> Floats:
    """A support that few have rated moves with its mean, which borrows from related items."""
    expected = np.array([NormalDist().cdf(margin) for margin in margins])
    useful, rated = (ratings >= USEFUL_FROM).sum(axis=0), np.isfinite(ratings).sum(axis=0)
    return np.asarray((useful + LEVELS_WEIGHT * expected) / (rated + LEVELS_WEIGHT))


def factored(correlations: Floats, factors: int) -> Floats:
    """The correlations that a factor model implies, by maximum likelihood (Lawley, 1940)."""
    uniqueness = 1 / np.linalg.inv(correlations).diagonal()
    for _ in range(FACTOR_STEPS):
        scale = np.sqrt(uniqueness)
        values, vectors = np.linalg.eigh(correlations / np.outer(scale, scale))
        loadings = scale[:, None] * vectors[:, -factors:] * np.sqrt((values[-factors:] - 1).clip(0))
        uniqueness = np.maximum(1 - np.square(loadings).sum(axis=1), LEAST_UNIQUENESS)
    implied = loadings @ loadings.T + np.diag(uniqueness)
    sds = np.sqrt(implied.diagonal())
    return np.asarray(implied / np.outer(sds, sds))


def smoothed(model: SupportsModel, target: Floats, errors: Floats, how: Smoothing) -> SupportsModel:
    """The model with its correlations drawn towards `target`. `errors` are their standard errors.

    A few pairs, such as "audio recordings" and "recording lessons", go together far more than any
    factors explain. Those can be spared (after Fan, Liao and Mincheva, 2013).
    """
    residuals = model.correlations - target
    drawn: Floats | float = how.blend
    if how.spares_pairs:
        drawn = np.minimum(drawn, np.square(CLEAR_ERRORS * errors / np.abs(residuals).clip(1e-9)))
    blended = model.correlations - drawn * residuals
    # Treating pairs unequally can leave a set of correlations that is impossible.
    ridge = how.ridge + max(0.0, LEAST_UNIQUENESS - float(np.linalg.eigvalsh(blended)[0]))
    return replace(model, correlations=(1 - ridge) * blended + ridge * np.eye(len(ITEMS)))


def residual_errors(answers: Floats, target: Floats) -> Floats:
    """Roughly, the standard error of what the factors leave of each pair's correlation."""
    rated = np.isfinite(answers).astype(float)
    uniqueness = 1 / np.linalg.inv(target).diagonal()
    students = rated.T @ rated + CORRELATIONS_WEIGHT
    return np.asarray(np.sqrt(np.outer(uniqueness, uniqueness) / students))
