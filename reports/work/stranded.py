"""Nobody who is waiting for a report may fall between the queues.

Only a share of sittings is queued for rating while scores can carry a report. Whoever then turns
out to have no such score needs a rating after all.
"""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from psychometrics.calibrations.standing import standing_of
from psychometrics.models import Calibration, Score
from records.bulk import among
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.jobs.sweeps import HOUR, sweep
from records.models import Organisation
from reports.models import Report
from screening.models import Rating, RatingRequest, Sitting, TestVersion
from screening.ratings.queue import queue_named, queue_sittings

BATCH = 2000


def queue_unless_scored_well(test: TestVersion, sittings: Sequence[Sitting]) -> None:
    """Those who got no score, or all if the calibration has lost its standing."""
    named = [sitting.pk for sitting in sittings if not sitting.examinee.unnamed]
    waiting = _waiting().filter(pk__in=named)
    if named and _scores_suffice(test):
        no_score = Score.objects.filter(
            sitting=OuterRef("pk"), calibration__state=Calibration.State.APPROVED
        ).exclude(note="")
        waiting = waiting.filter(Exists(no_score))
    queue_sittings(waiting, share=100)


def queue_all_unless_scores_suffice(test: TestVersion) -> None:
    if test.rated and not _scores_suffice(test):
        jobs.enqueue(queue_batch, test)


@sweep(every=HOUR)
def follow_lost_standing(organisation: Organisation) -> None:
    """A new score, or a consent that ends, can also tip the check against diagnoses."""
    in_use = Calibration.objects.filter(state=Calibration.State.APPROVED, approved_as_clinical=True)
    for test in TestVersion.objects.filter(pk__in=in_use.values("test")):
        if test.rated and not _scores_suffice(test) and _unqueued().filter(test=test).exists():
            jobs.enqueue(queue_batch, test)


@jobs.job("Sending cases to the raters", permission="home.read")
def queue_batch(run: Run) -> None:
    """Ask for ratings of the next batch of those who are waiting, and queue the one after."""
    test = TestVersion.objects.get(pk=run.job.subject_id)
    rest = _unqueued().filter(test=test, pk__gt=run.job.arguments.get("after", UUID(int=0)))
    batch = list(rest.order_by("pk").values_list("pk", flat=True)[:BATCH])
    with run.finishing():
        TestVersion.objects.select_for_update(no_key=True).get(pk=test.pk)  # an approval waits
        if batch and not _scores_suffice(test):
            queue_named(test, among(_unqueued(), "pk", batch))
            if len(batch) == BATCH:
                jobs.enqueue(queue_batch, test, after=str(batch[-1]))


def _scores_suffice(test: TestVersion) -> bool:
    calibration = Calibration.in_use_for(test)
    return bool(calibration and calibration.relied_on and standing_of(calibration).suffices)


def _unqueued() -> QuerySet[Sitting]:
    return _waiting().filter(~Exists(RatingRequest.objects.filter(sitting=OuterRef("pk"))))


def _waiting() -> QuerySet[Sitting]:
    rated = Rating.objects.filter(sitting=OuterRef("pk"), member__isnull=False)
    signed = Report.objects.filter(sitting=OuterRef("pk"), state=Report.State.SIGNED)
    return Sitting.objects.select_related("examinee").filter(
        ~Exists(rated), ~Exists(signed), examinee__unnamed=False, unratable_reason=""
    )
