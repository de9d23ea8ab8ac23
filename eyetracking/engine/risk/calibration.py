"""Fitting the model, with evidence from people whom it had not seen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec import Struct

from eyetracking.engine.measures import MEASURES
from eyetracking.engine.risk import paper
from eyetracking.engine.risk.model import RiskModel, fit_model, held_out_probabilities
from eyetracking.engine.risk.readings import PAPER, PREDICTORS, Reading, predictors_of
from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.classifier import Evidence, Settings, judge, require_both_classes
from psychometrics.engine.figures import Interval, figure, interval, rounded
from psychometrics.engine.folds import assign_folds
from psychometrics.engine.metrics import auc, proportion
from psychometrics.engine.progress import Progress, ignore_progress
from psychometrics.engine.stored import Count, Share

MOST_LEFT_OUT_SINGLY = 300
FOLDS = 10
PAPER_FOLDS = 5


class Row(Struct):
    """A row of the paper's table. It is cut at even odds, as in the paper."""

    feature: str
    classifier: str
    accuracy: Share
    accuracy_interval: Interval
    sensitivity: Share
    specificity: Share
    f1: Share
    auc: Share | None


class Difference(Struct):
    """A measure's medians with and without dyslexia, and the two-sided Mann-Whitney test."""

    measure: str
    positive: float
    negative: float
    p: Share


class GazeEvidence(Evidence):
    folds: Count
    left_out: Count
    product: Row  # on the same folds as `paper`
    paper: list[Row]
    differences: list[Difference]


@dataclass(frozen=True)
class Person:
    """All of a person's trials make one row, so no fold can divide them."""

    name: str
    positive: bool
    readings: Sequence[Reading]
    age: float = math.nan


@dataclass(frozen=True)
class Calibrated:
    model: RiskModel
    evidence: GazeEvidence
    held_out: Floats


def calibrate(
    people: Sequence[Person],
    settings: Settings,
    *,
    groups: Mapping[str, Sequence[str]] | None = None,
    left_out: int = 0,
    progress: Progress = ignore_progress,
) -> Calibrated:
    positive = np.array([person.positive for person in people], dtype=bool)
    require_both_classes(positive)
    names, strata = [person.name for person in people], positive.tolist()
    predictors = np.array([predictors_of(person.readings) for person in people])
    count = len(people) if len(people) <= MOST_LEFT_OUT_SINGLY else FOLDS
    folds = assign_folds(names, count, seed=settings.seed, strata=strata)
    held_out = held_out_probabilities(predictors, positive, folds)
    ages = np.array([person.age for person in people])
    shared = judge(held_out, positive, settings, ages=ages, groups=groups)

    trials = [np.concatenate([each.paper for each in person.readings]) for person in people]
    features = dict(zip(PAPER.values(), np.array([each.mean(0) for each in trials]).T, strict=True))
    folds = assign_folds(names, PAPER_FOLDS, seed=settings.seed, strata=strata)
    rows = []
    for done, (name, feature) in enumerate(features.items()):
        progress(0.6 + 0.4 * done / len(features), "Comparing with the paper's classifiers")
        for kind in paper.CLASSIFIERS:
            scores = paper.held_out_scores(kind, feature, positive, folds, seed=settings.seed)
            rows.append(_row(name, kind, scores, positive))
    ours = held_out_probabilities(predictors, positive, folds) - 0.5
    labels = [f"{MEASURES[name].label} ({MEASURES[name].unit})" for name in PREDICTORS]
    measures = dict(zip(labels, predictors.T, strict=True)) | features
    evidence = GazeEvidence(
        **msgspec.structs.asdict(shared),
        folds=count,
        left_out=left_out,
        product=_row("Fixations, saccades and regressions", "This model", ours, positive),
        paper=rows,
        differences=[_difference(name, values, positive) for name, values in measures.items()],
    )
    return Calibrated(fit_model(predictors, positive), evidence, held_out)


def _row(feature: str, classifier: str, scores: Floats, positive: Flags) -> Row:
    flagged = scores > 0
    accuracy = proportion(int(np.sum(flagged == positive)), positive.size)
    return Row(
        feature,
        classifier,
        rounded(accuracy.value),
        interval(accuracy),
        rounded(flagged[positive].mean()),
        rounded(1 - flagged[~positive].mean()),
        rounded(2 * np.sum(flagged & positive) / (flagged.sum() + positive.sum())),
        figure(auc(scores, positive)),
    )


def _difference(measure: str, values: Floats, positive: Flags) -> Difference:
    from scipy.stats import mannwhitneyu

    values = values.round(6)  # equal lengths must tie, whatever their clocks' rounding
    cases, controls = values[positive], values[~positive]
    p = float(mannwhitneyu(cases, controls).pvalue) if np.ptp(values) else 1.0
    # Three figures, so that a median does not spell out one person's value.
    short = [float(f"{value:.3g}") for value in (np.median(cases), np.median(controls), p)]
    return Difference(measure, *short)
