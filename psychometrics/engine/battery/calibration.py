"""Calibrate the battery, and test the whole calibration on people whom it did not see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.evidence.gathering import gather_evidence
from psychometrics.engine.battery.model import BatteryModel
from psychometrics.engine.battery.observations import Ratings, Responses, item_of
from psychometrics.engine.battery.person_fit import reason_for
from psychometrics.engine.battery.sample import Sample, prepare_sample
from psychometrics.engine.battery.scoring import Scores, join_scores, score
from psychometrics.engine.battery.settings import DEFAULT_SETTINGS, Settings
from psychometrics.engine.battery.training import train
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.folds import assign_folds
from psychometrics.engine.progress import Progress, ignore_progress
from psychometrics.engine.threads import one_blas_thread

FOLDS = 5
FEWEST_HELD_OUT = 20
TOO_FEW_ANSWERS = "Too few answers."


@dataclass(frozen=True)
class Calibrated:
    """A model and its evidence, whose keys `evidence.schema.Evidence` describes.

    The other two are personal, and have a row for each person given. `held_out` comes from
    calibrations that did not see that person. `set_aside` is why the model did not learn from
    them, or empty.
    """

    model: BatteryModel
    evidence: dict[str, Any]
    held_out: Scores
    set_aside: tuple[str, ...]


@one_blas_thread()
def calibrate(
    responses: Responses,
    ratings: Ratings,
    settings: Settings = DEFAULT_SETTINGS,
    *,
    groups: Mapping[str, Sequence[str]] | None = None,
    progress: Progress = ignore_progress,
) -> Calibrated:
    """Make a model, or raise `CannotCalibrate` with the reason.

    `groups` gives each person a label (empty if unknown) under headings such as "sex".
    """
    groups, people = groups or {}, len(responses.persons)
    if any(len(labels) != people for labels in groups.values()):
        raise ValueError("Each grouping needs one label for each person.")
    progress(0.0, "Checking the sample")
    sample = prepare_sample(responses, ratings, settings.drop_items)
    progress(0.03, "Fitting the model")
    trained = train(sample, np.ones(sample.rows.size, dtype=bool), settings)
    held_out, halves = _cross_validate(sample, settings, progress)
    progress(0.85, "Gathering the evidence")
    evidence = gather_evidence(
        sample,
        trained,
        held_out,
        settings,
        halves=halves,
        people=people,
        folds=FOLDS,
        groups={name: [labels[row] for row in sample.rows] for name, labels in groups.items()},
    )
    # People with too few answers were in no fold, and the final model did not see them either.
    unused = np.setdiff1d(np.arange(people), sample.rows)
    everyone = join_scores([held_out, score(trained.model, responses.take(unused))])
    reasons = [*map(reason_for, trained.fit.signs), *[TOO_FEW_ANSWERS] * unused.size]
    order = np.argsort(np.concatenate([sample.rows, unused]))
    progress(1.0, "Finished")
    return Calibrated(
        trained.model, dict(evidence), everyone.take(order), tuple(reasons[row] for row in order)
    )


def _cross_validate(
    sample: Sample, settings: Settings, progress: Progress
) -> tuple[Scores, Floats]:
    """Held-out scores, and people by two: the overall measure from each half of the items."""
    # With uneven folds, a model that knows nothing is wrong in step with each fold's mean rating,
    # and its pooled r is well below 0.
    ratings = sample.panel.means()[:, 0]
    strata = [f"{rating:04.1f}" for rating in ratings]
    folds = assign_folds(sample.responses.persons, FOLDS, seed=settings.seed, strata=strata)
    batches, halves = [], np.full((folds.size, 2), np.nan)
    for fold in range(FOLDS):
        progress(0.18 + 0.67 * fold / FOLDS, f"Testing on held-out people ({fold + 1} of {FOLDS})")
        model = train(sample, folds != fold, settings).model
        unseen = sample.responses.take(folds == fold)
        batches.append(score(model, unseen))
        for side in (0, 1):
            half = set(sorted({item_of(column) for column in unseen.columns})[side::2])
            columns = [column for column in unseen.columns if item_of(column) in half]
            halves[folds == fold, side] = score(model, unseen.select(columns)).measures[:, 0]
    held_out = join_scores(batches).take(np.argsort(np.argsort(folds, kind="stable")))
    compared = int((~np.isnan(held_out.measures[:, 0] + ratings)).sum())
    if compared < FEWEST_HELD_OUT:
        raise CannotCalibrate(
            f"Only {compared} rated people could be scored by a calibration that had not seen "
            f"them, and the evidence needs {FEWEST_HELD_OUT}. Add more people."
        )
    return held_out, halves
