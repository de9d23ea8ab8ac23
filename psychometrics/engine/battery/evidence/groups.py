"""Whether errors and misfit fall evenly on different groups of people."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.battery.evidence.accuracy import screening
from psychometrics.engine.battery.evidence.schema import Group, Misfit
from psychometrics.engine.battery.person_fit import REASONS
from psychometrics.engine.battery.scoring import Scores
from psychometrics.engine.figures import figure, interval, root_mean_square, share
from psychometrics.engine.metrics import correlation, mean_of
from psychometrics.engine.ranges import positive_cut

FEWEST_IN_GROUP = 10
OTHER = "other"


def judged(scores: Scores) -> Flags:
    """Who could be checked for fit: everyone without a note."""
    return np.array([not note for note in scores.notes], dtype=bool)


def errors_by_group(
    scores: Scores,
    ratings: Floats,
    labels: Sequence[str],
    cuts: Sequence[float],
    order: Sequence[str] = (),
) -> list[Group]:
    """A row for each label, alphabetically unless an order is given. An empty label is unknown."""
    compared = ~np.isnan(scores.measures[:, 0] + ratings)
    sizes = Counter(label for label, has in zip(labels, compared, strict=True) if has)
    names = [name for name in order or sorted(sizes) if name and sizes[name] >= FEWEST_IN_GROUP]
    shown = np.array([label if label in names or not label else OTHER for label in labels])
    return [
        _group(name, scores, ratings, shown == name, cuts)
        for name in dict.fromkeys([*names, OTHER])
        if (compared & (shown == name)).sum() >= FEWEST_IN_GROUP
    ]


def _group(
    name: str, scores: Scores, ratings: Floats, members: Flags, cuts: Sequence[float]
) -> Group:
    compared = members & ~np.isnan(scores.measures[:, 0] + ratings)
    measures, ratings = scores.measures[compared, 0], ratings[compared]
    bias, misfit = mean_of(measures - ratings), share(scores.misfit[members & judged(scores)])
    return {
        "name": name,
        "people": measures.size,
        "r": figure(correlation(measures, ratings)),
        "rmse": root_mean_square(measures - ratings),
        "bias": figure(bias),
        "bias_interval": interval(bias),
        "misfit_share": figure(misfit),
        "misfit_share_interval": interval(misfit),
        **screening(measures, ratings, cuts),
    }


def misfit_counts(scores: Scores, ratings: Floats, cuts: Sequence[float]) -> Misfit:
    """How many were flagged, why, and whether those with difficulty were flagged more."""
    checked, cut = judged(scores), positive_cut(cuts)
    counts = Counter(scores.misfit_reasons)
    return {
        "flagged": int(scores.misfit.sum()),
        "unscored": int((~checked).sum()),
        "reasons": [
            {"sign": sign, "reason": reason, "people": counts[reason]}
            for sign, reason in REASONS.items()
        ],
        "share_of_rated_positive": figure(share(scores.misfit[checked & (ratings >= cut)])),
        "share_of_rated_not_positive": figure(share(scores.misfit[checked & (ratings < cut)])),
    }
