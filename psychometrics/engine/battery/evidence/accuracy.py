"""Held-out measures against the ratings."""

from collections.abc import Sequence

import numpy as np

from psychometrics.engine.agreement import intraclass_correlation
from psychometrics.engine.arrays import Floats, Integers
from psychometrics.engine.battery.evidence.schema import (
    Accuracy,
    PredictiveValue,
    Reproducibility,
    Screening,
)
from psychometrics.engine.battery.link_errors import FEWEST_DOUBLE_RATED
from psychometrics.engine.battery.sample import Panel
from psychometrics.engine.battery.scoring import Scores
from psychometrics.engine.battery.training import Trained
from psychometrics.engine.figures import figure, interval, mean, root_mean_square, share
from psychometrics.engine.metrics import (
    Estimate,
    auc,
    bootstrap,
    correlation,
    predictive_estimates,
    rmse,
)
from psychometrics.engine.ranges import negative_cut, positive_cut

FEWEST_COMPARED = 10


def scale_accuracy(
    scores: Scores, panel: Panel, trained: Trained, scale: int, seed: int
) -> Accuracy:
    """One scale's figures."""
    measures, ratings = scores.measures[:, scale], panel.means()[:, scale]
    both = ~np.isnan(measures + ratings)
    given = ~np.isnan(panel.values[:, scale])
    experts = intraclass_correlation(panel.rows[given], panel.values[given, scale])
    lines = given & both[panel.rows]
    rows, single = panel.rows[lines], panel.values[lines, scale]
    misses = measures[rows] - single + trained.leniency[panel.raters[lines], scale]
    products = _pair_products(rows, misses, panel.people)[both]
    single_r = correlation(measures[rows], single)
    measures, ratings, errors = measures[both], ratings[both], scores.errors[both, scale]

    r = spread = reliability = None
    if measures.size >= FEWEST_COMPARED:
        r = correlation(measures, ratings)
        spread = bootstrap(lambda at: rmse(measures[at] - ratings[at]), measures.size, seed=seed)
        reliability = bootstrap(
            lambda at: _reliability(measures[at], ratings[at], errors[at], products[at]),
            measures.size,
            seed=seed,
        )
    paired = _paired_variance(products)
    return {
        "people": measures.size,
        "r": figure(r),
        "r_interval": interval(r),
        "r_single": figure(single_r) if r else None,
        "rmse": figure(spread),
        "rmse_interval": interval(spread),
        "bias": mean(measures - ratings),
        "reliability": figure(reliability),
        "reliability_interval": interval(reliability),
        "error": root_mean_square(errors),
        "error_from_pairs": figure(paired**0.5) if paired > 0 else None,
        "error_includes_raters": bool(trained.model.link.scatters[scale] > 0),
        "expert_r": figure(experts),
        "expert_r_interval": interval(experts),
    }


def _pair_products(rows: Integers, misses: Floats, people: int) -> Floats:
    """Per person, the mean product of the misses against two different raters, or NaN.

    The raters' noises are independent and drop out, which leaves the measure's squared error.
    """
    counts = np.bincount(rows, minlength=people)
    crossed = np.bincount(rows, misses, people) ** 2 - np.bincount(rows, misses**2, people)
    products: Floats = crossed / np.where(counts > 1, counts * (counts - 1), np.nan)
    return products


def _paired_variance(products: Floats) -> float:
    products = products[~np.isnan(products)]
    return float(products.mean()) if products.size >= FEWEST_DOUBLE_RATED else 0.0


def _reliability(measures: Floats, ratings: Floats, errors: Floats, products: Floats) -> float:
    """Variance explained, over that plus error variance.

    What is explained is measured on the ratings, so measures that predict nothing get 0 however
    repeatable they are. The error is the larger of that reported and that found in pairs.
    """
    explained = max(float(ratings.var() - np.mean((measures - ratings) ** 2)), 0)
    return explained / (explained + max(float(np.mean(errors**2)), _paired_variance(products)))


def split_half(halves: Floats) -> float | None:
    """Reliability from alternate items' measures, stepped up to full length by Spearman-Brown."""
    both = halves[~np.isnan(halves).any(axis=1)]
    r = correlation(both[:, 0], both[:, 1]) if len(both) >= FEWEST_COMPARED else None
    return figure(2 * r.value / (1 + r.value) if r.value > 0 else 0.0) if r else None


def screening(measures: Floats, ratings: Floats, cuts: Sequence[float]) -> Screening:
    """How well positive measures find the people whom raters found positive."""
    flagged, positive = measures >= positive_cut(cuts), ratings >= positive_cut(cuts)
    sensitivity, specificity = share(flagged[positive]), share(~flagged[~positive])
    rated_low = share(ratings[flagged] < negative_cut(cuts))
    area = auc(measures, positive) if sensitivity and specificity else None
    return {
        "sensitivity": figure(sensitivity),
        "sensitivity_interval": interval(sensitivity),
        "specificity": figure(specificity),
        "specificity_interval": interval(specificity),
        "positives_rated_low": figure(rated_low),
        "positives_rated_low_interval": interval(rated_low),
        "auc": figure(area),
        "auc_interval": interval(area),
    }


def predictive_value(found: Screening, prevalence: float) -> PredictiveValue:
    """What a positive and a non-positive result mean where the difficulty is this common."""
    ppv = npv = None
    sensitivity, specificity = found["sensitivity"], found["specificity"]
    bounds = found["sensitivity_interval"], found["specificity_interval"]
    if sensitivity is not None and specificity is not None and bounds[0] and bounds[1]:
        ppv, npv = predictive_estimates(
            Estimate(sensitivity, *bounds[0]), Estimate(specificity, *bounds[1]), prevalence
        )
    return {
        "prevalence": prevalence,
        "ppv": figure(ppv),
        "ppv_interval": interval(ppv),
        "npv": figure(npv),
        "npv_interval": interval(npv),
    }


def reproducibility(first: Scores, second: Scores) -> Reproducibility:
    """Compare two sets of overall measures of the same people."""
    both = ~np.isnan(first.measures[:, 0] + second.measures[:, 0])
    r = correlation(first.measures[both, 0], second.measures[both, 0])
    return {
        "people": int(both.sum()),
        "r": figure(r),
        "r_interval": interval(r),
        "rmse": root_mean_square(first.measures[both, 0] - second.measures[both, 0]),
        "same_range": mean((np.array(first.ranges) == np.array(second.ranges))[both] * 1.0),
    }
