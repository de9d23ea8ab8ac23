"""Scoring sittings in the workers."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import cast
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import Signal

from psychometrics.methods import Result, SittingScorer
from psychometrics.models import Calibration, Score
from records.audit import log as audit
from records.consent.checks import consenting, lock_cases
from records.jobs import queueing as jobs
from records.jobs.running import Run
from screening.models import Sitting

# A batch takes a fraction of a second, so someone who has just finished never waits behind many.
BATCH = 400

# Sent with `test` and `sittings`, in the transaction that saves scores from a calibration in use.
scores_saved = Signal()


@lru_cache(maxsize=16)
def scorer_of(calibration_id: UUID) -> SittingScorer:
    calibration = Calibration.objects.get(pk=calibration_id)
    return cast(SittingScorer, calibration.plugin.scorer(calibration.model_file))


def score_all(calibration: Calibration) -> None:
    """Queue the scoring of each of the test's sittings that lacks a score from this calibration."""
    if calibration.plugin.ranges:
        jobs.enqueue(score_batch, calibration)


def score_soon(calibration: Calibration, sittings: Sequence[Sitting]) -> None:
    if len(sittings) > BATCH:
        score_all(calibration)
    elif sittings:
        jobs.enqueue(score_batch, calibration, sittings=[str(sitting.pk) for sitting in sittings])


@jobs.job("Scoring", permission="home.read")
def score_batch(run: Run) -> None:
    """Score the sittings named, or else the next batch of them all and queue the one after."""
    calibration = Calibration.objects.defer("file_bytes").get(pk=run.job.subject_id)
    if not calibration.in_use:
        return
    asked = run.job.arguments
    waiting = _consenting(calibration).filter(calibration.in_scope)
    if "sittings" in asked:
        waiting = _consenting(calibration).filter(pk__in=asked["sittings"])
    elif "after" in asked:
        waiting = waiting.filter(pk__gt=asked["after"])
    # Those scored while it was a candidate need no new score, but do need announcing.
    scored = Exists(Score.objects.filter(sitting=OuterRef("pk"), calibration=calibration))
    batch = list(waiting.select_related("examinee").annotate(scored=scored).order_by("pk")[:BATCH])
    unscored = [sitting for sitting in batch if not sitting.scored]
    results = scorer_of(calibration.pk).score_sittings(unscored)
    with run.finishing():
        save_scores(calibration, unscored, results)
        scores_saved.send(
            Score, test=calibration.test, sittings=_still_consenting(calibration, batch)
        )
        if len(batch) == BATCH and "sittings" not in asked:
            jobs.enqueue(score_batch, calibration, after=str(batch[-1].pk))


def save_scores(
    calibration: Calibration, sittings: Sequence[Sitting], results: Iterable[Result]
) -> None:
    """Keep the results, except of anyone who withdrew while they were being worked out."""
    allowed = set(_still_consenting(calibration, sittings))
    scores = [
        Score(
            organisation_id=calibration.organisation_id,
            sitting=sitting,
            calibration=calibration,
            **vars(result),
        )
        for sitting, result in zip(sittings, results, strict=True)
        if sitting in allowed
    ]
    if scores:
        Score.objects.bulk_create(scores, ignore_conflicts=True)
        audit.record(None, "scores.saved", scores[0].sitting if len(scores) == 1 else calibration)


def _consenting(calibration: Calibration) -> QuerySet[Sitting]:
    return Sitting.objects.filter(*map(consenting, calibration.test.purposes))


def _still_consenting(calibration: Calibration, sittings: Sequence[Sitting]) -> list[Sitting]:
    lock_cases(sitting.examinee_id for sitting in sittings)
    asked = _consenting(calibration).filter(pk__in=[sitting.pk for sitting in sittings])
    allowed = set(asked.values_list("pk", flat=True))
    return [sitting for sitting in sittings if sitting.pk in allowed]
