"""Split held-out disagreement into the model's error and the raters' own noise.

Two raters of one person differ only by their noise. What is left of the gap between a held-out
measure and the ratings is the model's error. Both variances get a posterior on a grid, because
their difference is too unsure for a point estimate, which is often zero.
"""

from collections.abc import Sequence

import numpy as np

from psychometrics.engine.agreement import intraclass_correlation
from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.bank import normalise
from psychometrics.engine.battery.link import TOP, steepening, through_curve
from psychometrics.engine.battery.link_fitting import ScaleFit
from psychometrics.engine.logistic import logistic

FEWEST_DOUBLE_RATED = 20
# Below this, raters share too little for there to be a judgement that the model could be near.
LEAST_AGREEMENT = 0.3
RESIDUALS = np.linspace(0.03, 2.4, 80) ** 2
LOG_NOISES = np.linspace(-1, 1, 41)
# How much the log of the raters' noise may differ between scales: hardly, somewhat or freely.
NOISE_SPREADS = (0.02, 0.1, 0.4)
SLOPE_BINS = 24
LEAST_SCATTER = 0.01


def split_errors(fits: Sequence[ScaleFit], rank: int, variances: Floats) -> tuple[Floats, Floats]:
    """Each scale's `residuals` and `scatters`, as `Link` defines them.

    `variances` is people by scales: what their answers leave unsure, in logits.
    """
    residuals, scatters = np.zeros((2, len(fits)))
    paired = [scale for scale, fit in enumerate(fits) if _raters_agree(fit)]
    for scale, fit in enumerate(fits):
        if scale not in paired:
            shares = logistic(fit.left_out[rank - 1])
            _, known = through_curve(fit.left_out[rank - 1], variances[fit.rated, scale])
            missed = np.mean((fit.ratings - TOP * shares[fit.persons]) ** 2)
            scatters[scale] = max(missed - known.mean(), LEAST_SCATTER)
    if paired:
        squares, freedom = np.sum([_within_people(fits[scale]) for scale in paired], axis=0)
        noises = max(squares / freedom, 0.05) * np.exp(2 * LOG_NOISES)
        logs = [_log_likelihood(fits[s], rank, variances[fits[s].rated, s], noises) for s in paired]
        residuals[paired] = _pool(np.array(logs)) @ RESIDUALS
    return residuals, scatters


def _raters_agree(fit: ScaleFit) -> bool:
    if (np.bincount(fit.persons) > 1).sum() < FEWEST_DOUBLE_RATED:
        return False
    agreement = intraclass_correlation(fit.persons, fit.ratings)
    return agreement is not None and agreement.low >= LEAST_AGREEMENT


def _within_people(fit: ScaleFit) -> tuple[float, int]:
    """The sum of squares of ratings about their person's mean, and its degrees of freedom."""
    counts = np.bincount(fit.persons)
    means = np.bincount(fit.persons, fit.completed) / counts
    squares = (fit.completed - means[fit.persons]) ** 2 + fit.hidden * (1 - 1 / counts[fit.persons])
    return float(squares.sum()), fit.persons.size - counts.size


def _log_likelihood(fit: ScaleFit, rank: int, variances: Floats, noises: Floats) -> Floats:
    """Residuals by noises. People alike in slope and number of raters are taken together."""
    counts = np.bincount(fit.persons)
    shares = logistic(fit.left_out[rank - 1])
    misses = (np.bincount(fit.persons, fit.completed) / counts - TOP * shares) ** 2
    misses += np.bincount(fit.persons, fit.hidden) / counts**2
    bins = counts * (SLOPE_BINS + 1) + (SLOPE_BINS * 4 * shares * (1 - shares)).astype(int)
    _, bins, sizes = np.unique(bins, return_inverse=True, return_counts=True)
    logit, known, raters, miss = (
        np.bincount(bins, values) / sizes
        for values in (np.abs(fit.left_out[rank - 1]), variances, counts, misses)
    )
    unsure = known + RESIDUALS[:, None, None]
    total = through_curve(logit * steepening(unsure), unsure)[1] + noises[:, None] / raters
    squares, freedom = _within_people(fit)
    deviance = (np.log(total) + miss / total) @ sizes + freedom * np.log(noises) + squares / noises
    logs: Floats = -deviance / 2
    return logs


def _pool(logs: Floats) -> Floats:
    """Scales by residuals: the posterior, with scales sharing what they show of raters' noise.

    The prior is flat in the residual variance, which errs towards wider intervals.
    """
    likelihood = normalise(logs.reshape(len(logs), -1)).reshape(logs.shape)
    likelihood *= np.sqrt(RESIDUALS)[:, None]
    gaps = LOG_NOISES[:, None] - LOG_NOISES
    priors = np.vstack([normalise(-((gaps / spread) ** 2) / 2) for spread in NOISE_SPREADS])
    joint = likelihood @ priors.T
    evidence = joint.sum(axis=1, keepdims=True)
    posterior: Floats = (joint / evidence) @ normalise(np.log(evidence[:, 0]).sum(axis=0))
    return posterior
