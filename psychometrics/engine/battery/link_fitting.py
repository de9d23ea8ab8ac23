"""Fit each scale's link, letting held-out error weigh the traits against the factors.

A rating is the panel's judgement, plus the rater's leniency, plus noise, cut off at 0 and 10
(Tobin, 1958). Near its fit the link is a ridge regression, whose leave-one-out errors come in
closed form for every penalty and rank.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import log_ndtr

from psychometrics.engine.arrays import Floats, Integers
from psychometrics.engine.battery.bank import normalise
from psychometrics.engine.battery.link import TOP
from psychometrics.engine.battery.sample import Panel
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.logistic import logistic

# Prior SDs of a weight, in logits per SD of its predictor.
TRAIT_PRIORS = (0.01, 0.12, 0.3, 0.6)
FACTOR_PRIORS = (0.005, 0.04, 0.15)
# If risk does not change with age in the sample, age terms only mend the sampling error of the
# age curve, which is this over the root of the sample's size. They are freed when that gains
# more log likelihood than the handicap, as when the children were referred and the adults not.
AGE_CURVE_ERROR = 0.7
FREE_AGE_PRIOR = 0.4
FREE_AGE_HANDICAP = 3.0
STARTING_PRIORS = (0.1, 0.2, 0.04)
INTERCEPT_PRIOR = 3.0
LENIENCY_PRIOR_RATINGS = 6
# About this share of a rating's error is the model's, and so is not halved by a second rater.
SHARED_ERROR = 0.35
FEWEST_RATED = 12
ROUNDS = 8


@dataclass(frozen=True)
class ScaleFit:
    """One scale's fits, by rank from 1, and its ratings.

    `weights` is ranks by predictors and `left_out` ranks by rated people: the logit from a fit
    without that person. `losses` is each rank's leave-one-out deviance. `ratings` have leniency
    taken off; `completed` and `hidden` are their mean and variance had the scale no ends. Each is
    of the person at that place in `rated`.
    """

    weights: Floats
    left_out: Floats
    losses: Floats
    leniency: Floats
    rated: Integers
    persons: Integers
    ratings: Floats
    completed: Floats
    hidden: Floats


def fit_scale(predictors: Floats, panel: Panel, scale: int, *, terms: int, rank: int) -> ScaleFit:
    """`predictors` starts with `terms` age terms and ends with `rank` coordinates."""
    lines = ~np.isnan(panel.values[:, scale])
    ratings, raters = panel.values[lines, scale], panel.raters[lines]
    rated, persons, counts = np.unique(panel.rows[lines], return_inverse=True, return_counts=True)
    if rated.size < FEWEST_RATED:
        raise CannotCalibrate(
            f"Too few of the people rated on {panel.scales[scale]} have answers that can be "
            "interpreted. Rate more people."
        )
    design = predictors[rated]
    sizes = (1, terms - 1, design.shape[1] - terms - rank, rank)
    loads = np.bincount(raters, minlength=len(panel.names))
    weights: Floats = np.zeros(design.shape[1])
    leniency: Floats = np.zeros(loads.size)
    noise = max(float(ratings.std()), 0.5)
    for _ in range(ROUNDS):
        logits = design @ weights
        shares = logistic(logits)
        expected = TOP * shares[persons]
        completed, hidden = _complete(ratings, expected + leniency[raters], noise)
        gaps = completed - expected
        excess = np.bincount(raters, gaps - gaps.mean(), loads.size)
        leniency = excess / (loads + LENIENCY_PRIOR_RATINGS)
        completed -= leniency[raters]
        noise = float(np.clip(np.sqrt(np.mean((completed - expected) ** 2 + hidden)), 0.2, 4))
        slopes = TOP * np.maximum(shares * (1 - shares), 0.01)
        targets = logits + (np.bincount(persons, completed) / counts - TOP * shares) / slopes
        trust = slopes / (noise * np.sqrt(SHARED_ERROR + (1 - SHARED_ERROR) / counts))
        scaled = design * trust[:, None]
        gram = scaled.T @ scaled + _penalties(sizes, STARTING_PRIORS)
        weights = np.linalg.solve(gram, scaled.T @ (targets * trust))
    by_rank, misses, losses = _average_over_priors(
        scaled, targets * trust, sizes, AGE_CURVE_ERROR / len(predictors) ** 0.5
    )
    return ScaleFit(
        weights=by_rank,
        left_out=targets - misses / trust,
        losses=losses,
        leniency=leniency,
        rated=rated,
        persons=persons,
        ratings=ratings - leniency[raters],
        completed=completed,
        hidden=hidden,
    )


def _complete(ratings: Floats, expected: Floats, noise: float) -> tuple[Floats, Floats]:
    """The mean and variance of what each rating would have been on a scale without ends."""
    half_step = 0.5 if (ratings == np.round(ratings)).all() else 0.0
    sides = (ratings >= TOP) * 1.0 - (ratings <= 0)
    beyond = sides * (ratings - sides * half_step - expected) / noise
    hazard = np.exp(-(beyond**2) / 2 - log_ndtr(-beyond)) / np.sqrt(2 * np.pi)
    return (
        np.where(sides == 0, ratings, expected + sides * noise * hazard),
        np.abs(sides) * noise**2 * (1 + beyond * hazard - hazard**2),
    )


def _penalties(sizes: tuple[int, ...], priors: tuple[float, ...]) -> Floats:
    return np.diag(np.repeat([INTERCEPT_PRIOR, *priors], sizes) ** -2.0)


def _average_over_priors(
    design: Floats, targets: Floats, sizes: tuple[int, ...], age_prior: float
) -> tuple[Floats, Floats, Floats]:
    """By rank: weights, leave-one-out residuals and deviance, averaged by predictive merit.

    A Cholesky factor's leading block is that of the leading predictors, so running sums over its
    columns give the fit at every rank at once.
    """
    gram, rank = design.T @ design, sizes[-1]
    up_to_rank = np.triu(np.ones(gram.shape))[:, -rank:]
    weights, misses = [], []
    candidates = list(product((age_prior, FREE_AGE_PRIOR), TRAIT_PRIORS, FACTOR_PRIORS))
    for priors in candidates:
        root = np.linalg.inv(np.linalg.cholesky(gram + _penalties(sizes, priors))).T
        whitened = design @ root
        effects = (targets @ whitened)[:, None] * up_to_rank
        weights.append((root @ effects).T)
        misses.append(((targets[:, None] - whitened @ effects) / (1 - whitened**2 @ up_to_rank)).T)
    squares = np.sum(np.square(misses), axis=2)
    handicaps = FREE_AGE_HANDICAP * (np.array(candidates)[:, 0] == FREE_AGE_PRIOR)
    merit = normalise(-len(targets) / 2 * np.log(squares.T + 1e-9) - handicaps)
    averaged = np.einsum("rk,krp->rp", merit, np.array(misses))
    deviance = len(targets) * np.log(np.sum(averaged**2, axis=1) + 1e-9)
    return np.einsum("rk,krw->rw", merit, np.array(weights)), averaged, deviance
