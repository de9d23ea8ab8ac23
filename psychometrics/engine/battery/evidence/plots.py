"""Held-out results in bins, so that plots need no person's own figures."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.evidence.schema import Band, Counts, Plots, RocPoint
from psychometrics.engine.figures import (
    interval,
    mean,
    root_mean_square,
    rounded,
)
from psychometrics.engine.metrics import mean_of, roc_curve
from psychometrics.engine.ranges import positive_cut

POINTS = tuple(float(point) for point in range(11))
# Centred on whole ratings, so that perfect agreement lies on the diagonal.
AROUND_POINTS = (0.0, *(point + 0.5 for point in POINTS[:-1]), 10.0)
THRESHOLDS = np.linspace(0, 10, 41)


def plot_data(measures: Floats, errors: Floats, ratings: Floats, cuts: Sequence[float]) -> Plots:
    """Bin the overall measures of people who have both a measure and a rating."""
    return {
        "score_against_rating": _counts(measures, ratings, AROUND_POINTS),
        "ranges": _counts(measures, ratings, (0, *cuts, 10)),
        "bands": [_band(low, high, measures, errors, ratings) for low, high in pairwise(POINTS)],
        "roc": _roc(measures, ratings, positive_cut(cuts)),
    }


def _counts(measures: Floats, ratings: Floats, edges: Sequence[float]) -> Counts:
    counts, _, _ = np.histogram2d(measures, ratings, bins=np.array(edges))
    return {"edges": [float(edge) for edge in edges], "counts": counts.astype(int).tolist()}


def _band(low: float, high: float, measures: Floats, errors: Floats, ratings: Floats) -> Band:
    inside = (low <= measures) & (measures < high)
    return {
        "low": low,
        "high": high,
        "people": int(inside.sum()),
        "measure": mean(measures[inside]),
        "rating": mean(ratings[inside]),
        "rating_interval": interval(mean_of(ratings[inside])),
        "error": root_mean_square(errors[inside]),
        "rmse": root_mean_square(measures[inside] - ratings[inside]),
    }


def _roc(measures: Floats, ratings: Floats, cut: float) -> list[RocPoint]:
    positive = ratings >= cut
    if positive.all() or not positive.any():
        return []
    return [
        {"threshold": rounded(at), "sensitivity": rounded(found), "specificity": rounded(cleared)}
        for at, found, cleared in zip(
            THRESHOLDS, *roc_curve(measures, positive, THRESHOLDS), strict=True
        )
    ]
