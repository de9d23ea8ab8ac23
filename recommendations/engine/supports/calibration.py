"""A local calibration. Its sample's own folds decide how much to smooth and what to correct."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.folds import assign_folds
from psychometrics.engine.logistic import logistic
from psychometrics.engine.progress import Progress, ignore_progress
from psychometrics.engine.threads import one_blas_thread
from recommendations.engine.supports import moments
from recommendations.engine.supports.answers import by_count, keeping
from recommendations.engine.supports.evidence import HeldOut, Smoothing, held_out_evidence
from recommendations.engine.supports.items import RATINGS, SUPPORT_COLUMNS, USEFUL_FROM
from recommendations.engine.supports.model import (
    STYLE_FEATURES,
    Style,
    SupportsModel,
    condition,
    style_features,
)
from recommendations.engine.supports.starter import starter_model

FEWEST_STUDENTS = 10  # with fewer, a model file would tell too much of each
MOST_STUDENTS = 5000
FOLDS = 5
KNOWN = (0, 5, 10, 25)
SMOOTHINGS = [
    Smoothing(factors, blend, spares_pairs, ridge)
    for factors, ridge in product((8, 14), (0.0, 0.05, 0.15))
    for blend, spares_pairs in [(0.2, False), *product((0.5, 0.75, 1.0), (False, True))]
]
# Of the correction for style, on standardised features. The first leaves it out.
PENALTIES = (np.inf, 10_000.0, 2000.0, 400.0)
NEWTON_STEPS = 4


@dataclass(frozen=True)
class Calibrated:
    model: SupportsModel
    smoothing: Smoothing
    held_out: HeldOut


def calibrate(
    persons: Sequence[str],
    answers: Floats,
    *,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> Calibrated:
    """Each student is predicted by a fit, and with choices, that the other folds made."""
    _check(answers)
    order = np.argsort(np.array(persons), kind="stable")
    answers, folds = answers[order], assign_folds(persons, FOLDS, seed=seed)[order]
    rng = np.random.default_rng(seed)
    # Each student appears once for each number of supports known.
    shown = np.concatenate([keeping(answers, known, rng) for known in KNOWN])
    truth, fold_of = (
        np.tile(answers[:, SUPPORT_COLUMNS], (len(KNOWN), 1)),
        np.tile(folds, len(KNOWN)),
    )
    truth[np.isfinite(shown[:, SUPPORT_COLUMNS])] = np.nan
    with one_blas_thread():
        candidates, errors = [], np.empty((FOLDS, len(SMOOTHINGS)))
        for fold in range(FOLDS):
            progress(0.7 * fold / FOLDS, f"Fitting without fold {fold + 1} of {FOLDS}")
            candidates.append(_candidates(answers[folds != fold]))
            inside = fold_of == fold
            errors[fold] = [_error(each, shown[inside], truth[inside]) for each in candidates[fold]]

        progress(0.7, "Trying a correction for how students use the scale")
        log_odds = np.empty(truth.shape)
        features = np.empty((*truth.shape, STYLE_FEATURES), np.float32)
        for fold, chosen in enumerate(_chosen_by_others(errors)):
            inside, model = fold_of == fold, candidates[fold][chosen]
            found = condition(model, shown[inside])
            frequencies = _frequencies(answers[folds != fold])
            log_odds[inside] = found.log_odds
            features[inside] = style_features(model, frequencies, shown[inside], found)
        asked = np.isfinite(truth)
        weights, log_odds[asked] = _correction(
            features[asked],
            log_odds[asked],
            truth[asked] >= USEFUL_FROM,
            fold_of[asked.nonzero()[0]],
        )

        progress(0.9, "Fitting on everyone")
        best = int(errors.sum(axis=0).argmin())
        style = Style(_frequencies(answers), weights) if weights.any() else None
        model = replace(_candidates(answers)[best], style=style)
        held_out = held_out_evidence(KNOWN, shown, truth, logistic(log_odds), folds)
    return Calibrated(model, SMOOTHINGS[best], held_out)


def _check(answers: Floats) -> None:
    raters = int(np.isfinite(answers[:, SUPPORT_COLUMNS]).any(axis=1).sum())
    if raters < FEWEST_STUDENTS:
        raise CannotCalibrate(
            f"A calibration needs usable sheets from {FEWEST_STUDENTS} students who have rated a "
            f"support, and it has {raters}. Until then, supports are ranked as they are now."
        )


def _candidates(answers: Floats) -> list[SupportsModel]:
    model = moments.update(starter_model(), answers)
    sizes = {each.factors for each in SMOOTHINGS}
    targets = {size: moments.factored(model.correlations, size) for size in sizes}
    errors = {size: moments.residual_errors(answers, target) for size, target in targets.items()}
    return [
        moments.smoothed(model, targets[how.factors], errors[how.factors], how)
        for how in SMOOTHINGS
    ]


def _error(model: SupportsModel, shown: Floats, truth: Floats) -> float:
    """The squared error of the hidden ratings. It needs one solution a student, and not 39."""
    scores, solved = model.standardised(shown), np.zeros(shown.shape)
    for rows, known in by_count(np.isfinite(shown)):
        among = model.correlations[known[:, :, None], known[:, None, :]]
        cells = rows[:, None], known
        solved[cells] = np.linalg.solve(among, scores[cells][:, :, None])[:, :, 0]
    wanted = (truth - model.means[SUPPORT_COLUMNS]) / model.sds[SUPPORT_COLUMNS]
    return float(np.nansum(np.square(wanted - solved @ model.correlations[:, SUPPORT_COLUMNS])))


def _chosen_by_others(losses: Floats) -> Integers:
    """For each fold, the candidate that did best in the other folds."""
    return np.asarray((losses.sum(axis=0) - losses).argmin(axis=1))


def _frequencies(answers: Floats) -> Floats:
    counts = (answers[:, :, None] == np.array(RATINGS)).sum(axis=0) + 1.0
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def _correction(
    features: Floats, log_odds: Floats, useful: Flags, folds: Integers
) -> tuple[Floats, Floats]:
    """The weights, which are 0 unless they help held-out students, and the held-out log odds."""
    scale = np.sqrt(np.square(features).mean(axis=0, dtype=float)).clip(0.02)
    features /= scale
    corrected = np.tile(log_odds, (len(PENALTIES), 1))
    for fold in range(FOLDS):
        inside = folds == fold
        others = features[~inside], log_odds[~inside], useful[~inside]
        for at, penalty in enumerate(PENALTIES):
            corrected[at, inside] += features[inside] @ _ridge_logistic(*others, penalty)
    surprise = np.logaddexp(0, np.where(useful, -corrected, corrected))
    losses = np.array([surprise[:, folds == fold].sum(axis=1) for fold in range(FOLDS)])
    weights = _ridge_logistic(features, log_odds, useful, PENALTIES[losses.sum(axis=0).argmin()])
    return weights / scale, corrected[_chosen_by_others(losses)[folds], np.arange(folds.size)]


def _ridge_logistic(features: Floats, offset: Floats, useful: Flags, penalty: float) -> Floats:
    """Written out, as scikit-learn's logistic regression takes no offset."""
    weights = np.zeros(STYLE_FEATURES, np.float32)
    for _ in range(NEWTON_STEPS if np.isfinite(penalty) else 0):
        chance = logistic(offset + features @ weights).astype(np.float32)
        curvature = features.T @ (features * (chance * (1 - chance))[:, None])
        slope = features.T @ (useful - chance) - penalty * weights
        weights += np.linalg.solve(curvature + penalty * np.eye(STYLE_FEATURES), slope)
    return weights.astype(float)
