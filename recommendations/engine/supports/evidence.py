"""What a calibration shows of itself. It travels in the model file, so it is about nobody."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta, Struct

from psychometrics.engine import metrics
from psychometrics.engine.arrays import Floats, Integers
from psychometrics.engine.figures import rounded
from psychometrics.engine.stored import Count, Share, read_as
from recommendations.engine.supports.items import SUPPORT_COLUMNS, SUPPORTS, USEFUL_FROM
from recommendations.engine.supports.model import probabilities
from recommendations.engine.supports.starter import starter_model

HEADLINE_KNOWN = 5
FEWEST_OF_EACH = 5
BANDS = 10
FEWEST_IN_A_BAND = 20
ALWAYS_USEFUL = "always useful"

Support = Annotated[str, Meta(pattern=f"^({'|'.join(SUPPORTS)})\\Z")]


class Smoothing(Struct, frozen=True):
    """Correlations are drawn by `blend` towards so many factors', and by `ridge` towards none."""

    factors: Count
    blend: Share
    spares_pairs: bool
    ridge: Share


class Level(Struct):
    """How well hidden ratings were predicted with up to `known` supports known."""

    known: Count
    mean_known: Annotated[float, Meta(ge=0, le=len(SUPPORTS))]
    supports: Count  # that have an AUC
    auc: Share | None
    starter_auc: Share | None
    brier: Share
    starter_brier: Share


class Band(Struct):
    predicted: Share
    observed: Share


class HeldOut(Struct):
    """All but `by_known` are with up to `HEADLINE_KNOWN` supports known, as after the round.

    `gain_interval` is that of `auc` less `starter_auc`, from how it varies between the folds.
    """

    auc: Share | None
    starter_auc: Share | None
    by_known: Annotated[list[Level], Meta(max_length=10)]
    by_support: dict[Support, Share]
    bands: Annotated[list[Band], Meta(max_length=BANDS)]
    gain_interval: tuple[float, float] | None = None


class SupportFigures(Struct):
    rated: Count
    useful: Count
    share: Share
    note: str


class SetAside(Struct):
    reason: str
    sheets: Count
    rows: list[Count]  # the first few, if the sample was a file


class SampleFigures(Struct):
    used: Count
    set_aside: list[SetAside]


class Scores(Struct):
    accuracy: Share
    weighted_accuracy: Share
    f1: Share


class Winner(Struct):
    """A support's best set-up, and how it and "always useful" did on the students held out."""

    set_up: str
    validated: Share
    tested: Scores
    always_useful: Scores


class PaperSearch(Struct):
    students: Count
    sheets_dropped: Count
    winners: dict[Support, Winner]
    left_out: dict[Support, str]
    # Of each set-up, and of "always useful": the mean over supports of the score that is chosen on.
    set_ups: dict[str, Share]
    correlated: Annotated[list[Support], Meta(max_length=len(SUPPORTS))]
    spearman: list[list[Annotated[float, Meta(ge=-1, le=1)]]]

    def __post_init__(self) -> None:
        if {len(self.spearman), *map(len, self.spearman)} != {len(self.correlated)}:
            raise ValueError("the Spearman matrix has the wrong size")


class Evidence(Struct):
    sample: SampleFigures
    held_out: HeldOut
    supports: dict[Support, SupportFigures]
    smoothing: Smoothing
    corrects_for_style: bool
    paper_search: PaperSearch | None

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        return read_as(cls, stored, "evidence")


def auc_by_support(chances: Floats, truth: Floats, folds: Integers | int = 0) -> dict[str, float]:
    """`truth` has the hidden ratings. A support needs some students on each side of useful.

    Students are compared only within a fold. A fold with many who find a support useful is
    predicted by a fit with few, so comparing across folds would understate every AUC.
    """
    areas = {}
    for support, predicted, ratings in zip(SUPPORTS, chances.T, truth.T, strict=True):
        useful, not_useful = ratings >= USEFUL_FROM, ratings < USEFUL_FROM
        if min(useful.sum(), not_useful.sum()) < FEWEST_OF_EACH:
            continue
        found, pairs = [], []
        for fold in np.unique(folds):
            inside = (folds == fold) & (useful | not_useful)
            if area := metrics.auc(predicted[inside], useful[inside]):
                found.append(area.value)
                pairs.append(useful[inside].sum() * not_useful[inside].sum())
        if found:
            areas[support] = rounded(np.average(found, weights=pairs))
    return areas


def mean_auc(chances: Floats, truth: Floats, folds: Integers | int = 0) -> float | None:
    return _mean(auc_by_support(chances, truth, folds))


def _mean(areas: dict[str, float]) -> float | None:
    return rounded(sum(areas.values()) / len(areas)) if areas else None


def brier(chances: Floats, truth: Floats) -> float:
    return rounded(np.square(chances - (truth >= USEFUL_FROM))[np.isfinite(truth)].mean())


def held_out_evidence(
    levels: Sequence[int], shown: Floats, truth: Floats, chances: Floats, folds: Integers
) -> HeldOut:
    """All the arrays but `folds` hold the sample once for each level."""
    starter = probabilities(starter_model(), shown)
    parts = dict(zip(levels, np.split(np.arange(len(shown)), len(levels)), strict=True))
    areas = {known: auc_by_support(chances[at], truth[at], folds) for known, at in parts.items()}
    # A mean over the few supports that a small sample leaves is chance, and compares with no other.
    judged = {known: 2 * len(own) >= len(areas[HEADLINE_KNOWN]) for known, own in areas.items()}
    by_known = {
        known: Level(
            known,
            rounded(np.isfinite(shown[rows, SUPPORT_COLUMNS]).sum(axis=1).mean()),
            len(areas[known]),
            _mean(areas[known]) if judged[known] else None,
            mean_auc(starter[rows], truth[rows], folds) if judged[known] else None,
            brier(chances[rows], truth[rows]),
            brier(starter[rows], truth[rows]),
        )
        for known, rows in parts.items()
    }
    headline, rows = by_known[HEADLINE_KNOWN], parts[HEADLINE_KNOWN]
    return HeldOut(
        headline.auc,
        headline.starter_auc,
        list(by_known.values()),
        areas[HEADLINE_KNOWN],
        _bands(chances[rows], truth[rows]),
        _gain_interval(chances[rows], starter[rows], truth[rows], folds),
    )


def _gain_interval(
    chances: Floats, starter: Floats, truth: Floats, folds: Integers
) -> tuple[float, float] | None:
    gains = []
    for inside in (folds == fold for fold in np.unique(folds)):
        own, theirs = (mean_auc(each[inside], truth[inside]) for each in (chances, starter))
        if own is not None and theirs is not None:
            gains.append(own - theirs)
    gain = metrics.mean_of(np.array(gains))
    return (rounded(gain.low), rounded(gain.high)) if gain else None


def _bands(chances: Floats, truth: Floats) -> list[Band]:
    hidden = np.isfinite(truth)
    predicted, useful = chances[hidden], truth[hidden] >= USEFUL_FROM
    band_of = np.minimum(predicted * BANDS, BANDS - 1).astype(int)
    return [
        Band(rounded(predicted[inside].mean()), rounded(useful[inside].mean()))
        for band in range(BANDS)
        if (inside := band_of == band).sum() >= FEWEST_IN_A_BAND
    ]


def support_figures(answers: Floats, shares: Floats) -> dict[str, SupportFigures]:
    figures = {}
    for support, ratings, share in zip(
        SUPPORTS, answers[:, SUPPORT_COLUMNS].T, shares, strict=True
    ):
        rated, useful = int(np.isfinite(ratings).sum()), int((ratings >= USEFUL_FROM).sum())
        figures[support] = SupportFigures(rated, useful, rounded(share), _note(rated, useful))
    return figures


def _note(rated: int, useful: int) -> str:
    if not rated:
        return "Nobody has rated it"
    if useful in (0, rated):
        return f"{'Everyone' if useful else 'Nobody'} who rated it finds it useful"
    return "Too few on one side for an AUC" if min(useful, rated - useful) < FEWEST_OF_EACH else ""
